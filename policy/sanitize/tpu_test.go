package sanitize_test

import (
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestTPUs(t *testing.T) {
	expect(t, api.StepTpu, policytest.Examples{
		"requests and limits, but not today's name": policytest.Deployment(container(`
resources:
  requests: # goes
    cloud-tpus.google.com/v3: 8 # goes
  limits:
    cloud-tpus.google.com/v3: 8 # goes
    google.com/tpu: 4
`)),
		"the other steps do not run": withAffinity(`{"podAffinity": {}}`, "", ""),
	})
	expect(t, api.StepGkeTpu, policytest.Examples{
		"today's name, on request": pod(container(`
resources:
  limits:
    google.com/tpu: 4 # goes
    cpu: 1
`)),
	})
}
