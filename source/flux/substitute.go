package flux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

const switchOff = "kustomize.toolkit.fluxcd.io/substitute"

var variableName = lazy.Regexp(`^[_[:alpha:]][_[:alnum:]]*$`)

// substitute replaces the unit's documents with what postBuild makes of them. It follows SubstituteVariables.
func (c *Cluster) substitute(ctx context.Context, d render.Deployment, v variables, unit *render.Unit) {
	var chosen []int
	q := substitution{Values: map[string]string{}, OthersUnknown: v.othersUnknown}
	for i, document := range unit.Documents {
		if bytes.Contains(document.Text, []byte("$")) && !isSwitchedOff(document) {
			chosen, q.Objects = append(chosen, i), append(q.Objects, document.Text)
		}
	}
	for _, name := range v.names() {
		switch e := v.entries[name]; {
		case e.field.Document != nil && !variableName().MatchString(name):
			unit.Documents = nil
			unit.Fail(e.field.OnItsKey().Where(ctx), render.Errorf("%q is no valid name for a variable", name))
			return
		case !e.isKnown:
			q.Unknown = append(q.Unknown, name)
		default:
			q.Values[name] = strings.ReplaceAll(e.text, "\n", "")
			if e.isSecret {
				unit.Secrets = append(unit.Secrets, q.Values[name])
			}
		}
	}
	if !v.isCertain || chosen == nil {
		for _, i := range chosen {
			if document := unit.Documents[i]; q.usesUnknown(document.Text) {
				document.Unknown = max(document.Unknown, render.UnknownVariables)
			}
		}
		return
	}
	results, err := substituteTask.Run(ctx, c.Session.Pool, worker.Call{Time: c.Session.ChartTime, MayNeedMore: true}, q)
	if err != nil {
		unit.Documents = nil
		unit.Fail(d.Spec("postBuild").Where(ctx), c.Session.WorkerFailure(err, "substituting variables", "max-render-time"))
		return
	}
	unit.Documents = slices.Clone(unit.Documents)
	for n, i := range chosen {
		unit.Documents[i] = afterSubstitution(ctx, unit.Documents[i], results[n], v, &unit.Output)
	}
	unit.Documents = slices.DeleteFunc(unit.Documents, func(d *render.Document) bool { return d == nil })
}

// afterSubstitution returns nil, and notes why, for a document on which Flux fails.
func afterSubstitution(ctx context.Context, before *render.Document, result substitutionResult, v variables, out *render.Output) *render.Document {
	if result.Failure != "" {
		failure := render.Errorf("Flux cannot substitute the variables of this object: %s", out.Secrets.Withhold(result.Failure))
		out.Fail(whereText(ctx, before, isBroken, hasVariable), failure.WithHint("Write $${ for a plain ${, or give the object the annotation %s: disabled.", switchOff))
		return nil
	}
	if result.Undefined != "" {
		f := undefined(ctx, before, result.Undefined, v)
		// One patch may have put the variable into many objects.
		if !slices.ContainsFunc(out.Findings, func(other finding.Finding) bool { return other.Place.String() == f.Place.String() }) {
			out.Findings = append(out.Findings, f)
		}
	}
	after := before.Derive(result.JSON, &substituted{before, v})
	if result.UsesUnknown {
		after.Unknown = max(after.Unknown, render.UnknownVariables)
	}
	return after
}

func undefined(ctx context.Context, document *render.Document, name string, v variables) finding.Finding {
	isUse := func(use []string) bool { return use[1] == name }
	at := whereText(ctx, document, func(text string) bool {
		return slices.ContainsFunc(variableUse().FindAllStringSubmatch(text, -1), isUse)
	})
	at = narrowed(at, "${"+name)
	const effect = "kustomize-controller fails on that by default since 1.9, and older ones leave it empty"
	// What looks like a variable may be a part of a password.
	if at.Secret {
		return at.Give(finding.UndefinedVariable.New("", "a variable is not defined: %s", effect).WithHelp())
	}
	f := finding.UndefinedVariable.New("", "the variable %s is not defined: %s", name, effect).WithHelp()
	f.Hint = cmp.Or(suggest.DidYouMean(name, v.names()), f.Hint)
	return at.Give(f)
}

