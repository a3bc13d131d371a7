package judge

import (
	"errors"
	"fmt"
	"sync"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Target is the Kubernetes to judge by. Its feature gates are process-wide, so a process can be only one.
type Target struct {
	Minor int
	// Gates are Kubernetes' and the VerticalPodAutoscaler's.
	Gates map[string]bool
}

// Version is the target's, such as "1.37".
func (t Target) Version() string { return fmt.Sprint("1.", t.Minor) }

// String is the same for equal targets.
func (t Target) String() string {
	if len(t.Gates) == 0 {
		return t.Version()
	}
	return fmt.Sprint(t.Version(), t.Gates)
}

var own struct {
	sync.Mutex
	name string
}

// Claim makes the target this process's own, if it has none yet, and reports whether it is.
// Some target must be claimed before any object is decoded.
func (t Target) Claim() (isOwn bool, err error) {
	own.Lock()
	defer own.Unlock()
	if own.name == "" {
		autoscalerGates, gates := vpa.SplitGates(t.Gates)
		if err := errors.Join(apiserver.Configure(t.Minor, gates), vpa.SetGates(autoscalerGates)); err != nil {
			return false, err
		}
		own.name = t.String()
	}
	return own.name == t.String(), nil
}
