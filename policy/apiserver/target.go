// Package apiserver runs the API server's own create and update paths, with no storage behind them.
//
// k8s.io/kubernetes promises no stable API, so no other package imports it.
package apiserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	_ "time/tzdata" // a CronJob's time zone must not depend on the machine's database

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/apiserver/pkg/util/feature"
	basecompatibility "k8s.io/component-base/compatibility"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/decode"
)

//go:generate go run ./gen

// The minor versions that can be the target. The linked release has lost the gates of older ones.
const (
	OldestMinor = 34
	NewestMinor = 37
)

// target is process-wide, because Kubernetes' feature gates are.
var target struct {
	minor   int
	decoder *decode.Decoder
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
	target.minor, target.decoder = minor, decode.New(differences(minor))
	return nil
}

// Minor is the target's minor version.
func Minor() int { return target.minor }

// Version is the target, such as "1.37".
func Version() string { return fmt.Sprintf("1.%d", target.minor) }

func emulate(v *version.Version, gates map[string]bool) error {
	// CEL picks its libraries by the effective version.
	effective := compatibility.DefaultComponentGlobalsRegistry.EffectiveVersionFor(basecompatibility.DefaultKubeComponent)
	mutable := effective.(basecompatibility.MutableEffectiveVersion)
	mutable.SetEmulationVersion(v)
	mutable.SetMinCompatibilityVersion(v.SubtractMinor(1))
	if err := feature.DefaultMutableFeatureGate.SetEmulationVersionAndMinCompatibilityVersion(v, v.SubtractMinor(1)); err != nil {
		return fmt.Errorf("emulate Kubernetes %s: %w", v, err)
	}
	if len(gates) == 0 {
		return nil
	}
	var known []string
	for gate := range feature.DefaultMutableFeatureGate.GetAll() {
		known = append(known, string(gate))
	}
	slices.Sort(known)
	for gate := range gates {
		if !slices.Contains(known, gate) {
			return errors.New(strings.TrimSpace(fmt.Sprintf("Kubernetes %s has no feature gate %q. %s", v, gate, suggest.DidYouMean(gate, known))))
		}
	}
	if err := feature.DefaultMutableFeatureGate.SetFromMap(gates); err != nil {
		return fmt.Errorf("set feature gates: %w", err)
	}
	return nil
}

// fieldSpan gives the first and last minor version that has a field, and its comma-separated gates.
type fieldSpan struct {
	owner, name string
	first, last int
	gates       string
}

// untagged are gated fields whose source has no +featureGate tag for the generator to find, or a wrong one.
var untagged = []fieldSpan{
	{"k8s.io/api/core/v1.VolumeSource", "image", OldestMinor, NewestMinor, "ImageVolume"},
	{"k8s.io/api/core/v1.Lifecycle", "stopSignal", OldestMinor, NewestMinor, "ContainerStopSignals"},
	{"k8s.io/api/core/v1.Container", "restartPolicy", OldestMinor, NewestMinor, "ContainerRestartRules"},
	{"k8s.io/api/core/v1.VolumeProjection", "podCertificate", OldestMinor, NewestMinor, "PodCertificateRequest"},
	{"k8s.io/api/core/v1.PodSpec", "hostUsers", OldestMinor, NewestMinor, "UserNamespacesSupport"},
	{"k8s.io/api/batch/v1.JobSpec", "managedBy", OldestMinor, NewestMinor, "JobManagedBy"},
}

func differences(minor int) map[decode.Field]decode.Difference {
	known := feature.DefaultMutableFeatureGate.GetAllVersioned()
	isOff := func(gate string) bool {
		return known[featuregate.Feature(gate)] != nil && !feature.DefaultFeatureGate.Enabled(featuregate.Feature(gate))
	}
	found := map[decode.Field]decode.Difference{}
	for _, span := range slices.Concat(fieldHistory[:], untagged) {
		id, gates := decode.Field{Type: span.owner, Name: span.name}, strings.Split(span.gates, ",")
		switch off := slices.IndexFunc(gates, isOff); {
		case minor < span.first:
			found[id] = decode.Difference{Since: fmt.Sprintf("1.%d", span.first)}
		case span.last < NewestMinor:
			found[id] = decode.Difference{Removed: minor <= span.last}
		case off >= 0:
			found[id] = decode.Difference{Gate: gates[off]}
		}
	}
	return found
}
