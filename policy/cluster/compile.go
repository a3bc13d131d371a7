package cluster

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/finding"
)

// policy is a compiled ValidatingAdmissionPolicy.
type policy struct {
	*admissionv1.ValidatingAdmissionPolicy
	validator validating.Validator
	rules     *cost.Rules
	// readsUser is set when an expression asks who sends the request.
	readsUser bool
}

func expressions(p *admissionv1.ValidatingAdmissionPolicy) []string {
	var all []string
	for _, variable := range p.Spec.Variables {
		all = append(all, variable.Expression)
	}
	for _, condition := range p.Spec.MatchConditions {
		all = append(all, condition.Expression)
	}
	for _, validation := range p.Spec.Validations {
		all = append(all, validation.Expression, validation.MessageExpression)
	}
	for _, annotation := range p.Spec.AuditAnnotations {
		all = append(all, annotation.ValueExpression)
	}
	return all
}

func weigh(p *admissionv1.ValidatingAdmissionPolicy) *cost.Rules {
	var rules cost.Rules
	for _, expression := range expressions(p) {
		rules.Add(expression)
	}
	return &rules
}

// compile follows compilePolicy, which the server keeps to itself.
func compile(definition *admissionv1.ValidatingAdmissionPolicy) *policy {
	spec := definition.Spec
	p := &policy{ValidatingAdmissionPolicy: definition, rules: weigh(definition)}
	p.readsUser = slices.ContainsFunc(expressions(definition), func(expression string) bool { return strings.Contains(expression, "userInfo") })
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		p.validator = validating.NewValidator(nil, nil, nil, nil, spec.FailurePolicy, err)
		return p
	}
	declared := cel.OptionalVariableDeclarations{HasParams: spec.ParamKind != nil, HasAuthorizer: true}
	for _, variable := range spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	var conditions, validations, messages, annotations []cel.ExpressionAccessor
	for _, condition := range spec.MatchConditions {
		conditions = append(conditions, (*matchconditions.MatchCondition)(&condition))
	}
	for i, v := range spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason})
		if messages = append(messages, nil); v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	for _, annotation := range spec.AuditAnnotations {
		annotations = append(annotations, &validating.AuditAnnotationCondition{Key: annotation.Key, ValueExpression: annotation.ValueExpression})
	}
	program := func(accessors []cel.ExpressionAccessor) cel.ConditionEvaluator {
		return compiler.CompileCondition(accessors, declared, environment.StoredExpressions)
	}
	var matcher matchconditions.Matcher
	if len(conditions) > 0 {
		matcher = matchconditions.NewMatcher(program(conditions), spec.FailurePolicy, "policy", "validate", definition.Name)
	}
	p.validator = validating.NewValidator(program(validations), matcher, program(annotations), program(messages), spec.FailurePolicy, nil)
	return p
}

var (
	objectField  = finding.LazyRegexp(`\bobject((?:\.\??\w+)+)(\(?)`)
	variableName = finding.LazyRegexp(`\bvariables\.(\w+)`)
)

// subject guesses the field that a validation is about: the deepest that it, or a variable in it, names.
func (p *policy) subject(index int) string {
	text := p.Spec.Validations[index].Expression
	for _, used := range variableName().FindAllStringSubmatch(text, -1) {
		for _, variable := range p.Spec.Variables {
			if variable.Name == used[1] {
				text += " " + variable.Expression
			}
		}
	}
	deepest := ""
	for _, named := range objectField().FindAllStringSubmatch(text, -1) {
		path := strings.ReplaceAll(named[1], "?", "")
		if isCall := named[2] != ""; isCall {
			path = path[:strings.LastIndex(path, ".")]
		}
		// A name or a namespace is mostly read to make an exception.
		if strings.Count(path, ".") > strings.Count(deepest, ".") && !strings.HasPrefix(path, ".metadata.name") {
			deepest = path
		}
	}
	return strings.TrimPrefix(deepest, ".")
}
