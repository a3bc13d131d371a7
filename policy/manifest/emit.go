package manifest

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// emitter writes nodes as compact JSON, and measures them on the way.
type emitter struct {
	out        []byte
	values     int
	longest    *node
	hugeNumber bool
}

// emit writes n as it is once the plan, which may be nil, has been carried out.
func (e *emitter) emit(n *node, p *plan) {
	e.values++
	switch n = n.resolved(); n.kind {
	case stringNode:
		e.hugeNumber = e.hugeNumber || IsHugeNumber(n.value)
		e.out = appendQuoted(e.out, n.value)
	case mapNode:
		e.out = append(e.out, '{')
		for key, value := range pairs(n.entries) {
			if below := p.at(key.name()); !below.removes() {
				e.entry(key, value, below)
			}
		}
		for key, value := range pairs(p.additions()) {
			e.entry(key, value, nil)
		}
		e.close('}')
	case listNode:
		if e.longest == nil || len(n.children) > len(e.longest.children) {
			e.longest = n
		}
		e.out = append(e.out, '[')
		for i, item := range n.children {
			var below *plan
			if p != nil {
				below = p.at(strconv.Itoa(i))
			}
			if !below.removes() {
				e.emit(item, below)
				e.out = append(e.out, ',')
			}
		}
		e.close(']')
	default:
		e.out = append(e.out, n.value...)
	}
}

func (e *emitter) entry(key, value *node, p *plan) {
	e.out = append(appendQuoted(e.out, key.name()), ':')
	e.emit(value, p)
	e.out = append(e.out, ',')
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
