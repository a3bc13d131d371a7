package helm

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/kubevet/kubevet/policy/manifest"
)

// This file runs in a worker. It finds the values behind a rendered field: each likely value is
// changed in turn, and counts only if the change shows up in that very field.

// probe is short, and valid in nearly any field.
const probe = "k7"

// hit is a key of the values that a field is proved to come from.
type hit struct {
	Key   []string
	OnKey bool
	// Whole is set when the field is this value and nothing else. Changed is set when a function has turned it into another.
	Whole, Changed bool
	IsString       bool
	// Inside is the text within a longer value that the field was taken from.
	Inside string
	// Without is the field's value with a harmless one in the place of this.
	Without string
}

// candidate is a value that may be behind the field.
type candidate struct {
	key   []string
	value any
	score int
}

// prober looks for the source of one field.
type prober struct {
	run *prepared
	q   traceRequest
	// actions is the text of the actions that wrote the field, and of those around them.
	actions string
	// document is the position of the field's document in the template's output.
	document int
}

// mostProbes bounds the renderings for one field.
const mostProbes = 12

func (p *prober) find() []hit {
	var hits []hit
	switch {
	case p.q.OnKey:
		hits = p.findKey()
	case p.q.IsScalar:
		hits = p.findScalar()
	default:
		if hits = p.findMap(); hits == nil && p.q.Key != "" {
			hits = p.findKey()
		}
	}
	if hits == nil {
		hits = p.findInText()
	}
	return hits
}

func (p *prober) findScalar() []hit {
	field := p.q.Scalar
	candidates := p.candidates(func(key []string, value any) int {
		text, isScalar := asWritten(value)
		switch {
		case !isScalar || text == "":
			return 0
		case text == field || sameNumber(value, field):
			return 100
		case strings.Contains(field, text) && (len(text) > 3 || p.mentions(key) > 0), base64.StdEncoding.EncodeToString([]byte(text)) == field:
			return 10
		case p.namesKey(key), p.mentions(key) > 0 && p.likeness(key) > 0 && strings.Contains(text, "{{"):
			return 1
		}
		return 0
	})
	var hits []hit
	for _, c := range candidates {
		other := otherValue(c.value)
		changed := p.fieldWith(c.key, other, p.q.Steps)
		if !changed.IsScalar() || changed.Value == field {
			continue
		}
		before, _ := asWritten(c.value)
		after, _ := asWritten(other)
		_, isString := c.value.(string)
		h := hit{Key: c.key, IsString: isString, Without: changed.Value}
		h.Whole = changed.Value == after
		h.Changed = before != field && !sameNumber(c.value, field)
		encoded := base64.StdEncoding.EncodeToString([]byte(after))
		// A value that only chooses a branch changes the field too, but does not show in it.
		if !strings.Contains(strings.ToLower(changed.Value), after) && changed.Value != encoded {
			continue
		}
		if h.Whole || changed.Value == encoded {
			h.Whole = true
			return []hit{h}
		}
		hits = append(hits, h)
	}
	return hits
}

func sameNumber(value any, text string) bool {
	number, isNumber := value.(float64)
	parsed, err := strconv.ParseFloat(text, 64)
	return isNumber && err == nil && parsed == number
}

func otherValue(value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case float64, int64:
		if text, _ := asWritten(value); text == "73" {
			return float64(37)
		}
		return float64(73)
	}
	return probe
}

// findKey renames the field's key in each map that has it.
func (p *prober) findKey() []hit {
	name := p.q.Key
	for _, c := range p.candidates(func(key []string, value any) int {
		entries, _ := asMap(value)
		if _, has := entries[name]; has {
			return 1 + p.likeness(append(slices.Clip(key), name))
		}
		return 0
	}) {
		entries, _ := asMap(c.value)
		renamed := maps.Clone(entries)
		renamed[probe] = renamed[name]
		delete(renamed, name)
		if parent := p.fieldWith(c.key, renamed, p.q.Steps[:len(p.q.Steps)-1]); parent.Child(probe) != nil && parent.Child(name) == nil {
			return []hit{{Key: append(slices.Clip(c.key), name), OnKey: p.q.OnKey, Whole: true}}
		}
	}
	return nil
}

