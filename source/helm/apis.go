package helm

import (
	"bytes"
	"slices"
	"strings"
)

// A release is rendered with the built-in APIs first, and again only if it would notice a CRD at hand.

// asksFor returns whether the release may ask for an API group, or nil if no CRD could change what it renders.
func (r *rendering) asksFor(first result) func(group string) bool {
	if len(first.UnservedAPIs) == 0 && !r.listsAPIs() {
		return nil
	}
	return func(group string) bool {
		wasAsked := slices.ContainsFunc(first.UnservedAPIs, func(api string) bool { return groupOf(api) == group })
		// One answer may lead to another question.
		return wasAsked || r.Mentions(group) || r.valuesMention(group)
	}
}

// visibleAPIs returns the custom APIs to render again with, or none.
func (r *rendering) visibleAPIs(first result, asksFor func(group string) bool) (apis []string) {
	custom := r.release.Target.Custom
	if !r.listsAPIs() && !slices.ContainsFunc(first.UnservedAPIs, func(api string) bool { return slices.Contains(custom, api) }) {
		return nil
	}
	asked := map[string]bool{}
	for _, api := range custom {
		group := groupOf(api)
		if _, known := asked[group]; !known {
			asked[group] = asksFor(group)
		}
		if asked[group] {
			apis = append(apis, api)
		}
	}
	return apis
}

func groupOf(api string) string {
	group, _, _ := strings.Cut(api, "/")
	return group
}

// findListing reports whether a template uses the APIs as a list, which no rendering can note.
func (c *Chart) findListing() bool {
	return slices.ContainsFunc(c.files, func(f chartFile) bool {
		return f.isTemplate() && bytes.Count(f.Data, []byte(".APIVersions")) > bytes.Count(f.Data, []byte(".APIVersions.Has"))
	})
}

func (r *rendering) valuesMention(text string) bool {
	inDefaults := func(f chartFile) bool {
		return f.name == f.part.prefix+ValuesFile && bytes.Contains(f.Data, []byte(text))
	}
	inSource := func(v wireValues) bool {
		return bytes.Contains(v.JSON, []byte(text)) || strings.Contains(v.Assignment, text)
	}
	return slices.ContainsFunc(r.files, inDefaults) || slices.ContainsFunc(r.request.Values, inSource)
}
