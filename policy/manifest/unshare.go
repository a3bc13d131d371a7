package manifest

import (
	"slices"
	"strings"
)

// unshare writes out the aliases and merge keys through which a change would reach a second place,
// or by which it would lose an anchor that is in use. It does one layer; the caller parses again.
func (e *editor) unshare(p *plan) {
	s := sharing{editor: e, anchors: map[*node]bool{}, aliases: map[*node]bool{}}
	s.follow(e.tree.root, p)
	if len(s.anchors)+len(s.aliases) > 0 {
		e.tree.root.walk(s.expandIn)
	}
	// Aliases go first, since a merge key that is written out may hold their anchor.
	if len(e.splices) == 0 {
		for _, n := range s.merging {
			e.expandMerges(n)
		}
	}
}

type sharing struct {
	*editor
	anchors, aliases map[*node]bool
	merging          []*node
}

func (s *sharing) follow(n *node, p *plan) {
	if n.kind == aliasNode {
		s.aliases[n] = true
		return
	}
	if n.shared {
		s.anchors[n] = true
	}
	if n.hasMerge() && touchesMerged(n, p) {
		s.merging = append(s.merging, n)
		for key, value := range pairs(n.children) {
			if key.isMergeKey() || !slices.Contains(n.entries, key) {
				s.lose(key, value)
			}
		}
		return
	}
	for name, below := range p.below {
		if key, value := n.entry(name); below.remove {
			s.lose(key, value)
		} else if value != nil {
			s.follow(value, below)
		}
	}
}

func (s *sharing) lose(nodes ...*node) {
	for _, n := range nodes {
		if n != nil {
			n.walk(func(inner *node) {
				if inner.shared {
					s.anchors[inner] = true
				}
			})
		}
	}
}

// touchesMerged reports whether the plan names a key that one of n's merge keys supplies.
func touchesMerged(n *node, p *plan) bool {
	for key, value := range pairs(n.children) {
		if !key.isMergeKey() {
			continue
		}
		sources, _ := mergeSources(value)
		for _, source := range sources {
			for merged := range pairs(source.entries) {
				if p.at(merged.name()) != nil {
					return true
				}
			}
		}
	}
	return false
}

// expandIn writes out those of a collection's own aliases that are in the way.
func (s *sharing) expandIn(n *node) {
	inTheWay := func(alias *node) bool {
		return alias.kind == aliasNode && (s.aliases[alias] || s.anchors[alias.target])
	}
	if !slices.ContainsFunc(n.children, inTheWay) {
		return
	}
	for _, entry := range s.entriesOf(n) {
		if entry.key != nil && inTheWay(entry.key) {
			s.replace(entry.key.start, entry.key.end, s.flow(entry.key, ""))
		}
		alias, indent := entry.value, s.indentOf(entry.start)+"  "
		switch {
		case !inTheWay(alias):
		case n.flow || !isBlockWorthy(alias.target):
			s.replace(alias.start, alias.end, s.flow(alias, ""))
		case entry.key == nil:
			s.replace(alias.start, alias.end, s.block(alias.target, s.indentOf(alias.start)))
		default:
			// A comment after the alias stays on the key's line.
			before := len(strings.TrimRight(string(s.text[entry.start:alias.start]), " "))
			end := lineEnd(s.text, alias.end)
			s.replace(entry.start+before, alias.end, "")
			s.replace(end, end, s.newline+indent+s.block(alias.target, indent))
		}
	}
}

// expandMerges puts the entries that each merge key supplies in its place.
func (e *editor) expandMerges(n *node) {
	wins := map[*node]bool{}
	for key := range pairs(n.entries) {
		wins[key] = true
	}
	entries := e.entriesOf(n)
	for i, entry := range slices.Backward(entries) {
		if !entry.key.isMergeKey() {
			entries[i].removed = !wins[entry.key]
			continue
		}
		var supplied []*node
		sources, _ := mergeSources(entry.value)
		for _, source := range sources {
			var own []*node
			for key, value := range pairs(source.entries) {
				if wins[key] {
					own, wins[key] = append(own, key, value), false
				}
			}
			supplied = append(own, supplied...)
		}
		switch {
		case len(supplied) == 0:
			entries[i].removed = true
		case n.flow:
			e.replace(entry.start, entry.end, e.flowEntries(supplied))
		default:
			e.replace(entry.start, entry.end, e.blockEntries(supplied, e.indentOf(entry.start)))
		}
	}
	e.rewrite(n, entries, nil)
}
