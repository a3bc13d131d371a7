package flux

import (
	"cmp"
	"context"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/render"
)

// addValues takes valuesFrom in order, and then values. What has a targetPath wins over those too.
func (c *Cluster) addValues(ctx context.Context, d render.Deployment, release *helm.Release, out *render.Output) {
	inline := d.Spec("values")
	var overInline []helm.Values
	for from := range d.Spec("valuesFrom").Items() {
		e, isUsed := c.entryFor(ctx, d, from, release, out)
		target := from.String("targetPath")
		switch {
		case !isUsed:
		case target != "":
			values := assignment(from, e)
			// Helm's own message would quote a part of the value.
			if _, err := strvals.Parse(values.Assignment); err != nil && e.isKnown {
				at := e.field.Where(ctx).Through(finding.Values, from.At("targetPath").Where(ctx))
				at.Secret = at.Secret || e.isSecret
				out.Fail(at, render.Errorf("the value cannot be set at %s, since Flux reads both as helm --set does", target).
					WithHint("Put a backslash before each comma, or set literal: true beside targetPath."))
			}
			release.Values, release.Variables = append(release.Values, values), release.Variables || values.Unknown
			if sets(inline, target) {
				overInline = append(overInline, values)
			}
		case !e.isKnown:
			release.AddUnknownValues()
		default:
			for _, values := range helm.ValuesIn(ctx, e.field.Embedded(e.text, e.isSecret), out) {
				values.Secret = e.isSecret
				release.Values = append(release.Values, values)
			}
		}
	}
	if inline.Value().Is(manifest.Map) {
		release.Values = append(release.Values, helm.Values{Field: inline})
	}
	release.Values, release.Variables = append(release.Values, overInline...), release.Variables || leavesVariable(d, inline)
	if d.Document.Unknown.ReachesAnyField() {
		release.AddUnknownValues()
	}
}

// entryFor returns what an item of valuesFrom names. An absent object may be made at bootstrap, so its entries are not known.
func (c *Cluster) entryFor(ctx context.Context, d render.Deployment, from render.Field, release *helm.Release, out *render.Output) (e entry, isUsed bool) {
	object, found := c.objects.find(referenceIn(from, d.Namespace()), d.Parent)
	if !found || d.IsUnknown(from) {
		return entry{}, true
	}
	key, entries := cmp.Or(from.String("valuesKey"), helm.ValuesFile), entriesOf(object)
	e, hasKey := entries[key]
	if hasKey || len(entries) == 0 {
		release.Variables = release.Variables || leavesVariable(object, e.field)
		return e, true
	}
	if !from.Is("optional") {
		at := from.At("valuesKey").Where(ctx).Through(finding.OtherObject, object.Where(ctx))
		out.Fail(at, render.Errorf("%s has no key %q", object.Label(), key))
	}
	return e, false
}

// assignment follows ReplacePathValue and ReplacePathLiteralValue.
func assignment(from render.Field, e entry) helm.Values {
	target := from.String("targetPath")
	values := helm.Values{Field: e.field, Assignment: target + "=" + e.text, Secret: e.isSecret}
	isIn := func(quote string) bool { return strings.HasPrefix(e.text, quote) && strings.HasSuffix(e.text, quote) }
	switch {
	case !e.isKnown:
		return helm.Values{Field: from.At("targetPath"), Assignment: helm.AssignText(target, "${value}"), AsString: true, Unknown: true}
	case from.Is("literal"):
		values.Assignment, values.AsString = helm.AssignText(target, e.text), true
	case isIn(`'`) || isIn(`"`):
		values.Assignment, values.AsString = target+"="+strings.Trim(e.text, `'"`), true
	}
	return values
}

// sets reports whether some values would replace what is assigned to a targetPath.
func sets(values render.Field, target string) bool {
	assigned, _ := strvals.Parse(target + "=") // rendering reports a malformed path
	for len(assigned) == 1 && values.Value().Is(manifest.Map) {
		for key, inner := range assigned {
			values = values.Key(key)
			assigned, _ = inner.(map[string]any)
		}
	}
	return values.Exact
}
