package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// validateByPolicies has upstream's dispatcher match the policies and find their parameters. That
// would report only the first denial, so each evaluation keeps its own decisions.
func (c *Cluster) validateByPolicies(ctx context.Context, r Request) []finding.Finding {
	if len(c.validating) == 0 || isExempt(r) {
		return nil
	}
	evaluations, hooks := make([]evaluation, len(c.validating)), make([]validating.PolicyHook, len(c.validating))
	for i := range c.validating {
		bound := &c.validating[i]
		evaluations[i] = evaluation{boundPolicy: bound, definition: bound.policy.Decoded.(*validating.Policy), isSecret: r.Object.Kind.Is("Secret")}
		// A missing parameter is reported below, for each binding that lacks one.
		lenient := *bound.binding
		if ref := lenient.Spec.ParamRef; ref != nil {
			lenient.Spec.ParamRef = &admissionv1.ParamRef{Name: ref.Name, Namespace: ref.Namespace, Selector: ref.Selector}
		}
		hooks[i] = validating.PolicyHook{
			Policy: evaluations[i].definition, Bindings: []*validating.PolicyBinding{&lenient}, Evaluator: &evaluations[i],
			ParamInformer: bound.params, ParamScope: bound.params.scope,
		}
	}
	matcher, attributes, objects := generic.NewPolicyMatcher(c.matcher()), r.Attributes(), r.Object.Kind.Interfaces()
	var found []finding.Finding
	misconfigured := validating.NewDispatcher(&noAuthorizer{}, matcher).Dispatch(ctx, attributes, objects, hooks)
	if misconfigured != nil {
		found = append(found, finding.AdmissionPolicy.New("", "%s", apiserver.Reason(misconfigured)))
	}
	applies := func(policy *validating.Policy, binding *validating.PolicyBinding) bool {
		// Errors come only from selectors that validation has refused.
		matches, _, _, _ := matcher.DefinitionMatches(attributes, objects, validating.NewValidatingAdmissionPolicyAccessor(policy))
		if matches {
			matches, _ = matcher.BindingMatches(attributes, objects, validating.NewValidatingAdmissionPolicyBindingAccessor(binding))
		}
		return matches
	}
	namespace := r.Object.Meta().GetNamespace()
	for _, e := range evaluations {
		switch {
		case e.ran:
			found = append(found, e.found...)
		case e.params.kind != nil && applies(e.definition, e.binding):
			if misconfigured == nil {
				found = append(found, e.missingParam())
			}
		case namespace != "" && c.namespace == nil && applies(withAnyLabels(*e.definition, *e.binding)):
			found = append(found, e.notEvaluated(fmt.Sprintf("it goes by the labels of the Namespace %q, which is not at hand", namespace)).
				WithOption(finding.Context, "the Namespace"))
		}
	}
	return found
}

// evaluation is one binding of one policy, on one object. It stands in for the policy's validator.
type evaluation struct {
	*boundPolicy[*validating.PolicyBinding]
	definition *validating.Policy
	isSecret   bool

	ran   bool
	found []finding.Finding
}

func (e *evaluation) CompileError() error { return nil }

func (e *evaluation) Validate(ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	param runtime.Object, namespace *corev1.Namespace, budget int64, _ authorizer.UnconditionalAuthorizer,
) validating.ValidateResult {
	e.ran = true
	program := e.policy.compiled()
	if program.alwaysReadsUser {
		e.found = append(e.found, e.notEvaluated(asksForUser))
		return validating.ValidateResult{}
	}
	var authorizer noAuthorizer
	result := program.validator.Validate(ctx, resource, attributes, param, namespace, budget, &authorizer)
	if authorizer.asked {
		e.found = append(e.found, e.notEvaluated(asksAuthorizer))
	} else {
		e.addDenials(program, result)
	}
	return validating.ValidateResult{}
}

const (
	asksForUser    = "it asks who sends the request"
	asksAuthorizer = "it asks the cluster's authorizer"
)

func (e *evaluation) addDenials(program *program, result validating.ValidateResult) {
	validations := e.definition.Spec.Validations
	// An error in a match condition gives one decision for the whole policy.
	oneEach := len(result.Decisions) == len(validations)
	for i, decision := range result.Decisions {
		if oneEach && program.readsUser[i] {
			e.found = append(e.found, e.notEvaluated(asksForUser))
			continue
		}
		if decision.Action != validating.ActionDeny {
			continue
		}
		var path finding.Path
		if oneEach {
			path = subject(e.definition, i)
		}
		// A computed message or an error can quote the object.
		message := decision.Message
		if e.isSecret && decision.Evaluation == validating.EvalError {
			message = "an expression failed with an error, which is withheld for a Secret"
		} else if e.isSecret {
			message = cmp.Or(validations[i].Message, "failed expression: "+validations[i].Expression)
		}
		f := finding.AdmissionPolicy.New(path, "%s denies it: %s", e.name, message)
		if !slices.Contains(e.binding.Spec.ValidationActions, admissionv1.Deny) {
			f.Warning, f.Message = true, e.name+" warns: "+message
		}
		e.found = append(e.found, e.policy.relate(f))
	}
	for _, annotation := range result.AuditAnnotations {
		if annotation.Action == validating.AuditAnnotationActionError {
			e.found = append(e.found, e.policy.relate(finding.AdmissionPolicy.New("", "%s denies it: its audit annotation %q failed with an error", e.name, annotation.Key)))
		}
	}
}

func (e *evaluation) missingParam() finding.Finding {
	kind := e.params.kind.Kind
	fails := ptr.Deref(e.definition.Spec.FailurePolicy, admissionv1.Fail) == admissionv1.Fail
	denies := ptr.Deref(ptr.Deref(e.binding.Spec.ParamRef, admissionv1.ParamRef{}).ParameterNotFoundAction, "") == admissionv1.DenyAction
	switch {
	case e.params.areSecrets():
		return e.notEvaluated("its parameter is a Secret")
	case fails && denies:
		f := finding.AdmissionPolicy.New("", "%s denies it: no params found, and parameterNotFoundAction is Deny", e.name)
		return e.policy.relate(f.WithOption(finding.Context, "the "+kind))
	}
	return e.notEvaluated("its parameter, a "+kind+", is not at hand").WithOption(finding.Context, "the "+kind)
}

// withAnyLabels returns the policy and the binding as if the namespace had whatever labels they ask for.
func withAnyLabels(policy validating.Policy, binding validating.PolicyBinding) (*validating.Policy, *validating.PolicyBinding) {
	policy.Spec.MatchConstraints, binding.Spec.MatchResources = byNameOnly(policy.Spec.MatchConstraints), byNameOnly(binding.Spec.MatchResources)
	return &policy, &binding
}

func byNameOnly(resources *admissionv1.MatchResources) *admissionv1.MatchResources {
	if resources == nil {
		return nil
	}
	isOtherLabel := func(term metav1.LabelSelectorRequirement) bool { return term.Key != corev1.LabelMetadataName }
	loose := *resources
	loose.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: slices.DeleteFunc(slices.Clone(resources.NamespaceSelector.MatchExpressions), isOtherLabel)}
	if name, ok := resources.NamespaceSelector.MatchLabels[corev1.LabelMetadataName]; ok {
		loose.NamespaceSelector.MatchLabels = map[string]string{corev1.LabelMetadataName: name}
	}
	return &loose
}
