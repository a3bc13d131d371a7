package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (t *Tree) parseJSON() (*node, *fault) {
	// One copy of the text serves every string that has no escape.
	reader := jsonReader{t, newJSONDecoder(t.document.Text), string(t.document.Text)}
	return reader.value(0)
}

type jsonReader struct {
	tree    *Tree
	decoder *jsontext.Decoder
	text    string
}

func (r *jsonReader) value(depth int) (*node, *fault) {
	n := r.tree.newNode()
	switch r.decoder.PeekKind() {
	case '{':
		n.kind = mapNode
	case '[':
		n.kind = listNode
	default:
		return n, r.scalar(n)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	n.flow, n.start = true, int(r.decoder.InputOffset())-1
	if depth > r.tree.limits.Depth {
		return nil, r.tree.tooDeep(n.start)
	}
	for kind := r.decoder.PeekKind(); kind != '}' && kind != ']'; kind = r.decoder.PeekKind() {
		child, problem := r.value(depth + 1)
		if problem != nil {
			return nil, problem
		}
		if n.children == nil {
			n.children = make([]*node, 0, 4)
		}
		n.children = append(n.children, child)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	n.end = int(r.decoder.InputOffset())
	return n, r.tree.finish(n)
}

func (r *jsonReader) scalar(n *node) *fault {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return r.fault(err)
	}
	n.end = int(r.decoder.InputOffset())
	n.start = n.end - len(raw)
	n.kind, n.value = literalNode, r.text[n.start:n.end]
	switch raw.Kind() {
	case '"':
		n.kind, n.value = stringNode, n.value[1:len(raw)-1]
		if strings.Contains(n.value, `\`) {
			unquoted, _ := jsontext.AppendUnquote(nil, raw) // a lone surrogate becomes U+FFFD, as in kubectl
			n.value = string(unquoted)
		}
		return nil
	case 'n':
		n.kind = nullNode
	case '0':
		// kubectl sends numbers as it decoded them, so 1.0 arrives as 1.
		if _, err := strconv.ParseInt(n.value, 10, 64); err != nil {
			number, err := strconv.ParseFloat(n.value, 64)
			if err != nil {
				return syntaxFault(n.start, "the number is out of range")
			}
			canonical, _ := json.Marshal(number)
			n.value = string(canonical)
		}
	}
	n.plain = true
	return nil
}

func (r *jsonReader) fault(err error) *fault {
	at, cause := len(r.text), err
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at, cause = min(int(syntax.ByteOffset), at), syntax.Err
	}
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return syntaxFault(at, "the JSON ends too early")
	}
	return syntaxFault(at, "invalid JSON: %v", cause)
}
