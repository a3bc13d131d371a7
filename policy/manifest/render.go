package manifest

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

var (
	plainWord  = finding.LazyRegexp(`^[A-Za-z][\w./-]*$`)
	yaml11Word = finding.LazyRegexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

func isBlockWorthy(n *node) bool {
	return len(n.entries) > 0 || n.kind == listNode && len(n.children) > 0
}

// block writes a collection that starts at the cursor, with indent before each later line.
func (e *editor) block(n *node, indent string) string {
	if n = n.resolved(); !isBlockWorthy(n) {
		return e.flow(n, "")
	}
	if n.kind == mapNode {
		return e.blockEntries(n.entries, indent)
	}
	items := make([]string, len(n.children))
	for i, item := range n.children {
		items[i] = "- " + e.block(item, indent+"  ")
	}
	return strings.Join(items, e.newline+indent)
}

func (e *editor) blockEntries(entries []*node, indent string) string {
	var written []string
	for key, value := range pairs(entries) {
		gap := " "
		if isBlockWorthy(value.resolved()) {
			gap = e.newline + indent + "  "
		}
		written = append(written, e.flow(key, "")+":"+gap+e.block(value, indent+"  "))
	}
	return strings.Join(written, e.newline+indent)
}

// flow writes a value on one line. In a JSON file whose lines are indented, it spreads over several.
func (e *editor) flow(n *node, indent string) string {
	n = n.resolved()
	if e.tree.document.json {
		var compact emitter
		compact.emit(n, nil)
		var spread bytes.Buffer
		if indent == "" || json.Indent(&spread, compact.out, indent, e.jsonIndent()) != nil {
			return string(compact.out)
		}
		return strings.ReplaceAll(spread.String(), "\n", e.newline)
	}
	switch {
	case n.kind == mapNode:
		return "{" + e.flowEntries(n.entries) + "}"
	case n.kind == listNode:
		items := make([]string, len(n.children))
		for i, item := range n.children {
			items[i] = e.flow(item, "")
		}
		return "[" + strings.Join(items, ", ") + "]"
	case n.plain && n.start < n.end && !bytes.ContainsAny(e.text[n.start:n.end], ",[]{}:?") && n.value != "-":
		return string(e.text[n.start:n.end])
	case n.kind != stringNode, plainWord().MatchString(n.value) && !yaml11Word().MatchString(n.value):
		return n.value
	}
	return strconv.Quote(n.value)
}

func (e *editor) flowEntry(key, value *node, indent string) string {
	return e.flow(key, "") + ": " + e.flow(value, indent)
}

func (e *editor) flowEntries(entries []*node) string {
	var written []string
	for key, value := range pairs(entries) {
		written = append(written, e.flowEntry(key, value, ""))
	}
	return strings.Join(written, ", ")
}

// jsonIndent is one level of the file's indentation.
func (e *editor) jsonIndent() string {
	root := e.tree.root
	if len(root.children) == 0 || !e.startsLine(root.children[0].start) || !e.startsLine(root.end-1) {
		return "  "
	}
	inner := e.text[lineStart(e.text, root.children[0].start):root.children[0].start]
	return string(bytes.TrimPrefix(inner, e.text[lineStart(e.text, root.end-1):root.end-1]))
}
