package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/apiserver/pkg/util/feature"
	basecompatibility "k8s.io/component-base/compatibility"
	"k8s.io/component-base/featuregate"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// emulate gives the linked release the gates and the CEL libraries of an older one.
func emulate(v *version.Version, gates map[string]bool) error {
	effective := compatibility.DefaultComponentGlobalsRegistry.EffectiveVersionFor(basecompatibility.DefaultKubeComponent)
	mutable := effective.(basecompatibility.MutableEffectiveVersion)
	mutable.SetEmulationVersion(v)
	mutable.SetMinCompatibilityVersion(v.SubtractMinor(1))
	if err := feature.DefaultMutableFeatureGate.SetEmulationVersionAndMinCompatibilityVersion(v, v.SubtractMinor(1)); err != nil {
		return fmt.Errorf("emulate Kubernetes %s: %w", v, err)
	}
	gates = maps.Clone(gates)
	for _, rule := range earlierRules {
		if rule.gate != "" && int(v.Minor()) <= rule.goneIn {
			delete(gates, rule.gate)
		}
	}
	if len(gates) == 0 {
		return nil
	}
	var known []string
	for gate := range feature.DefaultMutableFeatureGate.GetAll() {
		known = append(known, string(gate))
	}
	slices.Sort(known)
	for _, gate := range slices.Sorted(maps.Keys(gates)) {
		if slices.Contains(known, gate) {
			continue
		}
		advice := suggest.DidYouMean(gate, known)
		if v.Minor() < NewestMinor {
			advice = cmp.Or(advice, fmt.Sprintf("One that 1.%d has removed cannot be set, and keeps its default.", NewestMinor))
		}
		return errors.New(strings.TrimSpace(fmt.Sprintf("Kubernetes %s has no feature gate %q. %s", v, gate, advice)))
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

// fieldDifferences tells the decoder which of the linked types' fields the target lacks, or drops.
func fieldDifferences(minor int) map[decode.Field]decode.Difference {
	known := feature.DefaultMutableFeatureGate.GetAllVersioned()
	isOff := func(gate string) bool {
		return known[featuregate.Feature(gate)] != nil && !feature.DefaultFeatureGate.Enabled(featuregate.Feature(gate))
	}
	found := map[decode.Field]decode.Difference{}
	for id, gate := range untaggedGates {
		if isOff(gate) {
			found[id] = decode.Difference{Gate: gate}
		}
	}
	for _, span := range fieldHistory {
		id, gates := decode.Field{Type: span.owner, Name: span.name}, strings.Split(span.gates, ",")
		switch off := slices.IndexFunc(gates, isOff); {
		case minor < span.first:
			found[id] = decode.Difference{Since: fmt.Sprintf("1.%d", span.first)}
		case span.last < NewestMinor:
			found[id] = decode.Difference{Removed: minor <= span.last}
		case off >= 0 && untaggedGates[id] == "":
			found[id] = decode.Difference{Gate: gates[off]}
		}
	}
	return found
}

// laterRule is known by words of its message, since upstream gives nothing else.
type laterRule struct {
	// since is the first minor version that has it.
	since int
	words string
	// kind and field narrow it, where other rules have the same words. field has no indexes, and is the end of the path.
	kind  string
	field finding.Path
}

// isLaterRule reports whether an error or a warning comes from a rule that the target lacks.
func (k *Kind) isLaterRule(path finding.Path, message string) bool {
	return slices.ContainsFunc(laterRules, func(rule laterRule) bool {
		return Minor() < rule.since && (rule.kind == "" || k.Is(rule.kind)) &&
			strings.Contains(message, rule.words) && strings.HasSuffix(string(path.WithoutIndexes()), string(rule.field))
	})
}

type earlierRule struct {
	// goneIn is the first minor version whose default cluster lacks it.
	goneIn int
	// gate, if there is one, lifts the rule.
	gate  string
	check func(object, old runtime.Object) field.ErrorList
}

func earlierRulesOf(minor int, gates map[string]bool) []earlierRule {
	return slices.DeleteFunc(slices.Clone(earlierRules), func(rule earlierRule) bool {
		if isOn, isSet := gates[rule.gate]; isSet {
			return isOn
		}
		return minor >= rule.goneIn
	})
}

// earlierErrors are those that the target has for a request, and the linked release has not.
func (r *Request) earlierErrors() (errs field.ErrorList) {
	if len(target.earlierRules) == 0 || r.Object.Kind.Custom != nil {
		return nil
	}
	var old runtime.Object
	if r.Old != nil {
		old = r.Old.As(r.Object.Kind)
	}
	object := r.Object.Versioned()
	for _, rule := range target.earlierRules {
		errs = append(errs, rule.check(object, old)...)
	}
	return errs
}
