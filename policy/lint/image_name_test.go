package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestImageName(t *testing.T) {
	expectRule(t, finding.ImageName, policytest.Examples{
		"names that the kubelet cannot parse": deployment(`
containers:
- name: capitals
  image: example.com/MyApp:1.0 # warning image-name
- name: two-tags
  image: nginx:1.27:latest # warning image-name
- name: no-tag
  image: "nginx:" # warning image-name
- name: no-registry
  image: /nginx:1.27 # warning image-name
- name: scheme
  image: https://example.com/nginx # warning image-name
- name: digest-as-tag
  image: nginx@1.27 # warning image-name
- name: build-metadata
  image: nginx:1.27+build.5 # warning image-name
- name: number
  image: nginx:2.0240101e+07 # warning image-name: read as a number
`),
		"names that it can": pod(`
containers:
- name: port
  image: localhost:5000/team/my_app:V1.0-rc_1
- name: digest
  image: nginx:1.27@sha256:` + strings.Repeat("0123456789abcdef", 4)),
		"blanks for something else to fill in": pod(`
containers:
- name: braces
  image: ${IMAGE}
- name: variable
  image: $IMAGE
- name: angles
  image: example.com/<project>/app
- name: word
  image: example.com/PROJECT_ID/app
- name: whole
  image: IMAGE:latest
`),
	})
}
