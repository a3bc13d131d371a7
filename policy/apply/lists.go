package apply

import (
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

//go:generate go run ./gen

// listKey is a field that tells a list's items apart, with its default. A set of scalars has no keys.
type listKey struct{ name, fallback string }

// MayRepeat reports whether a list that server-side apply merges by key could have a null item, an
// item with no key, or two with the same. It also holds for a list of bytes.
// It goes by the lists' names, so it may say so of a sound object.
func MayRepeat(n *manifest.Node) bool {
	n = n.Resolved()
	if n.Kind == manifest.List {
		for _, item := range n.Children {
			if MayRepeat(item) {
				return true
			}
		}
	}
	for key, value := range manifest.Pairs(n.Entries) {
		value = value.Resolved()
		if value.Kind == manifest.List && hasBadItem(value, mergedLists[key.Name()]) || value.IsCollection() && (listsBytes(key.Name(), value) || MayRepeat(value)) {
			return true
		}
	}
	return false
}

// listsBytes reports whether a list stands where base64 belongs. A create reads it as bytes, and server-side apply refuses it.
func listsBytes(name string, value *manifest.Node) bool {
	if name == "data" || name == "binaryData" {
		for _, entry := range manifest.Pairs(value.Entries) {
			if entry.Resolved().Kind == manifest.List {
				return true
			}
		}
	}
	return value.Kind == manifest.List && (name == "caBundle" || name == "request")
}

// hasBadItem takes each way in which some kind merges a list of this name.
func hasBadItem(list *manifest.Node, ways [][]listKey) bool {
	if len(ways) == 0 {
		return false
	}
	type identity struct {
		way  int
		keys string
	}
	seen := make(map[identity]bool, len(list.Children))
	for _, item := range list.Children {
		identified := false
		for way, keys := range ways {
			id, ok := identify(item.Resolved(), keys)
			if ok && seen[identity{way, id}] {
				return true
			}
			seen[identity{way, id}], identified = ok, identified || ok
		}
		// A list of scalars under the name of a list of maps is some other field, and is not merged.
		if !identified && !item.Resolved().IsScalar() {
			return true
		}
	}
	return false
}

func identify(item *manifest.Node, keys []listKey) (id string, ok bool) {
	if len(keys) == 0 || item.Kind != manifest.Map {
		return item.Value, len(keys) == 0 && item.IsScalar()
	}
	for _, key := range keys {
		value := item.Child(key.name)
		if value == nil && key.fallback == "" {
			return "", false
		}
		if value == nil {
			id += key.fallback + "\x00"
		} else {
			id += value.Value + "\x00"
		}
	}
	return id, true
}

// mostMergedItems bounds an update, because a strategic merge compares each item of a list with each.
const mostMergedItems = 1000

func longMergedList(m Manifest) []finding.Finding {
	const leastBytesPerItem = 4
	if m.Kind.Custom != nil {
		return nil
	}
	for _, version := range [][]byte{m.JSON, m.Existing.applied} {
		if len(version) < mostMergedItems*leastBytesPerItem {
			continue
		}
		if path, found := findLongList("", parse(version)); found {
			return []finding.Finding{finding.Limit.New(path, "an update of a list with more than %d items cannot be checked", mostMergedItems).
				WithHint("Check the object without its previous version.")}
		}
	}
	return nil
}

func findLongList(path finding.Path, n *manifest.Node) (finding.Path, bool) {
	for name, value := range n.All() {
		if value.Is(manifest.List) && value.Len() > mostMergedItems && mergedLists[name] != nil {
			return path.Step(name), true
		}
		if !value.IsCollection() {
			continue
		}
		if inner, found := findLongList(path.Step(name), value); found {
			return inner, true
		}
	}
	return "", false
}
