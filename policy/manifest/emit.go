package manifest

import "github.com/go-json-experiment/json/jsontext"

// JSON returns the value as compact JSON. A nil node is null.
func (n *Node) JSON() []byte {
	if n == nil {
		return []byte("null")
	}
	var e emitter
	e.emit(n)
	return e.out
}

// emitter writes nodes as compact JSON, and measures them on the way.
type emitter struct {
	out        []byte
	values     int
	longest    *Node
	hugeNumber bool
}

func (e *emitter) emit(n *Node) {
	e.values++
	switch n = n.Resolved(); n.Kind {
	case String:
		e.hugeNumber = e.hugeNumber || IsHugeNumber(n.Value)
		e.out = appendQuoted(e.out, n.Value)
	case Map:
		e.out = append(e.out, '{')
		for key, value := range Pairs(n.Entries) {
			e.out = append(appendQuoted(e.out, key.Name()), ':')
			e.emit(value)
			e.out = append(e.out, ',')
		}
		e.close('}')
	case List:
		if len(n.Children) > e.longest.Len() {
			e.longest = n
		}
		e.out = append(e.out, '[')
		for _, item := range n.Children {
			e.emit(item)
			e.out = append(e.out, ',')
		}
		e.close(']')
	default:
		e.out = append(e.out, n.Value...)
	}
}

func (e *emitter) close(bracket byte) {
	if last := len(e.out) - 1; e.out[last] == ',' {
		e.out = e.out[:last]
	}
	e.out = append(e.out, bracket)
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD, as in kubectl
	return out
}
