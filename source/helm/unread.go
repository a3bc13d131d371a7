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
			u.add(strings.Split(string(from[chain[2]:chain[3]]), ".")[1:])
		}
		rest = rest[at+len("Values"):]
	}
}

// findUses reads every file, since tpl can run any of them. A library's templates work on the values of the chart that calls them.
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
	for _, sub := range c.top.subcharts {
		uses.add([]string{sub.metadata.String("name")})
	}
	for _, dependency := range c.top.dependencies {
		uses.add([]string{cmp.Or(dependency.String("alias"), dependency.String("name"))})
		for condition := range strings.SplitSeq(dependency.String("condition"), ",") {
			uses.add(strings.Split(strings.TrimSpace(condition), "."))
		}
	}
	return uses
}

// unreadValues warns of each key of the release's values that no template can reach.
func (r *rendering) unreadValues(ctx context.Context) []finding.Finding {
	// A dependency that is not at hand may be a library that reads any key.
	if len(r.release.Values) == 0 || len(r.top.absent) > 0 {
		return nil
	}
	// The values may hold templates of their own.
	extra := &valueUses{}
	for _, values := range r.release.Values {
		extra.addText(values.content().JSON())
	}
	var found []finding.Finding
	for _, values := range r.release.Values {
		if values.Assignment == "" && !values.Secret {
			found = append(found, r.unreadBelow(ctx, values.Field, nil, []*valueUses{r.uses(), extra})...)
		}
	}
	return found
}

func (r *rendering) unreadBelow(ctx context.Context, field render.Field, steps []string, uses []*valueUses) []finding.Finding {
	if !field.Node.Is(manifest.Map) || slices.ContainsFunc(uses, func(u *valueUses) bool { return u.whole }) {
		return nil
	}
	var found []finding.Finding
	for entry := range field.Items() {
		key := append(slices.Clip(steps), entry.Name())
		var below []*valueUses
		for _, u := range uses {
			if inner := u.below[entry.Name()]; inner != nil {
				below = append(below, inner)
			}
		}
		if len(below) > 0 {
			found = append(found, r.unreadBelow(ctx, entry, key, below)...)
			continue
		}
		// A key that the chart's own defaults have is the chart's affair. An anchor is read by YAML.
		if _, isDefault := r.top.defaultOf(key); isDefault || holdsAnchor(entry.Node) {
			continue
		}
		f := finding.UnreadValue.New(pathOf(key), "the chart never reads this key").WithHelp()
		f.Hint = cmp.Or(suggest.DidYouMean(entry.Name(), slices.Sorted(maps.Keys(uses[0].below))), f.Hint)
		trail := entry.OnItsKey().Where(ctx)
		// The line may hold a password under a misspelt key.
		trail.Secret = trail.Secret || entry.Node.Is(manifest.String)
		found = append(found, trail.Give(f))
	}
	return found
}

func holdsAnchor(n *manifest.Node) (holds bool) {
	n.Walk(func(inner *manifest.Node) { holds = holds || inner.Shared })
	return holds
}
