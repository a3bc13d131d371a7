package manifest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// editor turns a plan into splices of the text, so that all the rest keeps its comments and layout.
type editor struct {
	tree    *Tree
	text    []byte
	newline string
	splices []Splice
}

func newEditor(t *Tree) *editor {
	e := &editor{tree: t, text: t.document.Text, newline: "\n"}
	if end := lineEnd(e.text, 0); end < len(e.text) {
		e.newline = string(e.text[end:nextLine(e.text, 0)])
	}
	return e
}

func (e *editor) replace(start, end int, text string) {
	e.splices = append(e.splices, Splice{start, end, text})
}

// entry is a map's key and value, or a list's item with its dash.
type entry struct {
	span
	name       string
	key, value *node
	removed    bool
}

func (e *editor) entriesOf(n *node) []entry {
	var entries []entry
	if n.kind == mapNode {
		for key, value := range pairs(n.children) {
			entries = append(entries, entry{span: span{key.start, max(key.end, value.end)}, name: key.name(), key: key, value: value})
		}
		return entries
	}
	after := n.start
	for i, item := range n.children {
		start := item.start
		if !n.flow {
			// Only comments, and the list's own anchor or tag, stand before the dash.
			for start = skipBlank(e.text, after); start < item.start && e.text[start] != '-'; {
				start = skipBlank(e.text, lineEnd(e.text, start))
			}
		}
		entries = append(entries, entry{span: span{start, item.end}, name: strconv.Itoa(i), value: item})
		after = item.end
	}
	return entries
}

// apply edits a collection that no anchor, alias or merge key ties to another place.
func (e *editor) apply(n *node, p *plan) {
	entries := e.entriesOf(n)
	for i := range entries {
		if below := p.at(entries[i].name); below.removes() {
			entries[i].removed = true
		} else if below != nil {
			e.apply(entries[i].value, below)
		}
	}
	e.rewrite(n, entries, p.add)
}

// rewrite takes out the removed entries, and puts the added ones last.
func (e *editor) rewrite(n *node, entries []entry, added []*node) {
	lastKept := len(entries) - 1
	for lastKept >= 0 && entries[lastKept].removed {
		lastKept--
	}
	switch {
	case n.flow:
		e.rewriteFlow(n, entries, lastKept, added)
	case lastKept < 0 && len(added) == 0:
		e.replace(entries[0].start, n.end, e.emptyBlock(n))
	case lastKept < 0:
		e.replace(entries[0].start, n.end, e.blockEntries(added, e.indentOf(entries[0].start)))
	default:
		e.removeLines(entries)
		if len(added) > 0 {
			end, indent := nextLine(e.text, n.end), e.indentOf(entries[0].start)
			text := indent + e.blockEntries(added, indent) + e.newline
			if !isBreak(e.text[end-1]) && !entries[len(entries)-1].removed {
				text = e.newline + text
			}
			e.replace(end, end, text)
		}
	}
}

func (e *editor) emptyBlock(n *node) string {
	if n.kind == listNode {
		return " []" // a dash may stand as far left as its key, and a bracket may not
	}
	return "{}"
}

func (e *editor) indentOf(offset int) string {
	return strings.Repeat(" ", offset-lineStart(e.text, offset))
}

func (e *editor) startsLine(offset int) bool {
	for offset > 0 && (e.text[offset-1] == ' ' || e.text[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || isBreak(e.text[offset-1])
}

func (e *editor) removeLines(entries []entry) {
	for i, entry := range entries {
		switch {
		case !entry.removed:
		case e.startsLine(entry.start):
			e.replace(lineStart(e.text, entry.start), nextLine(e.text, entry.end), "")
		default:
			// The entry shares its line with a dash. The next one moves up, unless a comment is in the way.
			kept := i + slices.IndexFunc(entries[i:], isKept)
			end := lineEnd(e.text, entry.end)
			if kept > i && !bytes.Contains(e.text[end:entries[kept].start], []byte("#")) {
				end = entries[kept].start
			}
			e.replace(entry.start, end, "")
		}
	}
}

func isKept(e entry) bool { return !e.removed }

func (e *editor) rewriteFlow(n *node, entries []entry, lastKept int, added []*node) {
	// Each entry but the last takes the comma after it along.
	withComma := func(end int) int {
		if next := skipBlank(e.text, end); next < n.end && e.text[next] == ',' {
			return next + 1
		}
		return end
	}
	for i, entry := range entries {
		if !entry.removed {
			continue
		}
		start, end := entry.start, withComma(entry.end)
		if i < lastKept {
			end = len(e.text) - len(bytes.TrimLeft(e.text[end:], " \t\r\n"))
		} else if before := bytes.TrimRight(e.text[:start], " \t\r\n"); e.tree.document.json || !e.startsLine(start) || !bytes.Contains(before[lineStart(before, len(before)):], []byte("#")) {
			start = len(before)
		}
		e.replace(start, end, "")
	}
	indent, separator, at := "", "", n.end-1
	if lastKept >= 0 {
		last := entries[lastKept]
		separator, at = ", ", last.end
		if e.startsLine(last.start) {
			indent = string(e.text[lineStart(e.text, last.start):last.start])
			separator = "," + e.newline + indent
		}
		if comma := withComma(last.end); lastKept < len(entries)-1 && comma > last.end {
			e.replace(comma-1, comma, "")
		}
	}
	for key, value := range pairs(added) {
		e.replace(at, at, separator+e.flowEntry(key, value, indent))
		if separator == "" {
			separator = ", "
		}
	}
}
