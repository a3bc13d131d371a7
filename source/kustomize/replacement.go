package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	kyamlutils "sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/render"
)

// replacementStep copies a field of one object into others.
type replacementStep struct{ entry render.Field }

func (s replacementStep) trace(t *tracing) (render.Trail, bool) {
	if !t.mayBeCopied() {
		return render.Trail{}, false
	}
	for target := range s.entry.At("targets").Items() {
		if !selects(decode[*types.Selector](target.At("select")), t.object, t.names) || !namesField(target, t) {
			continue
		}
		if trail, found := t.traceCopy(s.source(t), target); found {
			return trail, true
		}
	}
	return render.Trail{}, false
}

// mayChange reports whether a target may be of one of the kinds.
func (s replacementStep) mayChange(kinds map[string]bool) bool {
	for target := range s.entry.At("targets").Items() {
		if kind := target.String("select.kind"); kind == "" || kinds[kind] {
			return true
		}
	}
	return false
}

// traceVariables finds the $(NAME) of vars that the object's own document has in the field.
func (t *tracing) traceVariables() (render.Trail, bool) {
	for _, variable := range t.variables {
		use := "$(" + variable.String("name") + ")"
		if !t.mayBeCopied() || !strings.Contains(t.inBase().String(""), use) {
			continue
		}
		reference := setting(variable, "objref")
		selector := &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: reference.String("kind")}, Name: regexp.QuoteMeta(reference.String("name"))}}
		if trail, found := t.traceCopy(t.copiedFrom(selector, setting(setting(variable, "fieldref"), "fieldPath").String("")), variable); found {
			return trail, true
		}
	}
	return render.Trail{}, false
}

func (t *tracing) mayBeCopied() bool {
	const deepest = 8
	return !t.field.OnKey && t.value != "" && t.depth <= deepest
}

// copied is a value that Kustomize takes from one field for another.
type copied struct {
	value string
	trace func(render.Query) render.Trail
}

// traceCopy reports whether the copied value is to blame. entry is what asks for the copy.
func (t *tracing) traceCopy(from copied, entry render.Field) (render.Trail, bool) {
	if from.value == "" || !strings.Contains(t.value, from.value) {
		return render.Trail{}, false
	}
	if from.value == t.value {
		return from.trace(t.query).Through(finding.Overlay, entry.Where(t.ctx)), true
	}
	trail := from.trace(t.query.ForPart()).Partly().Through(finding.Overlay, entry.Where(t.ctx))
	if t.query.Mends(strings.Replace(t.value, from.value, "a", 1)) {
		return trail, true
	}
	t.passed = append(t.passed, trail)
	return render.Trail{}, false
}

// namesField compares the last step of each of the target's paths, which select list items in their own way.
func namesField(target render.Field, t *tracing) bool {
	if !target.At("fieldPaths").IsSet() {
		return t.field.Path() == "metadata.name"
	}
	for path := range target.At("fieldPaths").Items() {
		if text := strings.TrimSuffix(path.String(""), "]"); strings.HasSuffix(text, t.last()) || finding.IsIndex(t.last()) && strings.Contains(text, t.parent()) {
			return true
		}
	}
	return false
}

func (s replacementStep) source(t *tracing) copied {
	if literal := s.entry.At("sourceValue"); literal.IsSet() {
		return copied{literal.String(""), func(render.Query) render.Trail { return literal.Where(t.ctx).Partly() }}
	}
	return t.copiedFrom(decode[*types.Selector](s.entry.At("source")), s.entry.String("source.fieldPath"))
}

func (t *tracing) copiedFrom(selector *types.Selector, fieldPath string) copied {
	if selector == nil {
		return copied{}
	}
	from := func(object render.Field, trace func(render.Field, render.Query) render.Trail) copied {
		field := atFieldPath(object, cmp.Or(fieldPath, "metadata.name"))
		return copied{field.String(""), func(q render.Query) render.Trail {
			trail := trace(field, q)
			trail.Secret = trail.Secret || object.Object.Secret && !redact.IsPublicField(field.Path())
			// The field's other uses may need it as it is.
			return trail.Partly()
		}}
	}
	for i, document := range t.built {
		other := document.Origin.(*origin)
		if selector.Kind != "" && selector.Kind != t.objects[i].Kind || !selects(selector, t.objects[i], other.allNames()) {
			continue
		}
		for object := range document.Objects() {
			return from(object, func(field render.Field, q render.Query) render.Trail {
				return other.traceAtDepth(t.ctx, field, q, t.depth+1)
			})
		}
	}
	// An object that is only there to hold values is not among those that were built.
	for _, source := range t.sources {
		for object := range source.Objects("local-config") {
			if selects(selector, builtObject{APIVersion: object.Object.APIVersion, Kind: object.Object.Kind}, []string{object.Object.Name}) {
				return from(object, func(field render.Field, _ render.Query) render.Trail { return field.Where(t.ctx) })
			}
		}
	}
	return copied{}
}

// copiedSecrets returns the values of the build's Secrets, if a replacement or a variable may have put one into another object.
func (b *build) copiedSecrets() (secrets redact.Values) {
	isCopied := slices.ContainsFunc(b.variables, func(variable render.Field) bool { return setting(variable, "objref").String("kind") == "Secret" })
	for _, l := range b.layers {
		for _, s := range l.steps {
			if replacement, ok := s.(replacementStep); ok {
				source := decode[*types.SourceSelector](setting(replacement.entry, "source"))
				isCopied = isCopied || source != nil && (source.Kind == "Secret" || source.Kind == "")
			}
		}
	}
	if !isCopied {
		return nil
	}
	all := slices.Clone(b.built)
	for _, from := range b.sources {
		all = append(all, from.Document)
	}
	for _, document := range all {
		for object := range document.Objects("Secret") {
			for _, field := range []finding.Path{"data", "stringData"} {
				for value := range object.At(field).Items() {
					if object.Object.Secret {
						secrets = append(secrets, value.String(""))
					}
				}
			}
		}
	}
	return secrets
}

// atFieldPath follows a path such as spec.containers.[name=web].image.
func atFieldPath(field render.Field, path string) render.Field {
	for _, name := range kyamlutils.SmarterPathSplitter(path, ".") {
		key, wanted, selectsItem := strings.Cut(strings.Trim(name, "[]"), "=")
		next := field.Key(name)
		for item := range field.Items() {
			if selectsItem && item.String(finding.Path(key)) == wanted {
				next = item
				break
			}
		}
		field = next
	}
	return field
}
