package flux

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// variables are those of one Kustomization's postBuild.
type variables struct {
	entries map[string]entry
	// othersUnknown is set when a ConfigMap or Secret is absent, and so could define any other.
	othersUnknown bool
}

func (c *Cluster) variablesOf(d render.Deployment) variables {
	v := variables{entries: map[string]entry{}}
	for from := range d.Spec("postBuild.substituteFrom").Items() {
		object, found := c.objects.find(referenceIn(from, d.Namespace()))
		if !found {
			// It may also replace what those before it define.
			clear(v.entries)
			v.othersUnknown = true
			continue
		}
		for name, e := range entriesOf(object) {
			e.isKnown = e.isKnown && !(object.Document.Unknown != render.AllKnown && manifest.HasPlaceholder(e.text))
			v.entries[name] = e
		}
	}
	for field := range d.Spec("postBuild.substitute").Items() {
		v.entries[field.Name()] = entry{text: field.String(""), field: field, isKnown: !d.IsUnknown(field)}
	}
	return v
}

func (v variables) isUnknown(name string) bool {
	e, defined := v.entries[name]
	return defined && !e.isKnown || !defined && v.othersUnknown
}

const switchOff = "kustomize.toolkit.fluxcd.io/substitute"

var variableName = lazy.Regexp(`^[_[:alpha:]][_[:alnum:]]*$`)

// substitute replaces the unit's documents with what postBuild makes of them.
func (c *Cluster) substitute(ctx context.Context, d render.Deployment, unit *render.Unit) {
	v := c.variablesOf(d)
	if len(v.entries) == 0 && !v.othersUnknown || len(unit.Documents) == 0 {
		return
	}
	q := substitution{Values: map[string]string{}, OthersUnknown: v.othersUnknown}
	for _, name := range slices.Sorted(maps.Keys(v.entries)) {
		switch e := v.entries[name]; {
		case !variableName().MatchString(name):
			unit.Documents = nil
			unit.Fail(e.field.OnItsKey().Where(ctx), render.Errorf("%q is no valid name for a variable", name))
			return
		case !e.isKnown:
			q.Unknown = append(q.Unknown, name)
		case e.isSecret:
			unit.Secrets = append(unit.Secrets, e.text)
			fallthrough
		default:
			q.Values[name] = strings.ReplaceAll(e.text, "\n", "")
		}
	}
	var chosen []int
	for i, document := range unit.Documents {
		if bytes.Contains(document.Text, []byte("$")) && !isSwitchedOff(document) {
			chosen, q.Objects = append(chosen, i), append(q.Objects, document.Text)
		}
	}
	if chosen == nil {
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
		before := unit.Documents[i]
		if results[n].Failure != "" {
			unit.Documents[i] = nil
			unit.Fail(brokenUse(ctx, before), render.Errorf("Flux cannot substitute the variables of this object: %s", unit.Secrets.Withhold(results[n].Failure)).
				WithHint("Write $${ for a plain ${, or give the object the annotation %s: disabled.", switchOff))
			continue
		}
		after := before.Derive(results[n].JSON, &substituted{before, v})
		if results[n].UsesUnknown {
			after.Unknown = max(after.Unknown, render.UnknownVariables)
		}
		unit.Documents[i] = after
	}
	unit.Documents = slices.DeleteFunc(unit.Documents, func(d *render.Document) bool { return d == nil })
}

func isSwitchedOff(document *render.Document) bool {
	for object := range document.Objects(switchOff) {
		metadata := object.Node.Child("metadata")
		return metadata.Child("labels").Child(switchOff).Text("") == "disabled" || metadata.Child("annotations").Child(switchOff).Text("") == "disabled"
	}
	return false
}

// brokenUse finds the string whose expression does not parse, or else the first with a variable.
func brokenUse(ctx context.Context, document *render.Document) render.Trail {
	for object := range document.Objects() {
		at, found := object.Search(func(text string) bool {
			_, err := envsubst.Parse(text)
			return err != nil
		})
		if !found {
			at, _ = object.Search(func(text string) bool { return strings.Contains(text, "${") })
		}
		trail := at.Where(ctx)
		trail.Secret = trail.Secret || object.Object.Secret
		return trail
	}
	return document.Top().Where(ctx)
}

type substitution struct {
	Objects       [][]byte
	Values        map[string]string
	Unknown       []string
	OthersUnknown bool
}

type substitutionResult struct {
	JSON        []byte
	UsesUnknown bool
	Failure     string
}

// substituteTask works on each object's YAML and parses the result again, as Flux does. Nested replacements can
// grow without bound, so it runs in a worker. A variable that is not known stays in the text.
var substituteTask = worker.NewTask("flux substitute", func(q substitution) ([]substitutionResult, error) {
	results := make([]substitutionResult, len(q.Objects))
	for i, object := range q.Objects {
		r := &results[i]
		text, err := yaml.JSONToYAML(object)
		var replaced string
		if err == nil {
			replaced, err = envsubst.Eval(string(text), func(name string) (string, bool) {
				value, defined := q.Values[name]
				if slices.Contains(q.Unknown, name) || !defined && q.OthersUnknown {
					r.UsesUnknown, value = true, "${"+name+"}"
				}
				return value, true
			})
		}
		if err == nil {
			r.JSON, err = yaml.YAMLToJSON([]byte(replaced))
		}
		if err != nil {
			r.Failure = err.Error()
		}
	}
	return results, nil
})

// substituted is the origin of a document whose variables have been replaced.
type substituted struct {
	before *render.Document
	variables
}

var variableUse = lazy.Regexp(`\$\{#?(\w+)`)

// Trace ends at the variable that is to blame, with its use as a related place, or else at the use.
func (s *substituted) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	var use render.Field
	for object := range s.before.Objects() {
		use = object.Like(field.Spot)
	}
	if use.Document == nil {
		return s.before.Top().Where(ctx)
	}
	written := use.Node.Scalar("")
	if field.OnKey || !strings.Contains(written, "$") {
		return use.Trace(ctx, q)
	}
	trail, value := use.Where(ctx).Partly(), field.Node.Scalar("")
	uses := variableUse().FindAllStringSubmatch(written, -1)
	for _, name := range uses {
		e, defined := s.entries[name[1]]
		trail.Unknown = trail.Unknown || s.isUnknown(name[1])
		if !defined || !e.isKnown {
			continue
		}
		definition := e.field.Where(ctx).Partly()
		definition.Secret = definition.Secret || e.isSecret
		// A string that Flux turns into a number is sound. Its use lacks quotes.
		isWhole := len(uses) == 1 && manifest.IsPlaceholder(written) && e.text != "" && !q.NeedsString
		if isWhole || e.text != "" && !q.NeedsString && q.Mends(strings.ReplaceAll(value, e.text, "a")) {
			return definition.Through(finding.Variable, trail)
		}
		trail = trail.Through(finding.Variable, definition)
	}
	return trail
}
