package apiserver

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Draft is an object that has been decoded and defaulted, and not yet sent.
type Draft struct {
	Kind *Kind
	// Object holds all that was sound. It is nil if nothing more can be checked.
	Object runtime.Object
	decode.Result
}

// Decode reads an object strictly, and fills in its defaults.
func (k *Kind) Decode(in manifest.Content) *Draft {
	d := &Draft{Kind: k}
	if k.Custom != nil {
		d.Object, d.Result = k.Custom.Decode(in)
		return d
	}
	d.Object, _ = scheme.New(k.GroupVersionKind) // install has registered every built-in kind
	d.Result = target.decoder.Into(d.Object, in)
	d.Findings = append(d.Findings, tooCostly(d.Object, len(in.JSON))...)
	if finding.HasRule(d.Findings, finding.Limit) {
		d.Object = nil
	} else {
		scheme.Default(d.Object)
	}
	return d
}

// DraftOf fills in the defaults of a built-in object that a controller has made.
func (k *Kind) DraftOf(object runtime.Object) *Draft {
	scheme.Default(object)
	return &Draft{Kind: k, Object: object}
}

// Sound reports whether every value that was written reached Object.
func (d *Draft) Sound() bool {
	return d.Object != nil && !finding.HasRule(d.Findings, finding.WrongType)
}

// InFileTerms turns the server's findings on the draft into the author's: it points them at the
// fields that the file has, drops echoes, and adds what the server would pass over in silence.
func (d *Draft) InFileTerms(stored *Object, found []finding.Finding) []finding.Finding {
	for i := range found {
		found[i].At = cmp.Or(found[i].At, d.writtenPath(found[i]))
	}
	if d.Kind.Deprecation != "" {
		found = append(found, finding.APIServerWarning.New("apiVersion", "%s", d.Kind.Deprecation))
	}
	return slices.Concat(d.withoutEchoes(found), d.dropped(stored))
}

// dropped warns of each gated field that did not reach the stored object.
func (d *Draft) dropped(stored *Object) []finding.Finding {
	if len(d.Gated) == 0 {
		return nil
	}
	kept, err := runtime.DefaultUnstructuredConverter.ToUnstructured(stored.Versioned())
	if err != nil {
		return nil
	}
	var found []finding.Finding
	for _, gated := range d.Gated {
		if !gated.Path.Within("status") && decode.At(kept, gated.Path) == nil {
			f := finding.FeatureGate.New(gated.Path, "the API server drops this field, because the feature gate %s is off", gated.Gate)
			f.OnKey = true
			found = append(found, f.WithHint("Remove the field.").WithOption(finding.FeatureGates, gated.Gate))
		}
	}
	return found
}
