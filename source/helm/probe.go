package helm

import (
	"cmp"
	"encoding/base64"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// This file runs in a worker. It finds the values behind a rendered field: each likely value is
// changed in turn, and counts only if the change shows up in that very field.

// probe is short, and valid in nearly any field.
const probe = "k7"

// hit is something that a field is proved to come from: a key of the values, a field of Chart.yaml, or text in a helper.
type hit struct {
	Key   []string
	OnKey bool
	// IsMissing is set when the key has no value.
	IsMissing     bool
	MetadataField string
	Text          *position
	// Whole is set when the field is this value and nothing else. Changed is set when a function has turned it into another.
	Whole, Changed bool
	// IsTemplate is set on a value that may take parts of the field from other values.
	IsString, IsTemplate bool
	// LosesQuotes is set when the field is no string even if the value is one.
	LosesQuotes bool
	// IsTested is set on a false or a zero that a template takes as off. In quotes it would be on.
	IsTested bool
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
	*marking
	q traceRequest
	// actions is the text of the actions that wrote the field, and of those around them.
	actions  string
	deadline time.Time
}

// mostProbes bounds the renderings of each search.
const mostProbes = 12

// find goes on until one search has found all of the field.
func (p *prober) find() (hits []hit) {
	searches := []func() []hit{p.findMap, p.findOdd, p.findKey, p.findInText, p.findLiteral}
	switch {
	case p.q.OnKey:
		searches = []func() []hit{p.findKey, p.findInText, p.findLiteral}
	case p.q.IsScalar:
		searches = []func() []hit{p.findScalar, p.findOdd, p.findInText, p.findMetadata, p.findLiteral}
	}
	for _, search := range searches {
		found := search()
		if slices.ContainsFunc(found, func(h hit) bool { return h.Whole }) {
			return found
		}
		hits = append(hits, found...)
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
		h.Whole, h.IsTemplate = h.Whole || changed.Value == encoded, h.Changed && strings.Contains(before, "{{")
		if h.Whole && !h.IsTemplate {
			h.LosesQuotes = p.q.IsLiteral && (isString || !p.fieldWith(c.key, before, p.q.Steps).Is(manifest.String))
			h.IsTested = p.q.IsLiteral && !isString && reflect.ValueOf(c.value).IsZero() && p.changesWithQuotes(c.key, before)
			return []hit{h}
		}
		hits = append(hits, h)
	}
	return hits
}

// changesWithQuotes reports whether the whole release differs in more than quotes, once a value is a string.
func (p *prober) changesWithQuotes(key []string, text string) bool {
	run, failed := prepare(p.q.Request)
	if failed != nil {
		return true
	}
	before, _ := run.renderWhatCan()
	after, err := run.render(replaced(run.values(), key, text).(map[string]any))
	bare := strings.NewReplacer(`"`, "", `\`, "")
	return err != nil || !maps.EqualFunc(before, after, func(a, b string) bool { return bare.Replace(a) == bare.Replace(b) })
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
	if name == "" {
		return nil
	}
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

// findOdd is for a value that does not read as the field does: one that is missing, or has the wrong type.
func (p *prober) findOdd() []hit {
	candidates := p.candidates(func(key []string, value any) int {
		if p.mayHaveGiven(value) && (p.mentions(key) > 0 || p.likeness(key) > 0) {
			return 1
		}
		return 0
	})
	candidates = candidates[:min(len(candidates), mostProbes/2)]
	if p.mayHaveGiven(nil) {
		candidates = append(p.missingKeys(), candidates...)
	}
	// A number passes through more functions than text does.
	const number = 73
	for _, c := range candidates {
		if p.fieldWith(c.key, float64(number), p.q.Steps).Scalar("") == strconv.Itoa(number) {
			return []hit{{Key: c.key, IsMissing: c.value == nil, Whole: true, Changed: true}}
		}
	}
	return nil
}

// mayHaveGiven keeps an empty value from being blamed for the default that stands in for it.
func (p *prober) mayHaveGiven(value any) bool {
	isEmpty := !p.q.IsCollection && (p.q.Scalar == "" || p.q.Scalar == "0")
	switch kind := reflect.ValueOf(value).Kind(); kind {
	case reflect.Invalid:
		return isEmpty
	case reflect.Map, reflect.Slice:
		size := reflect.ValueOf(value).Len()
		isPrinted := strings.HasPrefix(p.q.Scalar, "[") || strings.HasPrefix(p.q.Scalar, "map[")
		return isPrinted || size > 0 && isEmpty || p.q.IsCollection && (size == p.q.Size || kind == reflect.Slice && size > 0 && p.q.Size == 1)
	case reflect.String:
		// Text that is written without quotes can read as anything.
		text := strings.TrimSpace(value.(string))
		return isEmpty || p.q.IsCollection && (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{"))
	}
	return false
}

// missingKeys are those that the actions name, and that the values lack.
func (p *prober) missingKeys() (missing []candidate) {
	// The last is the nearest to the field.
	for _, chain := range slices.Backward(valuesChain().FindAllStringSubmatch(p.actions, -1)) {
		key := p.run.keyIn(p.template, chain[1])
		if _, found := valueAt(p.run.values(), key); !found && len(missing) < mostProbes/4 {
			missing = append(missing, candidate{key: key})
		}
	}
	// Within a range or a with, an action names only the last step.
	for _, c := range p.candidates(func(key []string, value any) int {
		if entries, isMap := asMap(value); isMap && entries[p.q.Key] == nil && namesStep(p.actions, p.q.Key) {
			return p.mentions(key)
		}
		return 0
	}) {
		missing = append(missing, candidate{key: append(c.key, p.q.Key)})
	}
	return missing[:min(len(missing), mostProbes/2)]
}

// findMetadata tries the versions in Chart.yaml.
func (p *prober) findMetadata() (hits []hit) {
	metadata := p.run.chartOf[p.template].Metadata
	for _, version := range []struct {
		field string
		value *string
	}{{"appVersion", &metadata.AppVersion}, {"version", &metadata.Version}} {
		original := *version.value
		if original == "" || !strings.Contains(p.q.Scalar, original) {
			continue
		}
		*version.value = probe
		changed := p.field(p.run.values(), p.q.Steps).Scalar("")
		*version.value = original
		if changed != p.q.Scalar && strings.Contains(changed, probe) {
			hits = append(hits, hit{MetadataField: version.field, Whole: changed == probe, IsString: true, Without: changed})
		}
	}
	return hits
}

// findInText is for a value that holds YAML, or a template, as text.
func (p *prober) findInText() []hit {
	text, steps := p.written()
	if text == "" {
		return nil
	}
	for _, c := range p.candidates(func(_ []string, value any) int {
		if whole, isText := value.(string); isText && whole != text && render.IndexOfWord(whole, text) >= 0 {
			return 1
		}
		return 0
	}) {
		changed := p.fieldWith(c.key, strings.ReplaceAll(c.value.(string), text, probe), steps)
		if isProbe(changed) {
			return []hit{{Key: c.key, Inside: text, Whole: true, Changed: true}}
		}
	}
	return nil
}

// written is the text that a source of the field would have, and the steps to where a change of that shows.
func (p *prober) written() (text string, steps []string) {
	if p.q.OnKey || !p.q.IsScalar {
		return p.q.Key, p.q.Steps[:len(p.q.Steps)-1]
	}
	return p.q.Scalar, p.q.Steps
}

func isProbe(changed *manifest.Node) bool {
	return changed.Scalar("") == probe || changed.Child(probe) != nil
}

// candidates returns the values that fit best, of those whose fit is above zero.
func (p *prober) candidates(fit func(key []string, value any) int) []candidate {
	var all []candidate
	visitValues(nil, p.run.values(), func(key []string, value any) {
		if score := fit(key, value); score > 0 {
			all = append(all, candidate{slices.Clone(key), value, score + 4*p.mentions(key) + 2*p.likeness(key) + p.nearness(key)})
		}
	})
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(b.score-a.score, slices.Compare(a.key, b.key)) })
	return all[:min(len(all), mostProbes)]
}

// mentions counts the steps of a key that the actions name.
func (p *prober) mentions(key []string) (count int) {
	for _, step := range key {
		if namesStep(p.actions, step) {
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

// fieldWith is field with one value replaced.
func (p *prober) fieldWith(key []string, value any, steps []string) *manifest.Node {
	return p.field(replaced(p.run.values(), key, value).(map[string]any), steps)
}

// field renders the template, and returns what the document then has at some steps, or nil.
func (p *prober) field(values map[string]any, steps []string) *manifest.Node {
	if time.Now().After(p.deadline) {
		return nil
	}
	outputs, err := p.run.render(values)
	if err != nil {
		return nil
	}
	text := releaseutil.SplitManifests(outputs[p.template])["manifest-"+strconv.Itoa(p.q.Document.Index)]
	n := manifest.One("", []byte(text+"\n")).Parse(manifest.DefaultLimits).Root
	for _, step := range steps {
		n = n.Child(step)
	}
	return n
}
