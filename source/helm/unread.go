package helm

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// valueUses is a tree of the keys that a chart's text names after .Values.
type valueUses struct {
	// whole is set where a use ends. The template may then do anything with what lies below.
	whole bool
	below map[string]*valueUses
}

var valuesChain = lazy.Regexp(`(?:\.Values|"Values")((?:\.\w+)*)`)

// methodsOfValues can reach any key.
var methodsOfValues = []string{"AsMap", "PathValue", "Table", "YAML"}

func (u *valueUses) add(steps []string) {
	for _, step := range steps {
		if u.below == nil {
			u.below = map[string]*valueUses{}
		}
		if u.below[step] == nil {
			u.below[step] = &valueUses{}
		}
		u = u.below[step]
	}
	u.whole = true
}

func (u *valueUses) addText(text []byte) {
	for rest := text; ; {
		at := bytes.Index(rest, []byte("Values"))
		if at < 0 {
			return
		}
		from := rest[max(at-1, 0):]
		if chain := valuesChain().FindSubmatchIndex(from[:min(len(from), 512)]); chain != nil && chain[0] == 0 {
			steps := strings.Split(string(from[chain[2]:chain[3]]), ".")[1:]
			if len(steps) > 0 && slices.Contains(methodsOfValues, steps[0]) {
				steps = nil
			}
			u.add(steps)
		}
		rest = rest[at+len("Values"):]
	}
}

// findUses reads every file, since tpl can run any of them. One tree serves all of its
// subcharts, since a helper works on the values of whichever chart calls it.
func (c *Chart) findUses() *valueUses {
	uses := &valueUses{}
	for _, file := range c.files {
		if !strings.HasSuffix(file.name, ".md") {
			uses.addText(file.Data)
		}
	}
	for _, key := range []string{"global", "tags"} {
		uses.add([]string{key})
	}
	for p := range c.top.all {
		for _, dependency := range p.dependencies {
			for condition := range strings.SplitSeq(dependency.String("condition"), ",") {
				uses.add(strings.Split(strings.TrimSpace(condition), "."))
			}
		}
	}
	return uses
}

// unreadValues warns of each key of the release's values that no template can reach.
func (r *rendering) unreadValues(ctx context.Context) []finding.Finding {
	if len(r.release.Values) == 0 {
		return nil
	}
	// A dependency that is not at hand may be a library that reads any key.
	for p := range r.top.all {
		if len(p.absent) > 0 {
			return nil
		}
	}
	// The values may hold templates of their own.
	extra := &valueUses{}
	for _, values := range r.release.Values {
		extra.addText(values.content().JSON())
	}
	search := unreadSearch{rendering: r, ctx: ctx, tops: []*valueUses{r.uses(), extra}}
	for _, values := range r.release.Values {
		if values.Assignment == "" && !values.Secret {
			search.below(values.Field, nil, r.top, search.tops)
		}
	}
	return search.found
}

type unreadSearch struct {
	*rendering
	ctx context.Context
	// tops are the uses of a chart's or a subchart's top keys.
	tops  []*valueUses
	found []finding.Finding
}

// below goes through a map's keys. chart is set when the map is all of that chart's values.
func (s *unreadSearch) below(field render.Field, steps []string, chart *part, uses []*valueUses) {
	if !field.Node.Is(manifest.Map) || slices.ContainsFunc(uses, func(u *valueUses) bool { return u.whole }) {
		return
	}
	for entry := range field.Items() {
		key := append(slices.Clip(steps), entry.Name())
		var inner []*valueUses
		for _, u := range uses {
			if used := u.below[entry.Name()]; used != nil {
				inner = append(inner, used)
			}
		}
		isDefault := len(s.top.defaultsOf(key)) > 0
		switch {
		case chart != nil && chart.underKey(entry.Name()) != nil:
			s.below(entry, key, chart.underKey(entry.Name()), append(inner, s.tops...))
		case len(inner) > 0:
			s.below(entry, key, nil, inner)
		case isDefault, holdsAnchor(entry.Node):
			// A key that the chart's own defaults have is the chart's affair. An anchor is read by YAML.
		default:
			s.warn(entry, key, chart, uses)
		}
	}
}

func (s *unreadSearch) warn(entry render.Field, key []string, chart *part, uses []*valueUses) {
	var known []string
	for _, u := range uses {
		known = append(known, slices.Sorted(maps.Keys(u.below))...)
	}
	if chart != nil {
		for _, dependency := range chart.dependencies {
			known = append(known, keyOf(dependency))
		}
	}
	f := finding.UnreadValue.New(pathOf(key), "the chart never reads this key").WithHelp()
	f.Hint = cmp.Or(suggest.DidYouMean(entry.Name(), known), f.Hint)
	trail := entry.OnItsKey().Where(s.ctx)
	// The line may hold a password under a misspelt key.
	isSwitch := entry.Node.Value == "true" || entry.Node.Value == "false"
	trail.SharesLine = sharesLine(entry.Spot) || entry.Node.Flow && entry.Node.Len() > 0 || entry.Node.IsScalar() && !isSwitch
	s.found = append(s.found, trail.Give(f))
}

func holdsAnchor(n *manifest.Node) (holds bool) {
	n.Walk(func(inner *manifest.Node) { holds = holds || inner.Shared })
	return holds
}
