package admission

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"
)

// program is a compiled policy. Both kinds follow a compilePolicy that the server keeps to itself.
type program struct {
	validator validating.Validator
	mutator   mutating.PolicyEvaluator
	// alwaysReadsUser is set when the whole policy hangs on who sends the request. readsUser says so of each validation.
	alwaysReadsUser bool
	readsUser       []bool
}

func (o *ContextObject) compiled() *program {
	o.compile.Do(func() {
		switch policy := o.Decoded.(type) {
		case *validating.Policy:
			o.program = compileValidating(policy)
		case *mutating.Policy:
			o.program = compileMutating(policy)
		}
	})
	return o.program
}

// compiler holds what both kinds of policy have: variables and match conditions.
type compiler struct {
	*cel.CompositedCompiler
	declared cel.OptionalVariableDeclarations
	matcher  matchconditions.Matcher
	user     *userReaders
	// matchesByUser is set when a match condition reads the user.
	matchesByUser bool
}

func newCompiler(policy runtime.Object, params *admissionv1.ParamKind, variables []admissionv1.Variable, conditions []admissionv1.MatchCondition, onFailure *admissionv1.FailurePolicyType) *compiler {
	composited, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		panic(err) // the environment is upstream's own
	}
	c := &compiler{CompositedCompiler: composited, declared: cel.OptionalVariableDeclarations{HasParams: params != nil, HasAuthorizer: true}}
	c.user = newUserReaders(policy, variables)
	for _, variable := range variables {
		c.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, c.declared, environment.StoredExpressions)
	}
	var accessors []cel.ExpressionAccessor
	for _, condition := range conditions {
		accessors = append(accessors, (*matchconditions.MatchCondition)(&condition))
		c.matchesByUser = c.matchesByUser || c.user.reads(condition.Expression)
	}
	if len(accessors) > 0 {
		c.matcher = matchconditions.NewMatcher(c.conditions(accessors), onFailure, "policy", "validate", policy.(metav1.Object).GetName())
	}
	return c
}

func (c *compiler) conditions(accessors []cel.ExpressionAccessor) cel.ConditionEvaluator {
	return c.CompileCondition(accessors, c.declared, environment.StoredExpressions)
}

func compileValidating(policy *validating.Policy) *program {
	spec := policy.Spec
	c := newCompiler(policy, spec.ParamKind, spec.Variables, spec.MatchConditions, spec.FailurePolicy)
	p := &program{alwaysReadsUser: c.matchesByUser}
	validations, messages := make([]cel.ExpressionAccessor, len(spec.Validations)), make([]cel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		validations[i] = &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason}
		// Without its computed message, a denial has its plain one.
		if v.MessageExpression != "" && !c.user.reads(v.MessageExpression) {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
		p.readsUser = append(p.readsUser, c.user.reads(v.Expression))
	}
	var annotations []cel.ExpressionAccessor
	for _, annotation := range spec.AuditAnnotations {
		// One that names the user only records who it was.
		if !c.user.reads(annotation.ValueExpression) {
			annotations = append(annotations, &validating.AuditAnnotationCondition{Key: annotation.Key, ValueExpression: annotation.ValueExpression})
		}
	}
	p.validator = validating.NewValidator(c.conditions(validations), c.matcher, c.conditions(annotations), c.conditions(messages), spec.FailurePolicy, nil)
	return p
}

func compileMutating(policy *mutating.Policy) *program {
	spec := policy.Spec
	c := newCompiler(policy, spec.ParamKind, spec.Variables, spec.MatchConditions, spec.FailurePolicy)
	declared := c.declared
	declared.HasPatchTypes = true
	evaluator := mutating.PolicyEvaluator{Matcher: c.matcher, CompositedCompiler: c.CompositedCompiler}
	var expressions []string
	for _, mutation := range spec.Mutations {
		var accessor cel.ExpressionAccessor
		newPatcher := patch.NewJSONPatcher
		if mutation.JSONPatch != nil {
			accessor = &patch.JSONPatchCondition{Expression: mutation.JSONPatch.Expression}
		} else {
			accessor, newPatcher = &patch.ApplyConfigurationCondition{Expression: mutation.ApplyConfiguration.Expression}, patch.NewApplyConfigurationPatcher
		}
		evaluator.Mutators = append(evaluator.Mutators, newPatcher(c.CompileMutatingEvaluator(accessor, declared, environment.StoredExpressions)))
		expressions = append(expressions, accessor.GetExpression())
	}
	return &program{mutator: evaluator, alwaysReadsUser: c.matchesByUser || slices.ContainsFunc(expressions, c.user.reads)}
}
