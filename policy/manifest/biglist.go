package manifest

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// bigList is the size above which a List's items become documents of their own. A parsed document
// takes some thirty times its text, and `kubectl get -A` writes Lists of many megabytes.
const bigList = 128 << 10

// listType is what a List tells of its items: those of a PodList may leave out their kind.
type listType struct{ apiVersion, itemKind string }

type span struct{ start, end int }

// listItems yields the items of a large List or JSON array, or else the document itself.
func (d *Document) listItems(limits Limits) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		list, body := d.bigListBody(limits)
		if list == nil {
			yield(d)
			return
		}
		items := yamlItems
		if d.json {
			items = jsonItems
		}
		cutter := d.cutter()
		for item := range items(d.Text[body.start:body.end]) {
			part := cutter.cut(body.start+item.start, body.start+item.end)
			part.list = list
			if !yield(part) {
				return
			}
		}
	}
}

// bigListBody finds the items, and parses what is around them to see that this is a List.
func (d *Document) bigListBody(limits Limits) (*listType, span) {
	if len(d.Text) < bigList || d.fault != nil {
		return nil, span{}
	}
	var body span
	switch {
	case d.json && d.Text[0] == '[':
		return &listType{}, span{0, len(d.Text)}
	case d.json:
		body = jsonListBody(d.Text)
	case len(d.Text) > limits.ObjectBytes || !bytes.Contains(d.Text, []byte(" &")): // items may share anchors
		body = yamlListBody(d.Text)
	}
	if body.start == body.end {
		return nil, span{}
	}
	shell := &Document{Text: slices.Concat(d.Text[:body.start], []byte(" []\n"), d.Text[body.end:]), json: d.json}
	tree := &Tree{document: shell, limits: limits}
	if tree.parse() != nil || len(tree.faults) > 0 {
		return nil, span{}
	}
	return listTypeOf(tree.root), body
}

// listTypeOf returns nil for anything but a List.
func listTypeOf(n *node) *listType {
	kind := n.text("kind")
	itemKind, named := strings.CutSuffix(kind, "List")
	if !named || kind != "List" && n.get("items") == nil {
		return nil
	}
	return &listType{n.text("apiVersion"), itemKind}
}

func yamlListBody(text []byte) span {
	var body span
	indent := -1
	for offset, line := range lines(text) {
		depth := len(line) - len(bytes.TrimLeft(line, " "))
		switch {
		case body.start == 0:
			if rest, ok := bytes.CutPrefix(line, []byte("items:")); ok && isBlank(rest) {
				body.start = offset + len(line)
			}
		case isBlank(line), indent >= 0 && depth > indent:
		case isItemLine(line, depth) && (indent < 0 || depth == indent):
			indent = depth
		case indent >= 0 && depth == 0:
			return span{body.start, offset}
		default:
			return span{}
		}
	}
	if indent < 0 {
		return span{}
	}
	return span{body.start, len(text)}
}

func isItemLine(line []byte, indent int) bool {
	return len(line) > indent+1 && line[indent] == '-' && isSpace(line[indent+1]) && len(bytes.TrimLeft(line[:indent], " ")) == 0
}

// yamlItems yields each item with its dash, so each is a sequence of one.
func yamlItems(body []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		dash := skipBlank(body, 0)
		start := lineStart(body, dash)
		indent := dash - start
		for offset, line := range lines(body) {
			if offset > start && isItemLine(line, indent) {
				if !yield(span{start, offset}) {
					return
				}
				start = offset
			}
		}
		yield(span{start, len(body)})
	}
}

func jsonListBody(text []byte) span {
	decoder := newJSONDecoder(text)
	if _, err := decoder.ReadToken(); err != nil {
		return span{}
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		isItems := err == nil && name.String() == "items"
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if end := int(decoder.InputOffset()); isItems && value.Kind() == '[' {
			return span{end - len(value), end}
		}
	}
	return span{}
}

func jsonItems(array []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		decoder := newJSONDecoder(array)
		_, err := decoder.ReadToken()
		for err == nil && decoder.PeekKind() != ']' {
			before := int(decoder.InputOffset())
			var value []byte
			value, err = decoder.ReadValue()
			end := int(decoder.InputOffset())
			item := span{end - len(value), end}
			if err != nil {
				item = span{before, len(array)} // parsing it reports the error
			}
			if !yield(item) {
				return
			}
		}
	}
}
