package edit

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

// unshare writes out the aliases and merge keys through which a change would reach a second place,
// or by which it would lose an anchor that is in use. It does one layer; the caller parses again.
func (e *editor) unshare(p *change) {
	s := sharing{editor: e, anchors: map[*manifest.Node]bool{}, aliases: map[*manifest.Node]bool{}}
	s.follow(e.tree.Root, p)
	if len(s.anchors)+len(s.aliases) > 0 {
		e.tree.Root.Walk(s.expandIn)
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
	anchors, aliases map[*manifest.Node]bool
	merging          []*manifest.Node
}

func (s *sharing) follow(n *manifest.Node, p *change) {
	if n.Kind == manifest.Alias {
		s.aliases[n] = true
		return
	}
	if n.Shared {
		s.anchors[n] = true
	}
	if n.HasMerge() && touchesMerged(n, p) {
		s.merging = append(s.merging, n)
		for key, value := range manifest.Pairs(n.Children) {
			if key.IsMergeKey() || !slices.Contains(n.Entries, key) {
				s.lose(key, value)
			}
		}
		return
	}
	for name, below := range p.below {
		if key, value := n.Entry(name); below.remove {
			s.lose(key, value)
		} else if value != nil {
			s.follow(value, below)
		}
	}
}

func (s *sharing) lose(nodes ...*manifest.Node) {
	for _, n := range nodes {
		if n != nil {
			n.Walk(func(inner *manifest.Node) {
				if inner.Shared {
					s.anchors[inner] = true
				}
			})
		}
	}
}

// touchesMerged reports whether the plan names a key that one of n's merge keys supplies.
func touchesMerged(n *manifest.Node, p *change) bool {
	for key, value := range manifest.Pairs(n.Children) {
		if !key.IsMergeKey() {
			continue
		}
		sources := manifest.MergeSources(value)
		for _, source := range sources {
			for merged := range manifest.Pairs(source.Entries) {
				if p.at(merged.Name()) != nil {
					return true
				}
			}
		}
	}
	return false
}

// expandIn writes out those of a collection's own aliases that are in the way.
func (s *sharing) expandIn(n *manifest.Node) {
	inTheWay := func(alias *manifest.Node) bool {
		return alias.Kind == manifest.Alias && (s.aliases[alias] || s.anchors[alias.Target])
	}
	if !slices.ContainsFunc(n.Children, inTheWay) {
		return
	}
	for _, entry := range s.entriesOf(n) {
		if entry.key != nil && inTheWay(entry.key) {
			s.replace(entry.key.Start, entry.key.End, s.flow(entry.key, ""))
		}
		alias, indent := entry.value, s.indentOf(entry.Start)+"  "
		switch {
		case !inTheWay(alias):
		case n.Flow || !isBlockWorthy(alias.Target):
			s.replace(alias.Start, alias.End, s.flow(alias, ""))
		case entry.key == nil:
			s.replace(alias.Start, alias.End, s.block(alias.Target, s.indentOf(alias.Start)))
		default:
			// A comment after the alias stays on the key's line.
			before := len(strings.TrimRight(string(s.text[entry.Start:alias.Start]), " "))
			end := manifest.LineEnd(s.text, alias.End)
			s.replace(entry.Start+before, alias.End, "")
			s.replace(end, end, s.newline+indent+s.block(alias.Target, indent))
		}
	}
}

// expandMerges puts the entries that each merge key supplies in its place.
func (e *editor) expandMerges(n *manifest.Node) {
	wins := map[*manifest.Node]bool{}
	for key := range manifest.Pairs(n.Entries) {
		wins[key] = true
	}
	entries := e.entriesOf(n)
	for i, entry := range slices.Backward(entries) {
		if !entry.key.IsMergeKey() {
			entries[i].removed = !wins[entry.key]
			continue
		}
		var supplied []*manifest.Node
		sources := manifest.MergeSources(entry.value)
		for _, source := range sources {
			var own []*manifest.Node
			for key, value := range manifest.Pairs(source.Entries) {
				if wins[key] {
					own, wins[key] = append(own, key, value), false
				}
			}
			supplied = append(own, supplied...)
		}
		switch {
		case len(supplied) == 0:
			entries[i].removed = true
		case n.Flow:
			e.replace(entry.Start, entry.End, e.flowEntries(supplied))
		default:
			e.replace(entry.Start, entry.End, e.blockEntries(supplied, e.indentOf(entry.Start)))
		}
	}
	e.rewrite(n, entries, nil)
}
