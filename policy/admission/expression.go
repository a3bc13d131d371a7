package admission

import (
	"bytes"
	"slices"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// userReaders tells which of one policy's expressions depend on who sends the request.
type userReaders struct {
	// isNamed is set when some expression of the policy has the word userInfo. Without it, none can read the field.
	isNamed bool
	// variables are those that depend on the user.
	variables []string
}

func newUserReaders(policy runtime.Object, variables []admissionv1.Variable) *userReaders {
	u := &userReaders{isNamed: bytes.Contains(apiserver.Encode(policy), []byte("userInfo"))}
	// A variable can use only those above it.
	for _, variable := range variables {
		if u.reads(variable.Expression) {
			u.variables = append(u.variables, variable.Name)
		}
	}
	return u
}

// reads reports whether an expression takes userInfo from the request, itself or through a variable.
func (u *userReaders) reads(expression string) bool {
	if !u.isNamed {
		return false
	}
	reader, err := parser.NewParser(parser.EnableOptionalSyntax(true))
	if err != nil {
		panic(err) // the option is a valid one
	}
	parsed, errs := reader.Parse(common.NewTextSource(expression))
	if len(errs.GetErrors()) > 0 {
		return false
	}
	fields := map[string][]string{"request": {"userInfo"}, "variables": u.variables}
	return slices.ContainsFunc(ast.MatchDescendants(ast.NavigateAST(parsed), ast.KindMatcher(ast.IdentKind)), func(name ast.NavigableExpr) bool {
		wanted := fields[name.AsIdent()]
		field, known := selectedField(name)
		return len(wanted) > 0 && (!known || slices.Contains(wanted, field))
	})
}

// selectedField returns the field that an expression is read for, as in x.a, x.?a and x["a"].
func selectedField(operand ast.NavigableExpr) (field string, known bool) {
	parent, hasParent := operand.Parent()
	switch {
	case !hasParent:
	case parent.Kind() == ast.SelectKind:
		return parent.AsSelect().FieldName(), true
	case parent.Kind() == ast.CallKind && slices.Contains([]string{operators.OptSelect, operators.Index, operators.OptIndex}, parent.AsCall().FunctionName()):
		if key := parent.AsCall().Args()[1]; key.Kind() == ast.LiteralKind {
			field, known = key.AsLiteral().Value().(string)
		}
	}
	return field, known
}

var (
	objectField  = lazy.Regexp(`\bobject((?:\.\??\w+)+)(\(?)`)
	variableName = lazy.Regexp(`\bvariables\.(\w+)`)
)

// subject is the field that a validation is most likely about: the deepest that it, or a variable in it, names.
func subject(policy *validating.Policy, index int) finding.Path {
	text := policy.Spec.Validations[index].Expression
	for _, used := range variableName().FindAllStringSubmatch(text, -1) {
		for _, variable := range policy.Spec.Variables {
			if variable.Name == used[1] {
				text += " " + variable.Expression
			}
		}
	}
	var deepest finding.Path
	for _, named := range objectField().FindAllStringSubmatch(text, -1) {
		path := finding.Path(strings.ReplaceAll(named[1], "?", "")[1:])
		if isCall := named[2] != ""; isCall {
			path = path.Parent()
		}
		// A name or a namespace is mostly read to make an exception.
		isException := path.Within("metadata.name") || path.Within("metadata.namespace")
		if len(path.Steps()) > len(deepest.Steps()) && !isException {
			deepest = path
		}
	}
	return deepest
}
