package apply

import (
	"slices"

	"github.com/kubevet/kubevet/policy/manifest"
)

// mergedOtherwise are the fields in which kubectl's patch drops what the server has filled in, or tells items apart by fewer keys.
var mergedOtherwise = []string{"strategy", "volumes", "resourceClaims", "ports", "topologySpreadConstraints"}

// onlyEditsValues reports whether a change adds and removes nothing, as a new image does. Every way to
// apply then gives the same object, and server-side apply, which takes twice the time of all else, need not be tried.
func onlyEditsValues(before, now *manifest.Node) bool {
	if before == nil || now == nil || before.Kind != now.Kind || before.Len() != now.Len() {
		return false
	}
	for name, value := range now.All() {
		old := before.Child(name)
		if old != nil && slices.Contains(mergedOtherwise, name) && !slices.Equal(old.JSON(), value.JSON()) || !onlyEditsValues(old, value) {
			return false
		}
	}
	return true
}
