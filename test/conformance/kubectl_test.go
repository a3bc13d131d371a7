package conformance

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/reference"
)

// TestKubectl holds client-side apply against the real kubectl, which takes a process for each mutant.
func TestKubectl(t *testing.T) {
	compareBuiltIns(t, api.ApplyWayClient, *mutantCount/20)
}

// kubectl runs one command at a time, through a proxy of its own that keeps the server's answer.
type kubectl struct {
	binary, server, home string
	last                 atomic.Pointer[answer]
}

func (c *cluster) startKubectls(t *testing.T) {
	c.kubectls = make(chan *kubectl, atOnce)
	for range atOnce {
		k := &kubectl{binary: reference.Tool(t, "kubectl"), home: t.TempDir()}
		k.server = c.Proxy(func(w reference.Write) { k.last.Store(new(answerOf(w.Response))) })
		c.kubectls <- k
	}
}

// kubectlApply returns the answer to the last write that kubectl apply sends.
func (c *cluster) kubectlApply(o object, mode mode) answer {
	k := <-c.kubectls
	defer func() { c.kubectls <- k }()
	k.last.Store(nil)
	cmd := exec.Command(k.binary, "apply", "--server", k.server, "--filename=-", "--validate=strict")
	if mode == dryRun {
		cmd.Args = append(cmd.Args, "--dry-run=server")
	}
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewReader(o.json()), &complaint, []string{"HOME=" + k.home, "KUBECONFIG=" + os.DevNull}
	err := cmd.Run()
	switch last := k.last.Load(); {
	case last != nil && last.ok() == (err == nil):
		return *last
	case err == nil:
		// It found nothing to change.
		return answer{code: http.StatusOK, body: c.get(c.address(o)).body}
	}
	return unsent(complaint.String())
}
