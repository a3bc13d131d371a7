package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/finding"
)

// exempt are the kinds that the server keeps from its policies, so that no policy can lock itself in.
var exempt = []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"}

// policies follows the validating dispatcher, which the server keeps to itself, but reports every denial.
func (c *Cluster) policies(ctx context.Context, r Request) []finding.Finding {
	bindings := c.byKind[ID{Group: policyGroup, Kind: "ValidatingAdmissionPolicyBinding"}]
	kind := r.Object.Kind
	if len(bindings) == 0 || kind.Group == policyGroup && slices.Contains(exempt, kind.Kind) {
		return nil
	}
	var old runtime.Object
	if r.Old != nil {
		old = r.Old.As(kind)
	}
	attributes := kind.Attributes(r.Object.Object(), old, string(r.Subresource))
	views := map[*apiserver.Kind]*view{}
	var found []finding.Finding
	for _, m := range bindings {
		binding := m.stored.(*admissionv1.ValidatingAdmissionPolicyBinding)
		owner := c.byID[ID{Group: policyGroup, Kind: "ValidatingAdmissionPolicy", Name: binding.Spec.PolicyName}]
		if owner == nil || ctx.Err() != nil {
			continue
		}
		definition := owner.stored.(*admissionv1.ValidatingAdmissionPolicy)
		e := evaluation{cluster: c, binding: binding, name: fmt.Sprintf("%s with binding %q", owner.name(), binding.Name)}
		if version := c.match(attributes, kind, definition, binding); version != nil {
			if views[version] == nil {
				views[version] = newView(r, attributes, version)
			}
			e.policy, e.view = owner.policy(), views[version]
			found = append(found, e.run(ctx, r.Namespace)...)
		} else if r.Namespace != "" && c.byID[ID{Kind: "Namespace", Name: r.Namespace}] == nil && c.mightMatch(attributes, kind, *definition, *binding) {
			found = append(found, e.notEvaluated(fmt.Sprintf("it goes by the labels of the Namespace %q, which is not at hand", r.Namespace)))
		}
	}
	return found
}

// view is a request in one API version, converted once for all the policies that ask for it.
type view struct {
	kind        *apiserver.Kind
	object, old map[string]any
	attributes  *admission.VersionedAttributes
}

func newView(r Request, attributes admission.Attributes, kind *apiserver.Kind) *view {
	v := &view{kind: kind, object: content(r.Object.As(kind))}
	v.attributes = &admission.VersionedAttributes{Attributes: attributes, VersionedKind: kind.GroupVersionKind}
	v.attributes.VersionedObject = admission.NewLazyObject(&unstructured.Unstructured{Object: v.object})
	if r.Old != nil {
		v.old = content(r.Old.As(kind))
		v.attributes.VersionedOldObject = admission.NewLazyObject(&unstructured.Unstructured{Object: v.old})
	}
	return v
}

// evaluation is one binding of one policy, on one object.
type evaluation struct {
	cluster *Cluster
	policy  *policy
	binding *admissionv1.ValidatingAdmissionPolicyBinding
	view    *view
	name    string
}

func (e *evaluation) notEvaluated(why string) finding.Finding {
	return finding.NotEvaluated.New("", "%s was not evaluated: %s", e.name, why).WithHint("%s", finding.NotEvaluated.Help)
}

func (e *evaluation) run(ctx context.Context, namespace string) []finding.Finding {
	spec, ref := e.policy.Spec, e.binding.Spec.ParamRef
	params, err := e.cluster.paramsFor(spec.ParamKind, ref, namespace)
	fails := ptr.Deref(spec.FailurePolicy, admissionv1.Fail) == admissionv1.Fail
	switch {
	case e.policy.readsUser:
		return []finding.Finding{e.notEvaluated("it asks who sends the request")}
	case spec.ParamKind != nil && spec.ParamKind.Kind == "Secret":
		return []finding.Finding{e.notEvaluated("its parameter is a Secret")}
	case err != nil && fails:
		return []finding.Finding{finding.AdmissionPolicy.New("", "%s denies it: failed to configure binding: %v", e.name, err)}
	case err != nil:
		return nil
	case len(params) == 0 && fails && ptr.Deref(ref.ParameterNotFoundAction, "") == admissionv1.DenyAction:
		return []finding.Finding{finding.AdmissionPolicy.New("", "%s denies it: no params found, and parameterNotFoundAction is Deny", e.name).
			WithHint("Put the %s in the input, or pass it with --context.", spec.ParamKind.Kind)}
	case len(params) == 0:
		return []finding.Finding{e.notEvaluated("its parameter, a " + spec.ParamKind.Kind + ", is not at hand")}
	}
	var namespaceObject *corev1.Namespace
	if namespace != "" {
		namespaceObject, _ = namespaces{cluster: e.cluster}.Get(namespace) // it never fails
	}
	var found []finding.Finding
	for _, param := range params {
		if !e.policy.rules.Affordable(e.view.object, e.view.old, content(param), annotationValues(namespaceObject)) {
			return []finding.Finding{cost.Refusal(e.name)}
		}
		asked := false
		noAuthorizer := authorizer.AuthorizerFunc(func(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
			asked = true
			return authorizer.DecisionNoOpinion, "", nil
		})
		result := e.policy.validator.Validate(ctx, e.view.kind.GroupVersionResource(), e.view.attributes, param, namespaceObject, celconfig.RuntimeCELCostBudget, noAuthorizer)
		if asked {
			return []finding.Finding{e.notEvaluated("it asks the cluster's authorizer")}
		}
		found = append(found, e.denials(result)...)
	}
	return found
}

func annotationValues(namespace *corev1.Namespace) []any {
	var values []any
	if namespace != nil {
		for _, value := range namespace.Annotations {
			values = append(values, value)
		}
	}
	return values
}

func (e *evaluation) denials(result validating.ValidateResult) []finding.Finding {
	validations := e.policy.Spec.Validations
	// A computed message or an error can quote the object.
	isSecret := e.view.kind.Kind == "Secret"
	var found []finding.Finding
	for i, decision := range result.Decisions {
		if decision.Action != validating.ActionDeny {
			continue
		}
		path, message := "", decision.Message
		if len(result.Decisions) == len(validations) {
			path = e.policy.subject(i)
		}
		if isSecret && decision.Evaluation == validating.EvalError {
			message = "an expression failed with an error, which is withheld for a Secret"
		} else if isSecret {
			message = cmp.Or(validations[i].Message, "failed expression: "+validations[i].Expression)
		}
		f := finding.AdmissionPolicy.New(path, "%s denies it: %s", e.name, message)
		if f.Warning = !slices.Contains(e.binding.Spec.ValidationActions, admissionv1.Deny); f.Warning {
			f.Message = e.name + " warns: " + message
		}
		found = append(found, f)
	}
	for _, annotation := range result.AuditAnnotations {
		if annotation.Action == validating.AuditAnnotationActionError {
			found = append(found, finding.AdmissionPolicy.New("", "%s denies it: its audit annotation %q failed with an error", e.name, annotation.Key))
		}
	}
	return found
}
