package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// parseYAML uses the parser that has kubectl's scanner. Its successor reads flow collections differently.
func (t *Tree) parseYAML() (*Node, *fault) {
	reader := yamlReader{tree: t, text: t.Document.Text, isPlain: hasPlainLines(t.Document.Text), at: position{0, 1, 1}}
	root, err := decodeOnlyValue(reader.text)
	if err != nil && isBlank(reader.text) {
		return nil, cmp.Or(reader.tabBeforeComment(), reader.kubectlOnlyError(err))
	} else if err != nil {
		return nil, reader.syntaxError(err)
	}
	n, problem := reader.value(root, 0)
	if problem != nil {
		return nil, reader.explain(problem, otherCause)
	}
	return n, reader.tabBeforeComment()
}

var errSecondDocument = errors.New("a second document starts with no --- at the start of a line")

// decodeOnlyValue refuses text after the value, such as all that follows a first line which is indented. kubectl would drop it.
func decodeOnlyValue(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(withLastBreak(text)))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode}, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, errSecondDocument)
	}
	return document.Content[0], nil
}

// withLastBreak ends the last line as kubectl's line reader does. A block of text there gains a line break by it.
func withLastBreak(text []byte) []byte {
	if bytes.HasSuffix(text, []byte("\n")) {
		return text
	}
	return append(slices.Clip(text), '\n')
}

// yamlReader turns the library's nodes into ours, which know where they end.
type yamlReader struct {
	tree *Tree
	text []byte
	// at follows the library's count of lines, which also breaks at NEL, LS and PS.
	at      position
	anchors map[*yaml.Node]*Node
	// isPlain is set for text in which each byte is a column, and only a line feed ends a line.
	isPlain bool
}

func hasPlainLines(text []byte) bool {
	return bytes.IndexByte(text, '\r') < 0 && utf8.RuneCount(text) == len(text)
}

// seek returns the offset of one of the library's marks. It only moves forward.
func (r *yamlReader) seek(line, column int) int {
	at := r.at
	for r.isPlain && at.line < line && at.offset < len(r.text) {
		length := bytes.IndexByte(r.text[at.offset:], '\n')
		if length < 0 {
			break
		}
		at = position{at.offset + length + 1, at.line + 1, 1}
	}
	if r.isPlain && at.line == line && at.column < column {
		at = position{min(at.offset+column-at.column, len(r.text)), line, column}
	}
	for at.offset < len(r.text) && (at.line < line || at.line == line && at.column < column) {
		char, width := rune(r.text[at.offset]), 1
		if char >= utf8.RuneSelf {
			char, width = utf8.DecodeRune(r.text[at.offset:])
		}
		at.offset += width
		at.column++
		if char == '\n' || char == '\r' && !bytes.HasPrefix(r.text[at.offset:], []byte("\n")) ||
			char == '\u0085' || char == '\u2028' || char == '\u2029' {
			at.line, at.column = at.line+1, 1
		}
	}
	r.at = at
	return at.offset
}

func (r *yamlReader) value(source *yaml.Node, depth int) (*Node, *fault) {
	n := r.tree.newNode()
	n.Start = r.seek(source.Line, source.Column)
	n.size = int32(len(source.Value)) + 2
	var problem *fault
	switch {
	case depth > r.tree.Limits.Depth:
		problem = r.tree.tooDeep(n.Start)
	case source.Kind == yaml.AliasNode:
		problem = r.alias(n, source)
	case source.Kind == yaml.ScalarNode:
		n.End = r.scalarEnd(n.Start, source)
		// For kubectl, the tag ! undoes the quotes that would keep << from merging.
		if source.Value == "<<" && source.Style&yaml.TaggedStyle == 0 && r.hasBareTag(n.Span, source.Anchor) {
			source.Tag = "!!merge"
		}
		if source.Style == 0 && r.hasBareTag(n.Span, source.Anchor) {
			source.Style = yaml.DoubleQuotedStyle
		}
		problem = resolveScalar(n, source)
	default:
		problem = r.collection(n, source, depth)
	}
	if source.Anchor != "" {
		if r.anchors == nil {
			r.anchors = map[*yaml.Node]*Node{}
		}
		r.anchors[source] = n
	}
	return n, problem
}

