package manifest

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

var (
	// headKeys stand at the top of any object.
	headKeys = []string{"apiVersion", "kind", "metadata", "spec"}
	// bodyKeys take the place of spec in some built-in kinds.
	bodyKeys = []string{"data", "stringData", "binaryData", "rules", "subjects", "roleRef", "webhooks", "subsets", "provisioner"}
)

// looksLikeManifest is the one guess at whether some keys were meant as a Kubernetes object. It
// wants two marks of one, since Chart.yaml has apiVersion, and values often have kind or data.
func looksLikeManifest(keys iter.Seq[string]) bool {
	var seen []string
	for key := range keys {
		sameWord := func(mark string) bool { return len(mark) == len(key) && strings.EqualFold(mark, key) }
		if i := slices.IndexFunc(headKeys, sameWord); i >= 0 && !slices.Contains(seen, headKeys[i]) {
			seen = append(seen, headKeys[i])
		} else if slices.Contains(bodyKeys, key) && !slices.Contains(seen, "spec") {
			seen = append(seen, "spec")
		}
		if len(seen) == 2 {
			return true
		}
	}
	return false
}

func (n *Node) looksLikeManifest() bool {
	return looksLikeManifest(func(yield func(string) bool) {
		for key := range Pairs(n.Resolved().Entries) {
			if !yield(key.Name()) {
				return
			}
		}
	})
}

// isForeignResource holds for the resources of other tools, which put their type and id under metadata.
func (n *Node) isForeignResource() bool {
	metadata := n.Child("metadata")
	return n.KeyInAnyCase("apiVersion") == "" && n.KeyInAnyCase("kind") == "" && metadata.Has("type") && !metadata.Has("name")
}

// MayHoldObjects makes the same guess without parsing, so it counts the keys at any depth.
// It spares files that need not even be YAML, such as JSON with comments.
func MayHoldObjects(text []byte) bool {
	// UTF-16 with no byte order mark hides every key.
	return looksLikeManifest(wordsBeforeColons(text)) || bytes.IndexByte(text, 0) >= 0
}

// opensManifest makes the same guess at one document without parsing, and counts only the keys at its top.
func opensManifest(text []byte) bool {
	first := SkipBlank(text, 0)
	if bytes.HasPrefix(text[first:], []byte("{")) {
		// Without lines to go by, only the first key is known to be at the top.
		for word := range wordsBeforeColons(text[first:]) {
			return slices.Contains(headKeys, word) && MayHoldObjects(text)
		}
	}
	margin := text[LineStart(text, first):first]
	return looksLikeManifest(func(yield func(string) bool) {
		for _, line := range lines(text) {
			rest, isAtMargin := bytes.CutPrefix(line, margin)
			if key, _, hasColon := bytes.Cut(rest, []byte(":")); isAtMargin && hasColon && len(key) <= longestKey && !yield(string(key)) {
				return
			}
		}
	})
}

const longestKey = len("provisioner")

func wordsBeforeColons(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for before := range bytes.SplitSeq(text, []byte(":")) {
			before = bytes.TrimRight(before, `"' `)
			start := len(before)
			for start > 0 && isLetter(before[start-1]) {
				start--
			}
			if word := before[start:]; len(word) <= longestKey && !yield(string(word)) {
				return
			}
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// KeyInAnyCase returns the key that is name in some letter case, or "".
func (n *Node) KeyInAnyCase(name string) string {
	for key := range Pairs(n.Resolved().Entries) {
		if strings.EqualFold(key.Name(), name) {
			return key.Name()
		}
	}
	return ""
}

// IsSecret reports whether the node is a Secret, also one whose kind is misspelt or left out, or
// that runs into the next object for want of a separator.
func (n *Node) IsSecret() bool {
	if !n.Is(Map) {
		return false
	}
	var namesSecret, namesOther, namesConfigMap bool
	for _, entries := range [][]*Node{n.Children, n.Entries} {
		for key, value := range Pairs(entries) {
			if key.Name() != "kind" {
				continue
			}
			kind := value.Text("")
			namesSecret = namesSecret || strings.EqualFold(kind, "Secret")
			namesConfigMap = namesConfigMap || kind == "ConfigMap"
			namesOther = namesOther || kind != "ConfigMap"
		}
	}
	// {kind: Secret, name: x} only refers to one.
	isReference := n.KeyInAnyCase("metadata") == "" && n.Child("name") != nil
	onlyConfigMap := namesConfigMap && !namesOther
	return namesSecret && !isReference || n.KeyInAnyCase("stringData") != "" || n.KeyInAnyCase("data") != "" && !onlyConfigMap
}
