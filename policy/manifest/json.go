package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (t *Tree) parseJSON() (*Node, *fault) {
	// One copy of the text serves every string that has no escape.
	reader := jsonReader{t, newJSONDecoder(t.Document.Text), string(t.Document.Text)}
	return reader.value(0)
}

type jsonReader struct {
	tree    *Tree
	decoder *jsontext.Decoder
	text    string
}

func (r *jsonReader) value(depth int) (*Node, *fault) {
	n := r.tree.newNode()
	switch r.decoder.PeekKind() {
	case '{':
		n.Kind = Map
	case '[':
		n.Kind = List
	default:
		return n, r.scalar(n)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	n.Flow, n.Start = true, int(r.decoder.InputOffset())-1
	if depth > r.tree.Limits.Depth {
		return nil, r.tree.tooDeep(n.Start)
	}
	for kind := r.decoder.PeekKind(); kind != '}' && kind != ']'; kind = r.decoder.PeekKind() {
		child, problem := r.value(depth + 1)
		if problem != nil {
			return nil, problem
		}
		if n.Children == nil {
			n.Children = make([]*Node, 0, 4)
		}
		n.Children = append(n.Children, child)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	n.End = int(r.decoder.InputOffset())
	return n, r.tree.finish(n)
}

func (r *jsonReader) scalar(n *Node) *fault {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return r.fault(err)
	}
	n.End = int(r.decoder.InputOffset())
	n.Start = n.End - len(raw)
	n.Kind, n.Value = Literal, r.text[n.Start:n.End]
	switch raw.Kind() {
	case '"':
		n.Kind, n.Value = String, n.Value[1:len(raw)-1]
		if strings.Contains(n.Value, `\`) {
			unquoted, _ := jsontext.AppendUnquote(nil, raw) // a lone surrogate becomes U+FFFD, as in kubectl
			n.Value = string(unquoted)
		}
		return nil
	case 'n':
		n.Kind = Null
	case '0':
		// kubectl sends numbers as it decoded them, so 1.0 arrives as 1.
		if _, err := strconv.ParseInt(n.Value, 10, 64); err != nil {
			number, err := strconv.ParseFloat(n.Value, 64)
			if err != nil {
				return syntaxFault(n.Start, "the number is out of range")
			}
			canonical, _ := json.Marshal(number)
			n.Value = string(canonical)
		}
	}
	n.Plain = true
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
