package decode

import (
	"bytes"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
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

func (d *Decoder) walk(in manifest.Content, t reflect.Type) Result {
	w := walker{Decoder: d, secret: in.Secret}
	w.in = jsontext.NewDecoder(bytes.NewBuffer(in.JSON), jsontext.AllowDuplicateNames(true))
	w.JSON = make([]byte, 0, len(in.JSON))
	w.value(t)
	return w.Result
}

// value copies the next value. It writes null for one that does not fit and cannot be mended.
func (w *walker) value(t reflect.Type) (isLost bool) {
	t = indirect(t)
	switch next := w.in.PeekKind(); {
	case next != '{' && next != '[', decodesItself(t):
	case next == '{' && t.Kind() == reflect.Struct:
		s := shapeOf(t)
		w.each('{', '}', s, func(name string) reflect.Type { return w.fieldType(s, name) })
		return false
	case next == '{' && t.Kind() == reflect.Map:
		w.each('{', '}', nil, func(string) reflect.Type { return t.Elem() })
		return false
	case next == '[' && t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		w.each('[', ']', nil, func(string) reflect.Type { return t.Elem() })
		return false
	}
	raw, _ := w.in.ReadValue() // the input is known to be JSON
	if f, replacement := misfit(raw, t, w.secret); f != nil {
		f.Field, raw = w.path(len(w.steps)), replacement
		w.Findings = append(w.Findings, *f)
		isLost = raw.Kind() == 'n'
	}
	w.JSON = append(w.JSON, raw...)
	return isLost
}

// each copies a map or list. It leaves out the entries for which typeOf returns nil.
func (w *walker) each(opening, closing byte, owner *shape, typeOf func(name string) reflect.Type) {
	_, _ = w.in.ReadToken()
	w.JSON = append(w.JSON, opening)
	first := len(w.JSON)
	for index := 0; w.in.PeekKind() != jsontext.Kind(closing) && w.in.PeekKind() != 0; index++ {
		name := strconv.Itoa(index)
		if opening == '{' {
			key, _ := w.in.ReadToken()
			name = key.String()
		}
		w.steps = append(w.steps, step{name, owner})
		if t := typeOf(name); t == nil {
			_ = w.in.SkipValue()
		} else {
			before := len(w.JSON)
			if before > first {
				w.JSON = append(w.JSON, ',')
			}
			if opening == '{' {
				w.JSON, _ = jsontext.AppendQuote(w.JSON, name)
				w.JSON = append(w.JSON, ':')
			}
			// In a map, a null would stay as a zero, and a limit of 0 would be compared with its request.
			if isLost := w.value(t); isLost && opening == '{' && owner == nil {
				w.JSON = w.JSON[:before]
			}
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
		w.Findings = append(w.Findings, f.WithHint("Remove it, unless your cluster is that new.").WithOption(finding.KubernetesVersion, difference.Since))
		return nil
	case difference.Gate != "" && w.in.PeekKind() != 'n':
		w.Gated = append(w.Gated, Gated{w.path(len(w.steps)), difference.Gate})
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
	var levels []Level
	for i, step := range w.steps {
		if step.owner != nil && len(w.Findings) < MostHints {
			levels = append(levels, Level{Path: w.path(i), Shape: step.owner})
		}
	}
	return Unknown(path, name, levels)
}

// path spells the first steps as a field path.
func (w *walker) path(steps int) finding.Path {
	var path finding.Path
	for _, step := range w.steps[:steps] {
		if step.owner == nil {
			path = path.Key(step.name)
		} else {
			path = path.Child(step.name)
		}
	}
	return path
}
