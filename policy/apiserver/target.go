// Package apiserver runs the API server's own create and update paths, with no storage behind them.
//
// k8s.io/kubernetes promises no stable API, so no other package imports it.
package apiserver

import (
	"fmt"
	_ "time/tzdata" // a CronJob's time zone must not depend on the machine's database

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/kubevet/kubevet/policy/decode"
)

// target is process-wide, because Kubernetes' feature gates are.
var target struct {
	minor        int
	decoder      *decode.Decoder
	earlierRules []earlierRule
}

// ParseVersion returns the minor version of "1.35" or "v1.35.2". An empty text is the newest.
func ParseVersion(text string) (int, error) {
	if text == "" {
		return NewestMinor, nil
	}
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 || parsed.Minor() < OldestMinor || parsed.Minor() > NewestMinor {
		return 0, fmt.Errorf("the Kubernetes version %q is not supported: choose from 1.%d to 1.%d", text, OldestMinor, NewestMinor)
	}
	return int(parsed.Minor()), nil
}

// Configure chooses the target. Call it before anything else here, and not again once it has succeeded.
func Configure(minor int, gates map[string]bool) error {
	// Upstream logs objects that it finds odd, and they may be Secrets.
	klog.SetLoggerWithOptions(logr.Discard(), klog.ContextualLogger(true))
	if err := emulate(version.MajorMinor(1, uint(minor)), gates); err != nil {
		return err
	}
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	install()
	target.minor, target.decoder, target.earlierRules = minor, decode.New(fieldDifferences(minor)), earlierRulesOf(minor, gates)
	return nil
}

// Minor is the target's minor version.
func Minor() int { return target.minor }

// Version is the target, such as "1.37".
func Version() string { return fmt.Sprintf("1.%d", target.minor) }
