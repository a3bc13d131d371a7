package manifest

import (
	"iter"
	"slices"
	"strconv"
)

type nodeKind uint8

const (
	nullNode    nodeKind = iota
	literalNode          // a number or a boolean
	stringNode
	mapNode
	listNode
	aliasNode
)

// node is a value as it was written, in YAML or in JSON.
type node struct {
	kind nodeKind
	// plain is a scalar with no quotes, tag or anchor. flow is a collection in brackets.
	plain, flow bool
	// shared is set when an alias names the node.
	shared bool
	// secret is set on scalars that must never be shown.
	secret bool
	// height and size describe the value with its aliases expanded.
	height, size int32
	// The span includes the anchor and the tag.
	span
	// value is a string's text, or a literal as JSON.
	value string
	// children are the items, or keys and values by turns, as written.
	children []*node
	// entries are a map's keys and values once merges and duplicates are settled.
	entries []*node
	target  *node
	// index finds the entries of a large map. It is built on first use.
	index map[string]int
}

// resolved follows an alias.
func (n *node) resolved() *node {
	if n != nil && n.kind == aliasNode {
		return n.target
	}
	return n
}

func (n *node) isCollection() bool { return n.kind == mapNode || n.kind == listNode }
func (n *node) isMergeKey() bool   { return n.plain && n.value == "<<" }

// name is a key as JSON has it.
func (n *node) name() string { return n.resolved().value }

func pairs(nodes []*node) iter.Seq2[*node, *node] {
	return func(yield func(key, value *node) bool) {
		for i := 0; i+1 < len(nodes); i += 2 {
			if !yield(nodes[i], nodes[i+1]) {
				return
			}
		}
	}
}

// entry returns a map's key and value, or a list's item. The value may be an alias.
func (n *node) entry(name string) (key, value *node) {
	if n = n.resolved(); n == nil {
		return nil, nil
	}
	if n.kind == listNode {
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(n.children) {
			return nil, n.children[i]
		}
	}
	const manyEntries = 128
	if len(n.entries) > manyEntries {
		if n.index == nil {
			n.index = map[string]int{}
			for i := 0; i < len(n.entries); i += 2 {
				n.index[n.entries[i].name()] = i
			}
		}
		if i, ok := n.index[name]; ok {
			return n.entries[i], n.entries[i+1]
		}
		return nil, nil
	}
	for key, value := range pairs(n.entries) {
		if key.name() == name {
			return key, value
		}
	}
	return nil, nil
}

// get returns the value at a path, or nil.
func (n *node) get(path ...string) *node {
	for _, name := range path {
		_, n = n.entry(name)
	}
	return n.resolved()
}

// text returns the string at a path, or "".
func (n *node) text(path ...string) string {
	if n = n.get(path...); n != nil && n.kind == stringNode {
		return n.value
	}
	return ""
}

// walk visits n and all that is written inside it, in the text's order. It does not follow aliases.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func (n *node) hasMerge() bool {
	return n.kind == mapNode && slices.ContainsFunc(n.children, (*node).isMergeKey)
}
