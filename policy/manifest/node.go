package manifest

import (
	"iter"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/policy/finding"
)

// Span is a stretch of a document, in bytes.
type Span = finding.Span

// NodeKind is the type of a value.
type NodeKind uint8

// The kinds of node.
const (
	Null    NodeKind = iota
	Literal          // a number or a boolean
	String
	Map
	List
	Alias
)

// Node is a value as it was written, in YAML or in JSON. The methods that read it accept a nil node.
type Node struct {
	Kind NodeKind
	// Plain is a scalar with no quotes, tag or anchor. Flow is a collection in brackets.
	Plain, Flow bool
	// Shared is set when an alias names the node.
	Shared bool
	// merges is set on the key <<, unless it is quoted.
	merges bool
	// height and size describe the value with its aliases expanded.
	height, size int32
	// The span includes the anchor and the tag.
	Span
	// Value is a string's text, or a literal as JSON.
	Value string
	// Children are the items, or keys and values by turns, as written.
	Children []*Node
	// Entries are a map's keys and values once merges and duplicates are settled.
	Entries []*Node
	// Target is the node that an alias names.
	Target *Node
	// index finds the entries of a large map.
	index map[string]int
}

// Resolved follows an alias.
func (n *Node) Resolved() *Node {
	if n != nil && n.Kind == Alias {
		return n.Target
	}
	return n
}

// Is reports whether the node exists and is of the kind.
func (n *Node) Is(kind NodeKind) bool { return n != nil && n.Kind == kind }

// IsCollection reports whether the node is a map or a list.
func (n *Node) IsCollection() bool { return n.Is(Map) || n.Is(List) }

// IsScalar reports whether the node is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Literal) }

// IsMergeKey reports whether the node is the key <<.
func (n *Node) IsMergeKey() bool { return n.merges }

// HasMerge reports whether the node is a map with a merge key.
func (n *Node) HasMerge() bool {
	return n.Kind == Map && slices.ContainsFunc(n.Children, (*Node).IsMergeKey)
}

// Name is a key as JSON has it.
func (n *Node) Name() string { return n.Resolved().Value }

// Pairs yields keys and values that stand by turns.
func Pairs(nodes []*Node) iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		for i := 0; i+1 < len(nodes); i += 2 {
			if !yield(nodes[i], nodes[i+1]) {
				return
			}
		}
	}
}

// All yields a map's values by their keys, or a list's items by their indexes, with aliases followed.
func (n *Node) All() iter.Seq2[string, *Node] {
	return func(yield func(name string, value *Node) bool) {
		switch {
		case n.Is(Map):
			for key, value := range Pairs(n.Entries) {
				if !yield(key.Name(), value.Resolved()) {
					return
				}
			}
		case n.Is(List):
			for i, item := range n.Children {
				if !yield(strconv.Itoa(i), item.Resolved()) {
					return
				}
			}
		}
	}
}

// Len counts a map's entries or a list's items.
func (n *Node) Len() int {
	switch {
	case n.Is(Map):
		return len(n.Entries) / 2
	case n.Is(List):
		return len(n.Children)
	}
	return 0
}

// Entry returns a map's key and value, or a list's item. The value may be an alias.
func (n *Node) Entry(name string) (key, value *Node) {
	n = n.Resolved()
	switch {
	case n.Is(List):
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(n.Children) {
			return nil, n.Children[i]
		}
	case !n.Is(Map):
	case n.index != nil:
		if i, ok := n.index[name]; ok {
			return n.Entries[i], n.Entries[i+1]
		}
	default:
		for key, value := range Pairs(n.Entries) {
			if key.Name() == name {
				return key, value
			}
		}
	}
	return nil, nil
}

// Child returns a map's value or a list's item, or nil.
func (n *Node) Child(name string) *Node {
	_, value := n.Entry(name)
	return value.Resolved()
}

// At returns the value at a path, or nil.
func (n *Node) At(path finding.Path) *Node {
	if path == "" || n == nil {
		return n.Resolved()
	}
	for name, rest := range path.FirstSteps() {
		if found := n.Child(name).At(rest); found != nil {
			return found
		}
	}
	return nil
}

// Has reports whether the path is written, even as null.
func (n *Node) Has(path finding.Path) bool { return n.At(path) != nil }

// Text returns the string at a path, or "".
func (n *Node) Text(path finding.Path) string {
	if n = n.At(path); n.Is(String) {
		return n.Value
	}
	return ""
}

// Scalar returns the string, number or boolean at a path as text, or "".
func (n *Node) Scalar(path finding.Path) string {
	if n = n.At(path); n.IsScalar() {
		return n.Value
	}
	return ""
}

// Walk visits n and all that is written inside it, in the text's order. It does not follow aliases.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}
