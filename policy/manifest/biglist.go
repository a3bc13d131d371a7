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
		for item := range items(d.Text[body.Start:body.End]) {
			part := cutter.cut(body.Start+item.Start, body.Start+item.End)
			part.list = list
			if !yield(part) {
				return
			}
		}
	}
}

// bigListBody finds the items, and parses what is around them to see that this is a List.
func (d *Document) bigListBody(limits Limits) (*listType, Span) {
	if len(d.Text) < bigList || d.fault != nil {
		return nil, Span{}
	}
	var body Span
	switch {
	case d.json && d.Text[0] == '[':
		return &listType{}, Span{Start: 0, End: len(d.Text)}
	case d.json:
		body = jsonListBody(d.Text)
	case len(d.Text) > limits.ObjectBytes || !bytes.Contains(d.Text, []byte(" &")): // items may share anchors
		body = yamlListBody(d.Text)
	}
	if body.Start == body.End {
		return nil, Span{}
	}
	shell := &Document{Text: slices.Concat(d.Text[:body.Start], []byte(" []\n"), d.Text[body.End:]), json: d.json}
	tree := &Tree{Document: shell, Limits: limits}
	if tree.parse() != nil || len(tree.faults) > 0 {
		return nil, Span{}
	}
	return listTypeOf(tree.Root), body
}

// listTypeOf returns nil for anything but a List.
func listTypeOf(n *Node) *listType {
	kind := n.Text("kind")
	itemKind, named := strings.CutSuffix(kind, "List")
	if !named || kind != "List" && n.Child("items") == nil {
		return nil
	}
	return &listType{n.Text("apiVersion"), itemKind}
}

func yamlListBody(text []byte) Span {
	var body Span
	indent := -1
	for offset, line := range lines(text) {
		depth := len(line) - len(bytes.TrimLeft(line, " "))
		switch {
		case body.Start == 0:
			if rest, ok := bytes.CutPrefix(line, []byte("items:")); ok && isBlank(rest) {
				body.Start = offset + len(line)
			}
		case isBlank(line), indent >= 0 && depth > indent:
		case isItemLine(line, depth) && (indent < 0 || depth == indent):
			indent = depth
		case indent >= 0 && depth == 0:
			return Span{Start: body.Start, End: offset}
		default:
			return Span{}
		}
	}
	if indent < 0 {
		return Span{}
	}
	return Span{Start: body.Start, End: len(text)}
}

func isItemLine(line []byte, indent int) bool {
	return len(line) > indent+1 && line[indent] == '-' && IsSpace(line[indent+1]) && len(bytes.TrimLeft(line[:indent], " ")) == 0
}

// yamlItems yields each item with its dash, so each is a sequence of one.
func yamlItems(body []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		dash := SkipBlank(body, 0)
		start := LineStart(body, dash)
		indent := dash - start
		for offset, line := range lines(body) {
			if offset > start && isItemLine(line, indent) {
				if !yield(Span{Start: start, End: offset}) {
					return
				}
				start = offset
			}
		}
		yield(Span{Start: start, End: len(body)})
	}
}

func jsonListBody(text []byte) Span {
	decoder := newJSONDecoder(text)
	if _, err := decoder.ReadToken(); err != nil {
		return Span{}
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		isItems := err == nil && name.String() == "items"
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if end := int(decoder.InputOffset()); isItems && value.Kind() == '[' {
			return Span{Start: end - len(value), End: end}
		}
	}
	return Span{}
}

func jsonItems(array []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		decoder := newJSONDecoder(array)
		_, err := decoder.ReadToken()
		for err == nil && decoder.PeekKind() != ']' {
			before := int(decoder.InputOffset())
			var value []byte
			value, err = decoder.ReadValue()
			end := int(decoder.InputOffset())
			item := Span{Start: end - len(value), End: end}
			if err != nil {
				item = Span{Start: before, End: len(array)} // parsing it reports the error
			}
			if !yield(item) {
				return
			}
		}
	}
}
