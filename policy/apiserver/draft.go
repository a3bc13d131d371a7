package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Draft is an object that has been decoded and defaulted, and not yet judged.
type Draft struct {
	Kind *Kind
	// Object holds all that was sound. It is nil if nothing more can be checked.
	Object runtime.Object
	decode.Result
}

// Input is an object as a decoder takes it.
func Input(o *manifest.Object) decode.Input {
	return decode.Input{JSON: o.JSON, HugeNumber: o.HugeNumber, Secret: o.IsSecret()}
}

// Decode reads an object strictly, and fills in its defaults.
func (k *Kind) Decode(in decode.Input) *Draft {
	d := &Draft{Kind: k}
	if k.Custom != nil {
		d.Object, d.Result = k.Custom(in)
		return d
	}
	d.Object, _ = scheme.New(k.GroupVersionKind) // install has registered every built-in kind
	d.Result = target.decoder.Into(d.Object, in)
	d.Findings = append(d.Findings, tooCostly(k, d.Object, len(in.JSON))...)
	if slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Rule == finding.Limit }) {
		d.Object = nil
	} else {
		scheme.Default(d.Object)
	}
	return d
}

// Sound reports whether every value that was written reached Object.
func (d *Draft) Sound() bool {
	return d.Object != nil && !slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Rule == finding.WrongType })
}

// withoutEchoes drops the errors that a value of the wrong type may have caused by being left out.
func (d *Draft) withoutEchoes(found []finding.Finding) []finding.Finding {
	var lost []string
	for _, f := range d.Findings {
		if f.Rule == finding.WrongType {
			lost = append(lost, f.Field)
		}
	}
	const mostCompared = 100
	if len(lost) > mostCompared {
		return nil
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		return slices.ContainsFunc(lost, func(path string) bool {
			return f.Type == field.ErrorTypeRequired || f.Type == field.ErrorTypeNotFound ||
				finding.Within(path, f.Path()) || finding.Within(f.Path(), path) ||
				strings.Contains(f.Message, "selector") && (strings.Contains(path, "abels") || strings.Contains(path, "selector"))
		})
	})
}

// dropped warns of each gated field that did not reach the stored object.
func (d *Draft) dropped(stored *Stored) []finding.Finding {
	if len(d.Gated) == 0 {
		return nil
	}
	kept, err := runtime.DefaultUnstructuredConverter.ToUnstructured(stored.Object())
	if err != nil {
		return nil
	}
	var found []finding.Finding
	for _, gated := range d.Gated {
		if gated.Segments[0] != "status" && decode.At(kept, gated.Segments) == nil {
			f := finding.FeatureGate.New(gated.Path, "the API server drops this field, because the feature gate %s is off", gated.Gate)
			f.OnKey = true
			found = append(found, f.WithHint("Pass --feature-gates %s=true if your cluster has it on.", gated.Gate))
		}
	}
	return found
}