// findMap adds a key to each map that is like the field.
func (p *prober) findMap() []hit {
	for _, c := range p.candidates(func(_ []string, value any) int {
		entries, _ := asMap(value)
		shared := 0
		for _, name := range p.q.Children {
			if _, has := entries[name]; has {
				shared++
			}
		}
		return 10 * shared * shared / max(len(entries), 1)
	}) {
		entries, _ := asMap(c.value)
		larger := maps.Clone(entries)
		larger[probe] = probe
		if p.fieldWith(c.key, larger, p.q.Steps).Child(probe) != nil {
			return []hit{{Key: c.key, Whole: true}}
		}
	}
	return nil
}

// findInText is for a value that holds YAML, or a template, as text.
func (p *prober) findInText() []hit {
	text, steps := p.q.Scalar, p.q.Steps
	if p.q.OnKey || !p.q.IsScalar {
		text, steps = p.q.Key, steps[:max(len(steps)-1, 0)]
	}
	if text == "" {
		return nil
	}
	for _, c := range p.candidates(func(_ []string, value any) int {
		if whole, isText := value.(string); isText && whole != text && strings.Contains(whole, text) {
			return 1
		}
		return 0
	}) {
		changed := p.fieldWith(c.key, strings.ReplaceAll(c.value.(string), text, probe), steps)
		if changed.Scalar("") == probe || changed.Child(probe) != nil {
			return []hit{{Key: c.key, Inside: text, Whole: true, Changed: true}}
		}
	}
	return nil
}

func asMap(value any) (map[string]any, bool) {
	if typed, ok := value.(common.Values); ok {
		return typed, true
	}
	entries, ok := value.(map[string]any)
	return entries, ok
}

// candidates returns the values that fit best, of those whose fit is above zero.
func (p *prober) candidates(fit func(key []string, value any) int) []candidate {
	var all []candidate
	var visit func(key []string, value any)
	visit = func(key []string, value any) {
		if score := fit(key, value); score > 0 && len(key) > 0 {
			all = append(all, candidate{slices.Clone(key), value, score + 4*p.mentions(key) + 2*p.likeness(key) + p.nearness(key)})
		}
		if items, isList := value.([]any); isList {
			for i, item := range items {
				visit(append(key, strconv.Itoa(i)), item)
			}
		}
		entries, _ := asMap(value)
		for name, inner := range entries {
			visit(append(key, name), inner)
		}
	}
	visit(nil, p.run.values())
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(b.score-a.score, slices.Compare(a.key, b.key)) })
	return all[:min(len(all), mostProbes)]
}

// mentions counts the steps of a key that the actions name.
func (p *prober) mentions(key []string) (count int) {
	for _, step := range key {
		if strings.Contains(p.actions, "."+step) || strings.Contains(p.actions, `"`+step+`"`) {
			count++
		}
	}
	return count
}

// namesKey reports whether the actions spell out the end of the key.
func (p *prober) namesKey(key []string) bool {
	return len(key) > 0 && strings.Contains(p.actions, "."+strings.Join(key[max(len(key)-2, 0):], "."))
}

// likeness counts the last steps that a key shares with the field's path.
func (p *prober) likeness(key []string) (count int) {
	steps := p.q.Steps
	for count < min(len(key), len(steps)) && key[len(key)-1-count] == steps[len(steps)-1-count] {
		count++
	}
	return count
}

// nearness favours the values of the subchart that the template belongs to.
func (p *prober) nearness(key []string) int {
	if strings.Contains(p.q.Document.Template, "/charts/"+key[0]+"/") {
		return 5
	}
	return 0
}

// fieldWith renders with one value replaced, and returns what the document then has at some steps, or nil.
func (p *prober) fieldWith(key []string, value any, steps []string) *manifest.Node {
	outputs, err := p.run.render(replaced(p.run.values(), key, value).(map[string]any))
	if err != nil {
		return nil
	}
	text := releaseutil.SplitManifests(outputs[p.q.Document.Template])["manifest-"+strconv.Itoa(p.document)]
	n := manifest.One("", []byte(text)).Parse(manifest.DefaultLimits).Root
	for _, step := range steps {
		n = n.Child(step)
	}
	return n
}

// replaced copies only what lies on the way to the key.
func replaced(values any, key []string, value any) any {
	if len(key) == 0 {
		return value
	}
	if items, isList := values.([]any); isList {
		i, _ := strconv.Atoi(key[0]) // the key was made from this list
		items = slices.Clone(items)
		items[i] = replaced(items[i], key[1:], value)
		return items
	}
	entries, _ := asMap(values)
	entries = maps.Clone(entries)
	entries[key[0]] = replaced(entries[key[0]], key[1:], value)
	return entries
}
