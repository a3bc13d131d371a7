// Package vpa adds to a VerticalPodAutoscaler's schema what its admission webhook says, and warns
// of settings that are accepted but have no effect.
package vpa

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	webhook "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/admission-controller/resource/vpa"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/features"
	"k8s.io/component-base/featuregate"

	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

//go:generate go run ./gen

// The one type that a cluster serves.
const (
	APIVersion = "autoscaling.k8s.io/v1"
	Kind       = "VerticalPodAutoscaler"
)

// Object is a decoded VerticalPodAutoscaler.
type Object = v1.VerticalPodAutoscaler

//go:embed crd.gen.json
var definitionJSON []byte

// Definition is the upstream CRD.
var Definition = crd.New(decode.Input{JSON: definitionJSON})

// Is reports whether the type is a VerticalPodAutoscaler of any version.
func Is(apiVersion, kind string) bool {
	return kind == Kind && strings.HasPrefix(strings.TrimPrefix(apiVersion, "poc."), "autoscaling.k8s.io/")
}

// TakeGates sets the gates that are the autoscaler's, and returns the others.
func TakeGates(gates map[string]bool) (map[string]bool, error) {
	own, others := map[string]bool{}, map[string]bool{}
	for name, on := range gates {
		if slices.Contains([]featuregate.Feature{features.CPUStartupBoost, features.InPlace, features.PerVPAConfig}, featuregate.Feature(name)) {
			own[name] = on
		} else {
			others[name] = on
		}
	}
	if len(own) == 0 {
		return others, nil
	}
	if err := features.MutableFeatureGate.SetFromMap(own); err != nil {
		return nil, fmt.Errorf("set the autoscaler's feature gates: %w", err)
	}
	return others, nil
}

var decoder decode.Decoder

// Decode reads all that is sound in an autoscaler. The schema reports the rest, but for huge numbers.
func Decode(in decode.Input) (object *Object, sound []byte, refusals []finding.Finding) {
	object = &Object{}
	result := decoder.Into(object, in)
	return object, result.JSON, slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Rule != finding.Limit })
}

var handler = webhook.NewResourceHandler(webhook.NewDefaultPreProcessor())

// Webhook returns what the admission webhook adds to the schema's findings. old is nil for a create.
func Webhook(ctx context.Context, object, old []byte, known []finding.Finding) []finding.Finding {
	request := &admissionv1.AdmissionRequest{Operation: admissionv1.Create}
	if request.Object.Raw, request.OldObject.Raw = object, old; old != nil {
		request.Operation = admissionv1.Update
	}
	_, warnings, errs := handler.GetPatches(ctx, request)
	refused := map[string]bool{}
	for _, f := range known {
		refused[f.Field] = refused[f.Field] || !f.Warning
	}
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return refused[err.Field] })
	found := append(finding.VPAWebhook.FromErrors(errs), finding.VPAWebhook.FromWarnings(warnings)...)
	for i := range found {
		if f := &found[i]; f.Warning && strings.Contains(f.Message, `"Auto"`) {
			f.Field = "spec.updatePolicy.updateMode"
		}
	}
	return found
}

// OldVersion reports an API version that is no longer served. The oldest two had a selector, which is checked too.
func OldVersion(o *manifest.Object) []finding.Finding {
	f := finding.APIVersion.New("apiVersion", "%s is not served; use %s", o.APIVersion, APIVersion)
	f.Type = field.ErrorTypeInvalid
	switch o.APIVersion {
	case "autoscaling.k8s.io/v1beta2":
		f.Fix.Value = APIVersion
		return []finding.Finding{f.WithHint("Change apiVersion to %s. The fields are the same.", APIVersion)}
	case "autoscaling.k8s.io/v1beta1", "poc.autoscaling.k8s.io/v1alpha1":
		f.Hint = "Change apiVersion, and replace spec.selector with a spec.targetRef that names the workload."
	default:
		return []finding.Finding{f}
	}
	var old struct {
		Spec struct {
			Selector *metav1.LabelSelector `json:"selector"`
		} `json:"spec"`
	}
	found := slices.DeleteFunc(decoder.Into(&old, decode.Input{JSON: o.JSON}).Findings, func(f finding.Finding) bool {
		return !finding.Within(f.Field, "spec.selector")
	})
	path := field.NewPath("spec", "selector")
	errs := metavalidation.ValidateLabelSelector(old.Spec.Selector, metavalidation.LabelSelectorValidationOptions{}, path)
	if old.Spec.Selector == nil && len(found) == 0 {
		errs = append(errs, field.Required(path, ""))
	}
	return slices.Concat([]finding.Finding{f}, found, finding.CRDSchema.FromErrors(errs))
}
