package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

var scaffold = finding.Placeholder.Because("a scaffold: its kustomization has placeholders that some other tool fills in")

// read returns a layer's kustomization as its file has it.
func (p *Plan) read(ctx context.Context, l *layer) (k types.Kustomization, ok bool) {
	if !p.openKustomization(ctx, l) {
		return k, false
	}
	documents := p.session.Documents(l.file)
	if len(documents) == 0 {
		p.planned.Fail(l.editable(ctx, render.AtLine(l.file, 1)), render.Errorf("the kustomization is empty"))
		return k, false
	}
	l.top = documents[0].Top()
	at, f, isBroken := documents[0].SyntaxError(ctx, false)
	if !isBroken {
		var field render.Field
		if field, f, isBroken = decodeKustomization(l.top, &k); !isBroken {
			return k, true
		}
		at = field.Where(ctx)
	}
	if f.Cause == finding.TemplateSyntax {
		p.planned.Skip(at, scaffold)
	} else {
		p.planned.Fail(l.editable(ctx, at), f)
	}
	p.claimNamedFiles(l)
	return k, false
}

func (p *Plan) openKustomization(ctx context.Context, l *layer) bool {
	name := File(l.view, l.folder)
	file, err := l.view.Open(name)
	if err != nil {
		p.fail(ctx, l, l.top, render.Errorf("cannot read the kustomization in %s: %v", l.view.NameOf(l.folder), err))
		return false
	}
	p.planned.Inputs = append(p.planned.Inputs, file)
	for above := l.parent; above != nil; above = above.parent {
		if above.file == file {
			p.fail(ctx, l, l.top, render.Errorf("%s includes itself", file.Name))
			return false
		}
	}
	l.file = file
	for _, other := range konfig.RecognizedKustomizationFileNames() {
		if second, err := l.view.Open(path.Join(l.folder, other)); err == nil && other != path.Base(name) {
			p.planned.Inputs = append(p.planned.Inputs, second)
			p.planned.Fail(l.editable(ctx, render.AtLine(second, 1)), render.Errorf("the folder has both %s and %s, and Kustomize takes only one", path.Base(name), other))
		}
	}
	return true
}

// claimNamedFiles keeps the patches of a kustomization that cannot be read from being taken for whole manifests.
func (p *Plan) claimNamedFiles(l *layer) {
	for _, word := range strings.FieldsFunc(string(l.file.Text), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',[]{}=", r) }) {
		if !tree.MayBeManifest(word) {
			continue
		}
		if file, err := l.view.Open(path.Join(l.folder, word)); err == nil {
			p.planned.Inputs = append(p.planned.Inputs, file)
		}
	}
}

func decodeKustomization(top render.Field, k *types.Kustomization) (at render.Field, f finding.Finding, isBroken bool) {
	// Kustomize's own Unmarshal does this after it has parsed the text as YAML once more.
	decoder := json.NewDecoder(bytes.NewReader(top.Value().JSON()))
	if decoder.DisallowUnknownFields(); decoder.Decode(k) != nil {
		at, f = explainDecoding(top)
		return at, f, true
	}
	if err := k.CheckEmpty(); err != nil {
		return top, render.Errorf("the kustomization is empty"), true
	}
	// The kind says which apiVersion is right.
	if refusals := (&types.Kustomization{TypeMeta: types.TypeMeta{Kind: k.Kind}}).EnforceFields(); len(refusals) > 0 {
		return setting(top, "kind"), render.Errorf("%s", refusals[0]), true
	}
	if refusals := k.EnforceFields(); len(refusals) > 0 {
		return setting(top, "apiVersion"), render.Errorf("%s", strings.Replace(refusals[0], "for  ", "", 1)), true
	}
	return top, f, false
}

// explainDecoding goes down to the innermost field that does not decode, even with nothing beside it.
func explainDecoding(top render.Field) (render.Field, finding.Finding) {
	decode := func(f render.Field, value []byte) error {
		return new(types.Kustomization).Unmarshal(alone(f.Steps, top, value))
	}
	at := top
	for isNarrowed := true; isNarrowed; {
		isNarrowed = false
		if decode(at, []byte("null")) != nil {
			f := render.Errorf("a kustomization has no such field")
			if f.Field = at.Path(); len(at.Steps) == 1 {
				f.Hint = suggest.DidYouMean(at.Name(), topFields())
			}
			return at.OnItsKey(), f
		}
		// Where a map or a list is itself of the wrong type, so is one with nothing in it.
		if at.Node.Is(manifest.Map) && decode(at, []byte("{}")) != nil || at.Node.Is(manifest.List) && decode(at, []byte("[]")) != nil {
			break
		}
		for inner := range at.Items() {
			if decode(inner, inner.Node.JSON()) != nil {
				at, isNarrowed = inner, true
				break
			}
		}
	}
	err := decode(at, at.Value().JSON())
	f := render.Errorf("%v", err)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		f.Message = "must be " + typeName(mismatch.Type)
	}
	f.Field = at.Path()
	return at, f
}

// alone writes a document that has nothing but a value at the end of some steps.
func alone(steps []string, from render.Field, value []byte) []byte {
	if len(steps) == 0 {
		return value
	}
	value = alone(steps[1:], from.Key(steps[0]), value)
	if from.Node.Is(manifest.List) {
		return slices.Concat([]byte("["), value, []byte("]"))
	}
	text, _ := json.Marshal(map[string]json.RawMessage{steps[0]: value}) // it is JSON already
	return text
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	}
	return "a whole number"
}

func topFields() (names []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[types.Kustomization]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// setting goes down to a field of a kustomization, whose names Kustomize reads in any letter case.
func setting(field render.Field, name string) render.Field {
	if exact := field.Key(name); exact.Exact || field.Value() == nil {
		return exact
	}
	return field.Key(cmp.Or(field.Value().KeyInAnyCase(name), name))
}
