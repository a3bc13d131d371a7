package edit

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/manifest"
)

var (
	plainWord  = lazy.Regexp(`^[A-Za-z][\w./-]*$`)
	yaml11Word = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

func isBlockWorthy(n *manifest.Node) bool {
	return len(n.Entries) > 0 || n.Kind == manifest.List && len(n.Children) > 0
}

// block writes a collection that starts at the cursor, with indent before each later line.
func (e *editor) block(n *manifest.Node, indent string) string {
	if n = n.Resolved(); !isBlockWorthy(n) {
		return e.flow(n, "")
	}
	if n.Kind == manifest.Map {
		return e.blockEntries(n.Entries, indent)
	}
	items := make([]string, len(n.Children))
	for i, item := range n.Children {
		items[i] = "- " + e.block(item, indent+"  ")
	}
	return strings.Join(items, e.newline+indent)
}

func (e *editor) blockEntries(entries []*manifest.Node, indent string) string {
	var written []string
	for key, value := range manifest.Pairs(entries) {
		gap := " "
		if isBlockWorthy(value.Resolved()) {
			gap = e.newline + indent + "  "
		}
		written = append(written, e.flow(key, "")+":"+gap+e.block(value, indent+"  "))
	}
	return strings.Join(written, e.newline+indent)
}

// flow writes a value on one line. In a JSON file whose lines are indented, it spreads over several.
func (e *editor) flow(n *manifest.Node, indent string) string {
	n = n.Resolved()
	if e.tree.Document.IsJSON() {
		compact := n.JSON()
		var spread bytes.Buffer
		if indent == "" || json.Indent(&spread, compact, indent, e.jsonIndent()) != nil {
			return string(compact)
		}
		return strings.ReplaceAll(spread.String(), "\n", e.newline)
	}
	switch {
	case n.Kind == manifest.Map:
		return "{" + e.flowEntries(n.Entries) + "}"
	case n.Kind == manifest.List:
		items := make([]string, len(n.Children))
		for i, item := range n.Children {
			items[i] = e.flow(item, "")
		}
		return "[" + strings.Join(items, ", ") + "]"
	case n.Plain && n.Start < n.End && !bytes.ContainsAny(e.text[n.Start:n.End], ",[]{}:?") && n.Value != "-":
		return string(e.text[n.Start:n.End])
	case n.Kind != manifest.String, plainWord().MatchString(n.Value) && !yaml11Word().MatchString(n.Value):
		return n.Value
	}
	return strconv.Quote(n.Value)
}

func (e *editor) flowEntry(key, value *manifest.Node, indent string) string {
	return e.flow(key, "") + ": " + e.flow(value, indent)
}

func (e *editor) flowEntries(entries []*manifest.Node) string {
	var written []string
	for key, value := range manifest.Pairs(entries) {
		written = append(written, e.flowEntry(key, value, ""))
	}
	return strings.Join(written, ", ")
}

// jsonIndent is one level of the file's indentation.
func (e *editor) jsonIndent() string {
	root := e.tree.Root
	if len(root.Children) == 0 || !e.startsLine(root.Children[0].Start) || !e.startsLine(root.End-1) {
		return "  "
	}
	inner := e.text[manifest.LineStart(e.text, root.Children[0].Start):root.Children[0].Start]
	return string(bytes.TrimPrefix(inner, e.text[manifest.LineStart(e.text, root.End-1):root.End-1]))
}
