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

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

//go:generate go run ./gen

// The one type that a cluster serves.
const (
	Group      = "autoscaling.k8s.io"
	APIVersion = Group + "/v1"
	Kind       = "VerticalPodAutoscaler"
)

// Object is a decoded VerticalPodAutoscaler.
type Object = v1.VerticalPodAutoscaler

// CRD is the upstream definition, as JSON.
//
//go:embed crd.gen.json
var CRD []byte

// Is reports whether an object is a VerticalPodAutoscaler of any version.
func Is(c *manifest.Content) bool {
	return c.Kind == Kind && strings.TrimPrefix(c.Group(), "poc.") == Group
}

// SplitGates tells the autoscaler's feature gates from the others.
func SplitGates(gates map[string]bool) (own, others map[string]bool) {
	own, others = map[string]bool{}, map[string]bool{}
	for name, on := range gates {
		if slices.Contains([]featuregate.Feature{features.CPUStartupBoost, features.InPlace, features.PerVPAConfig}, featuregate.Feature(name)) {
			own[name] = on
		} else {
			others[name] = on
		}
	}
	return own, others
}

// SetGates sets the autoscaler's gates for the whole process.
func SetGates(gates map[string]bool) error {
	if len(gates) == 0 {
		return nil
	}
	if err := features.MutableFeatureGate.SetFromMap(gates); err != nil {
		return fmt.Errorf("set the autoscaler's feature gates: %w", err)
	}
	return nil
}

var decoder decode.Decoder

// Decode reads all that is sound in an autoscaler. The schema reports the rest, but for huge numbers.
func Decode(in manifest.Content) (*Object, decode.Result) {
	object := &Object{}
	result := decoder.Into(object, in)
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Rule != finding.Limit })
	return object, result
}

var handler = webhook.NewResourceHandler(webhook.NewDefaultPreProcessor())

// Webhook adds to the schema's findings what the admission webhook says, and the settings that have no effect.
func Webhook(ctx context.Context, r *apiserver.Request, written manifest.Content, known []finding.Finding) []finding.Finding {
	autoscaler, sent := Decode(written)
	if len(sent.Findings) > 0 {
		return sent.Findings
	}
	// The webhook is not registered for the status.
	if r.Subresource != "" {
		return noEffect(autoscaler)
	}
	request := &admissionv1.AdmissionRequest{Operation: admissionv1.Operation(r.Operation())}
	request.Object.Raw = sent.JSON
	if r.Old != nil {
		request.Object.Raw, request.OldObject.Raw = soundPart(r.Object), soundPart(r.Old)
	}
	_, warnings, errs := handler.GetPatches(ctx, request)
	refused := map[finding.Path]bool{}
	for _, f := range known {
		refused[f.Field] = refused[f.Field] || !f.Warning
	}
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return refused[finding.Path(err.Field)] })
	found := slices.Concat(apiserver.FromErrors(finding.VPAWebhook, errs), apiserver.FromWarnings(finding.VPAWebhook, warnings))
	for i := range found {
		if found[i].Cause == finding.DeprecatedAutoMode {
			found[i].Field = "spec.updatePolicy.updateMode"
		}
	}
	return append(found, noEffect(autoscaler)...)
}

func soundPart(object *apiserver.Object) []byte {
	data := apiserver.Encode(object.Versioned())
	_, result := Decode(manifest.Content{JSON: data, HugeNumber: manifest.HoldsHugeNumber(string(data))})
	return result.JSON
}

// OldVersion reports an API version that is no longer served. The oldest two had a selector, which is checked too.
func OldVersion(o *manifest.Content) []finding.Finding {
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
	found := slices.DeleteFunc(decoder.Into(&old, *o).Findings, func(f finding.Finding) bool {
		return !f.Field.Within("spec.selector")
	})
	path := field.NewPath("spec", "selector")
	errs := metavalidation.ValidateLabelSelector(old.Spec.Selector, metavalidation.LabelSelectorValidationOptions{}, path)
	if old.Spec.Selector == nil && len(found) == 0 {
		errs = append(errs, field.Required(path, ""))
	}
	return slices.Concat([]finding.Finding{f}, found, apiserver.FromErrors(finding.CRDSchema, errs))
}