func (r *yamlReader) alias(n *Node, source *yaml.Node) *fault {
	target := r.anchors[source.Alias]
	if target == nil {
		return syntaxFault(n.Start, "the alias names a value that holds it")
	}
	target.Shared = true
	n.Kind, n.Target, n.End = Alias, target, min(n.Start+1+len(source.Value), len(r.text))
	n.height, n.size = target.height, target.size
	if r.tree.aliased += int(target.size); r.tree.aliased > r.tree.Limits.AliasBytes {
		return limitFault(n.Start, "max-alias-bytes", "aliases add more than %d bytes to the document", r.tree.Limits.AliasBytes)
	}
	return nil
}

func (r *yamlReader) collection(n *Node, source *yaml.Node, depth int) *fault {
	n.Kind, n.Flow = List, source.Style&yaml.FlowStyle != 0
	if source.Kind == yaml.MappingNode {
		n.Kind = Map
	}
	body := r.skipProperties(n.Start, source)
	n.End = body
	n.Children = make([]*Node, len(source.Content))
	for i, child := range source.Content {
		var problem *fault
		n.Children[i], problem = r.value(child, depth+1)
		if n.Kind == Map && i%2 == 0 && child.Kind == yaml.ScalarNode {
			problem = resolveKey(n.Children[i], child, problem)
		}
		if problem != nil {
			return problem
		}
		n.End = max(n.End, n.Children[i].End)
	}
	// A pair in a flow list, as in [a: b], is a map with no brackets of its own.
	if n.Flow && body < len(r.text) && (r.text[body] == '{' || r.text[body] == '[') {
		for n.End = SkipBlank(r.text, n.End); n.End < len(r.text) && r.text[n.End] != '}' && r.text[n.End] != ']'; {
			n.End = SkipBlank(r.text, n.End+1)
		}
		n.End = min(n.End+1, len(r.text))
	}
	return r.tree.finish(n)
}

// hasBareTag reports the tag "!", which makes a scalar a string, and which the library does not pass on.
func (r *yamlReader) hasBareTag(scalar Span, anchor string) bool {
	at := scalar.Start
	if anchor != "" && at < len(r.text) && r.text[at] == '&' {
		at = SkipBlank(r.text, at+1+len(anchor))
	}
	return isBareTag(r.text[at:]) && (at < scalar.End || anchor != "" && LineEnd(r.text, scalar.Start) > at)
}

func isBareTag(text []byte) bool {
	return len(text) > 0 && text[0] == '!' && (len(text) == 1 || text[1] != '!' && !isLetter(text[1]))
}

// skipProperties returns the offset after a node's anchor and tag.
func (r *yamlReader) skipProperties(offset int, source *yaml.Node) int {
	// An empty value stands where the next key does, whose tag is not its own.
	isOwnTag := func() bool {
		return r.text[offset] == '!' && source.Style&yaml.TaggedStyle != 0 || isBareTag(r.text[offset:])
	}
	for offset < len(r.text) && (isOwnTag() || r.text[offset] == '&' && source.Anchor != "") {
		for offset < len(r.text) && !IsSpace(r.text[offset]) && !strings.ContainsRune(",]}", rune(r.text[offset])) {
			offset++
		}
		if source.Kind == yaml.ScalarNode && source.Value == "" && source.Style&^yaml.TaggedStyle == 0 {
			break
		}
		offset = SkipBlank(r.text, offset)
	}
	return offset
}

func (r *yamlReader) scalarEnd(start int, source *yaml.Node) int {
	text, offset := r.text, r.skipProperties(start, source)
	switch {
	case source.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 && offset < len(text):
		return closingQuote(text, offset)
	case source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		offset = LineEnd(text, offset)
	case len(source.Value) <= len(text)-offset && string(text[offset:offset+len(source.Value)]) == source.Value:
		return offset + len(source.Value)
	}
	// These styles have no escapes: value and text differ only in white space.
	for i := range len(source.Value) {
		if !IsSpace(source.Value[i]) {
			for offset < len(text) && IsSpace(text[offset]) {
				offset++
			}
			offset = min(offset+1, len(text))
		}
	}
	return offset
}

// closingQuote returns the offset after the scalar that opens at start.
func closingQuote(text []byte, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}
