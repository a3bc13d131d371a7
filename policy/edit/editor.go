package edit

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

// editor turns a plan into splices of the text, so that all the rest keeps its comments and layout.
type editor struct {
	tree    *manifest.Tree
	text    []byte
	newline string
	splices []Splice
}

func newEditor(t *manifest.Tree) *editor {
	e := &editor{tree: t, text: t.Document.Text, newline: "\n"}
	if end := manifest.LineEnd(e.text, 0); end < len(e.text) {
		e.newline = string(e.text[end:manifest.NextLine(e.text, 0)])
	}
	return e
}

func (e *editor) replace(start, end int, text string) {
	e.splices = append(e.splices, Splice{start, end, text})
}

// entry is a map's key and value, or a list's item with its dash.
type entry struct {
	manifest.Span
	name       string
	key, value *manifest.Node
	removed    bool
}

func (e *editor) entriesOf(n *manifest.Node) []entry {
	var entries []entry
	if n.Kind == manifest.Map {
		for key, value := range manifest.Pairs(n.Children) {
			entries = append(entries, entry{Span: e.spanOf(key, value), name: key.Name(), key: key, value: value})
		}
		return entries
	}
	after := n.Start
	for i, item := range n.Children {
		start := item.Start
		if !n.Flow {
			// Only comments, and the list's own anchor or tag, stand before the dash.
			for start = manifest.SkipBlank(e.text, after); start < item.Start && e.text[start] != '-'; {
				start = manifest.SkipBlank(e.text, manifest.LineEnd(e.text, start))
			}
		}
		entries = append(entries, entry{Span: manifest.Span{Start: start, End: item.End}, name: strconv.Itoa(i), value: item})
		after = item.End
	}
	return entries
}

func (e *editor) spanOf(key, value *manifest.Node) manifest.Span {
	span := manifest.Span{Start: key.Start, End: max(key.End, value.End)}
	// A key may have the mark ?, and then needs no value. The parser puts the missing one where the next entry starts.
	if before := bytes.TrimRight(e.text[:key.Start], " "); bytes.HasSuffix(before, []byte("?")) {
		span.Start = len(before) - 1
	}
	if value.Start == value.End && e.startsLine(value.Start) {
		span.End = key.End
	}
	return span
}

// apply edits a collection that no anchor, alias or merge key ties to another place.
func (e *editor) apply(n *manifest.Node, p *change) {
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
func (e *editor) rewrite(n *manifest.Node, entries []entry, added []*manifest.Node) {
	lastKept := len(entries) - 1
	for lastKept >= 0 && entries[lastKept].removed {
		lastKept--
	}
	switch {
	case n.Flow:
		e.rewriteFlow(n, entries, lastKept, added)
	case lastKept < 0 && len(added) == 0:
		e.replace(entries[0].Start, n.End, e.emptyBlock(n)+e.commentsBelow(entries[0].Start, n))
	case lastKept < 0:
		e.replace(entries[0].Start, n.End, e.blockEntries(added, e.indentOf(entries[0].Start))+e.commentsBelow(entries[0].Start, n))
	default:
		e.removeLines(entries)
		if len(added) > 0 {
			end, indent := manifest.NextLine(e.text, n.End), e.indentOf(entries[0].Start)
			text := indent + e.blockEntries(added, indent) + e.newline
			if !manifest.IsBreak(e.text[end-1]) && !entries[len(entries)-1].removed {
				text = e.newline + text
			}
			e.replace(end, end, text)
		}
	}
}

func (e *editor) emptyBlock(n *manifest.Node) string {
	if n.Kind == manifest.List {
		return " []" // a dash may stand as far left as its key, and a bracket may not
	}
	return "{}"
}

func (e *editor) indentOf(offset int) string {
	return strings.Repeat(" ", offset-manifest.LineStart(e.text, offset))
}

func (e *editor) startsLine(offset int) bool {
	for offset > 0 && (e.text[offset-1] == ' ' || e.text[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || manifest.IsBreak(e.text[offset-1])
}

func (e *editor) removeLines(entries []entry) {
	// followsText is set while nothing is left between here and a block of text.
	followsText := false
	for i, entry := range entries {
		if !entry.removed {
			followsText = e.endsInBlockOfText(entry.value)
			continue
		}
		comments, end := e.commentLines(entry.Start, entry.value), manifest.NextLine(e.text, entry.End)
		switch {
		case e.startsLine(entry.Start):
			if followsText {
				comments, end = e.outdentFirstComment(comments, end, e.indentOf(entry.Start))
				followsText = comments == ""
			}
			e.replace(manifest.LineStart(e.text, entry.Start), end, comments)
		case comments != "":
			e.replace(entry.Start, end, e.newline+comments)
		default:
			// The entry shares its line with a dash. The next one moves up, unless a comment is in the way.
			kept := i + slices.IndexFunc(entries[i:], isKept)
			end = manifest.LineEnd(e.text, entry.End)
			if kept > i && end <= entries[kept].Start && !bytes.Contains(e.text[end:entries[kept].Start], []byte("#")) {
				end = entries[kept].Start
			}
			e.replace(entry.Start, end, "")
		}
	}
}

func isKept(e entry) bool { return !e.removed }

func (e *editor) rewriteFlow(n *manifest.Node, entries []entry, lastKept int, added []*manifest.Node) {
	// Each entry but the last takes the comma after it along.
	withComma := func(end int) int {
		if next := manifest.SkipBlank(e.text, end); next < n.End && e.text[next] == ',' {
			return next + 1
		}
		return end
	}
	for i, entry := range entries {
		if !entry.removed {
			continue
		}
		start, end := entry.Start, withComma(entry.End)
		if i < lastKept {
			end = len(e.text) - len(bytes.TrimLeft(e.text[end:], " \t\r\n"))
		} else if before := bytes.TrimRight(e.text[:start], " \t\r\n"); e.tree.Document.IsJSON() || !e.startsLine(start) || !bytes.Contains(before[manifest.LineStart(before, len(before)):], []byte("#")) {
			start = len(before)
		}
		comments := e.commentLines(entry.Start, entry.value)
		if comments != "" {
			comments = e.newline + comments + e.indentOf(entry.Start)
		}
		e.replace(start, end, comments)
	}
	indent, separator, at := "", "", n.End-1
	if lastKept >= 0 {
		last := entries[lastKept]
		separator, at = ", ", last.End
		if e.startsLine(last.Start) {
			indent = string(e.text[manifest.LineStart(e.text, last.Start):last.Start])
			separator = "," + e.newline + indent
		}
		if comma := withComma(last.End); lastKept < len(entries)-1 && comma > last.End {
			e.replace(comma-1, comma, "")
		}
	}
	for key, value := range manifest.Pairs(added) {
		e.replace(at, at, separator+e.flowEntry(key, value, indent))
		if separator == "" {
			separator = ", "
		}
	}
}
