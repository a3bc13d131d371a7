package admission

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// mutateByPolicies has upstream's dispatcher apply the MutatingAdmissionPolicies, with the server's one round of reinvocation.
func (c *Cluster) mutateByPolicies(ctx context.Context, r Request) []finding.Finding {
	if isExempt(r) {
		return nil
	}
	attributes, objects := r.Attributes(), r.Object.Kind.Interfaces()
	matcher := generic.NewPolicyMatcher(c.matcher())
	var hooks []mutating.PolicyHook
	var found []finding.Finding
	var first *boundPolicy[*mutating.PolicyBinding]
	for i, bound := range c.mutating {
		definition := bound.policy.Decoded.(*mutating.Policy)
		// Errors come only from selectors that validation has refused.
		matches, _, _, _ := matcher.DefinitionMatches(attributes, objects, mutating.NewMutatingAdmissionPolicyAccessor(definition))
		if matches {
			matches, _ = matcher.BindingMatches(attributes, objects, mutating.NewMutatingAdmissionPolicyBindingAccessor(bound.binding))
		}
		switch {
		case !matches:
		case bound.params.areSecrets():
			found = append(found, bound.notEvaluated("its parameter is a Secret"))
		case bound.policy.compiled().alwaysReadsUser:
			found = append(found, bound.notEvaluated(asksForUser))
		case r.Object.Kind.Is("Secret"):
			// It could move a value to where a message would show it.
			found = append(found, bound.notEvaluated("it would change a Secret"))
		default:
			if first == nil {
				first = &c.mutating[i]
			}
			hooks = append(hooks, mutating.PolicyHook{
				Policy: definition, Bindings: []*mutating.PolicyBinding{bound.binding}, Evaluator: bound.policy.compiled().mutator,
				ParamInformer: bound.params, ParamScope: bound.params.scope,
			})
		}
	}
	if first == nil {
		return found
	}
	var authorizer noAuthorizer
	dispatcher := mutating.NewDispatcher(&authorizer, c.matcher(), typeConverters{r.Object.Kind})
	err := dispatcher.Dispatch(ctx, attributes, objects, hooks)
	if again := attributes.GetReinvocationContext(); err == nil && again.ShouldReinvoke() {
		again.SetIsReinvoke()
		found = append(found, c.plugins.Mutate(ctx, r.Request)...)
		err = dispatcher.Dispatch(ctx, attributes, objects, hooks)
	}
	switch {
	case authorizer.asked:
		return append(found, first.notEvaluated("it, or a policy after it, asks the cluster's authorizer"))
	case err != nil:
		return append(found, finding.AdmissionPolicy.New("", "a MutatingAdmissionPolicy denies it: %s", apiserver.Reason(err)))
	}
	return found
}

// typeConverters serves the one kind that a request has.
type typeConverters struct{ kind *apiserver.Kind }

func (t typeConverters) GetTypeConverter(schema.GroupVersionKind) managedfields.TypeConverter {
	converter, _ := t.kind.TypeConverter() // the dispatcher reports the lack of one
	return converter
}

func (typeConverters) Run(context.Context) {}
