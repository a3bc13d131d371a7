package decode

import (
	"bytes"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevet/kubevet/policy/finding"
)

// MostHints bounds the search for what was meant, which costs far more than the finding.
const MostHints = 200

// walker copies JSON along a Go type, and leaves out what does not fit it.
type walker struct {
	*Decoder
	Result
	in     *jsontext.Decoder
	secret bool
	steps  []step
}

// step is one segment of the path to the value at hand. owner is nil for an index or a map's key.
type step struct {
	name  string
	owner *shape
}

func (d *Decoder) walk(in Input, t reflect.Type) Result {
	w := walker{Decoder: d, secret: in.Secret}
	w.in = jsontext.NewDecoder(bytes.NewBuffer(in.JSON), jsontext.AllowDuplicateNames(true))
	w.JSON = make([]byte, 0, len(in.JSON))
	w.value(t)
	return w.Result
}

func (w *walker) value(t reflect.Type) {
	t = indirect(t)
	switch next := w.in.PeekKind(); {
	case next != '{' && next != '[', decodesItself(t):
	case next == '{' && t.Kind() == reflect.Struct:
		s := shapeOf(t)
		w.each('{', '}', s, func(name string) reflect.Type { return w.fieldType(s, name) })
		return
	case next == '{' && t.Kind() == reflect.Map:
		w.each('{', '}', nil, func(string) reflect.Type { return t.Elem() })
		return
	case next == '[' && t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		w.each('[', ']', nil, func(string) reflect.Type { return t.Elem() })
		return
	}
	raw, _ := w.in.ReadValue() // the input is known to be JSON
	if f, mended := misfit(raw, t, w.secret); f != nil {
		f.Field, raw = w.path(len(w.steps)), mended
		w.Findings = append(w.Findings, *f)
	}
	w.JSON = append(w.JSON, raw...)
}

// each copies a map or list. It leaves out the entries for which typeOf returns nil.
func (w *walker) each(opening, closing byte, owner *shape, typeOf func(name string) reflect.Type) {
	_, _ = w.in.ReadToken()
	w.JSON = append(w.JSON, opening)
	for index, copied := 0, 0; w.in.PeekKind() != jsontext.Kind(closing) && w.in.PeekKind() != 0; index++ {
		name := strconv.Itoa(index)
		if opening == '{' {
			key, _ := w.in.ReadToken()
			name = key.String()
		}
		w.steps = append(w.steps, step{name, owner})
		if t := typeOf(name); t == nil {
			_ = w.in.SkipValue()
		} else {
			if copied++; copied > 1 {
				w.JSON = append(w.JSON, ',')
			}
			if opening == '{' {
				w.JSON, _ = jsontext.AppendQuote(w.JSON, name)
				w.JSON = append(w.JSON, ':')
			}
			w.value(t)
		}
		w.steps = w.steps[:len(w.steps)-1]
	}
	_, _ = w.in.ReadToken()
	w.JSON = append(w.JSON, closing)
}

func (w *walker) fieldType(s *shape, name string) reflect.Type {
	field, known := s.fields[name]
	if !known {
		w.Findings = append(w.Findings, w.unknown(s, name))
		return nil
	}
	switch difference := w.differences[field.id]; {
	case difference.Since != "":
		path := w.path(len(w.steps))
		f := finding.NewerField.New(path, "unknown field %q: it needs Kubernetes %s", path, difference.Since)
		f.OnKey = true
		w.Findings = append(w.Findings, f.WithHint("Remove it, or pass --kubernetes-version %s if your cluster is that new.", difference.Since))
		return nil
	case difference.Gate != "" && w.in.PeekKind() != 'n':
		gated := Gated{Path: w.path(len(w.steps)), Gate: difference.Gate}
		for _, step := range w.steps {
			gated.Segments = append(gated.Segments, step.name)
		}
		w.Gated = append(w.Gated, gated)
	}
	return field.goType
}

func (w *walker) unknown(s *shape, name string) finding.Finding {
	path := w.path(len(w.steps))
	for _, owner := range s.owners {
		if w.differences[Field{owner, name}].Removed {
			f := finding.FeatureGate.New(path, "this alpha field was not checked: later Kubernetes versions removed it")
			f.OnKey = true
			return f.WithHint("Remove it before you upgrade.")
		}
	}
	var levels []finding.Level
	for i, step := range w.steps {
		if step.owner != nil && len(w.Findings) < MostHints {
			levels = append(levels, finding.Level{Path: w.path(i), Shape: step.owner})
		}
	}
	return finding.Unknown(path, name, levels)
}

// path spells the first steps as a Kubernetes field path.
func (w *walker) path(steps int) string {
	var path strings.Builder
	for i, step := range w.steps[:steps] {
		switch {
		case step.owner == nil:
			path.WriteString("[" + step.name + "]")
		case i > 0:
			path.WriteString("." + step.name)
		default:
			path.WriteString(step.name)
		}
	}
	return path.String()
}