// narrowed moves a trail to where a text stands within its string, which may have many lines.
func narrowed(at render.Trail, text string) render.Trail {
	at.Related = nil
	if node := at.Spot.Node; node.IsScalar() && !at.Secret {
		if i := bytes.Index(at.Spot.Tree.Document.Text[node.Start:node.End], []byte(text)); i >= 0 {
			at.Spot.Span = &manifest.Span{Start: node.Start + i, End: node.Start + i + len(text)}
		}
	}
	return at
}

func isSwitchedOff(document *render.Document) bool {
	for object := range document.Objects(switchOff) {
		metadata := object.Node.Child("metadata")
		return metadata.Child("labels").Child(switchOff).Text("") == "disabled" || metadata.Child("annotations").Child(switchOff).Text("") == "disabled"
	}
	return false
}

func isBroken(text string) bool {
	_, err := envsubst.Parse(text)
	return err != nil
}

// whereText finds a string of the document by the first of the tests that any passes.
func whereText(ctx context.Context, document *render.Document, tests ...func(text string) bool) render.Trail {
	for object := range document.Objects() {
		for _, test := range tests {
			if at, found := object.Search(test); found {
				trail := at.Where(ctx)
				trail.Secret = trail.Secret || object.Object.Secret
				return trail
			}
		}
	}
	return document.Top().Where(ctx)
}

type substitution struct {
	Objects       [][]byte
	Values        map[string]string
	Unknown       []string
	OthersUnknown bool
}

func (q *substitution) isUnknown(name string) bool {
	_, defined := q.Values[name]
	return slices.Contains(q.Unknown, name) || !defined && q.OthersUnknown
}

func (q *substitution) usesUnknown(text []byte) bool {
	return slices.ContainsFunc(variableUse().FindAllSubmatch(text, -1), func(use [][]byte) bool { return q.isUnknown(string(use[1])) })
}

type substitutionResult struct {
	JSON        []byte
	UsesUnknown bool
	// Undefined is the first variable that has neither a value nor a default.
	Undefined string
	Failure   string
}

// substituteTask runs in a worker, since nested replacements can grow without bound.
var substituteTask = worker.NewTask("flux substitute", func(q substitution) ([]substitutionResult, error) {
	results := make([]substitutionResult, len(q.Objects))
	for i, object := range q.Objects {
		if err := q.apply(object, &results[i]); err != nil {
			results[i].Failure = err.Error()
		}
	}
	return results, nil
})

var escapeOrUse = lazy.Regexp(`\$\$|` + `\$\{#?(\w+)[^{}]*\}`)

// apply works on an object's YAML and parses the result again, as Flux does. A variable that is not known stays as ${NAME}.
func (q *substitution) apply(object []byte, r *substitutionResult) error {
	written, err := yaml.JSONToYAML(object)
	if err != nil {
		return err
	}
	if _, err := envsubst.Parse(string(written)); err != nil {
		return err
	}
	// An operation, as in ${NAME:0:3}, would cut the placeholder itself.
	text := escapeOrUse().ReplaceAllStringFunc(string(written), func(use string) string {
		if name := escapeOrUse().FindStringSubmatch(use)[1]; name != "" && q.isUnknown(name) {
			return "${" + name + "}"
		}
		return use
	})
	var last string
	isStrict := true
	valueOf := func(name string) (string, bool) {
		if last = name; q.isUnknown(name) {
			r.UsesUnknown = true
			return "${" + name + "}", true
		}
		value, defined := q.Values[name]
		return value, defined || !isStrict
	}
	replaced, err := envsubst.Eval(text, valueOf)
	if err != nil {
		r.Undefined, isStrict = last, false
		replaced, err = envsubst.Eval(text, valueOf)
	}
	if err != nil {
		return err
	}
	if r.JSON, err = yaml.YAMLToJSON([]byte(replaced)); err == nil && !bytes.HasPrefix(r.JSON, []byte("{")) {
		return errors.New("the result is no object")
	}
	return err
}
