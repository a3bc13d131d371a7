package conformance

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// compareDropped holds the feature-gate warnings against the object that the server would store.
func (t *trial) compareDropped(report func(aspect, detail string)) {
	if !t.server.ok() || t.update || !builtInTypes.Recognizes(t.gvk()) || t.text("kind") == "Binding" {
		return
	}
	stored := parse(t.server.body)
	_, lines := t.encode()
	var warned []string
	for _, f := range t.result.Warnings {
		if f.Rule == "feature-gate" {
			field := looseKey(f.Field) + "."
			// A dropped image takes its whole volume along, and the later ones move up.
			if strings.Contains(field, "volumes.") && strings.HasSuffix(field, ".image.") {
				return
			}
			if warned = append(warned, field); stored.at(lines[f.Line]...) != nil {
				report(falseDrop, describe(f))
			}
		}
	}
	for _, at := range lines[2:] {
		key := looseKey(at.String()) + "."
		if isSet(t.at(at...)) && stored.at(at...) == nil && !rewritten.MatchString(key) &&
			!slices.ContainsFunc(warned, func(field string) bool { return strings.HasPrefix(key, field) }) {
			report(silentDrop, at.String())
			warned = append(warned, key)
		}
	}
}

// isSet holds for the scalars that no encoder leaves out.
func isSet(value any) bool {
	switch value.(type) {
	case string, bool, number:
		return !reflect.ValueOf(value).IsZero() && value != number("0") && value != number("-0")
	}
	return false
}

// rewritten matches what a create clears or merges whatever the gates.
var rewritten = regexp.MustCompile(`^(metadata|status|stringData|secrets|spec\.(configSource|podCIDRs|dataSource(Ref)?|extra|groups|uid|` +
	`sessionAffinityConfig|internalTrafficPolicy|tolerations))\.|deprecatedTopology|openAPIV3Schema`)
