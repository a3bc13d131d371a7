package manifest

import (
	"cmp"
	"fmt"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

// target is where a path leads.
type target struct {
	key, value, parent *node
	// exact is set when the whole path was found.
	exact bool
	// shared is set when something on the way is also used elsewhere through an anchor.
	shared bool
}

// Locate gives a finding the place of what the user wrote. A missing field points at its parent.
func (o *Object) Locate(f finding.Finding) api.Finding {
	if f.Span != nil {
		if !o.Unreadable {
			f.Field = pathTo(o.root, f.Span[0])
		}
		return o.place(&f, span{f.Span[0], f.Span[1]})
	}
	found := follow(o.root, f.Path())
	if found.value.isCollection() && !f.OnKey {
		if narrowed := search(found.value, scalarText(f.Value)); narrowed != nil {
			return o.place(&f, narrowed.span)
		}
	}
	marked := found.value
	if found.key != nil && (f.OnKey || marked.isCollection() || marked.start == marked.end) {
		marked = found.key
	} else if marked.kind == mapNode && len(marked.children) > 0 {
		marked = marked.children[0]
	}
	placed := o.place(&f, marked.span)
	if found.exact && !found.shared {
		placed.Fix = o.fix(f.Fix, found)
	}
	return placed
}

// LineOf returns the line of as much of a path as the object has.
func (o *Object) LineOf(path ...string) int {
	at, n := o.root, o.root
	for _, name := range path {
		key, value := n.entry(name)
		if value == nil {
			break
		}
		at, n = cmp.Or(key, value), value
	}
	t := o.tree
	if t.lineStarts == nil {
		for start := range lines(t.document.Text) {
			t.lineStarts = append(t.lineStarts, start)
		}
	}
	return t.document.line + sort.SearchInts(t.lineStarts, at.start+1) - 1
}

// Written returns the text of the unquoted scalar at a path, or "" if it is anything else or a secret.
func (o *Object) Written(path string) string {
	o.tree.mask()
	if found := follow(o.root, path); found.exact && found.value.plain && !found.value.secret {
		return string(o.tree.document.Text[found.value.start:found.value.end])
	}
	return ""
}

// Segments splits as much of a field path as the object has, into the form that Text and Names take.
func (o *Object) Segments(path string) []string {
	var segments []string
	for n := o.root; path != ""; {
		key, value, rest := step(n, path)
		if value == nil {
			break
		}
		name := strings.Trim(path[:len(path)-len(rest)], ".[]")
		if key != nil {
			name = key.name()
		}
		segments, n, path = append(segments, name), value.resolved(), rest
	}
	return segments
}

// follow walks as much of a Kubernetes field path as the object has.
func follow(root *node, path string) target {
	at := target{value: root, shared: root.shared}
	for path != "" {
		key, value, rest := step(at.value, path)
		if value == nil {
			return at
		}
		merged := key != nil && (key.start < at.value.start || key.start >= at.value.end)
		at = target{key: key, value: value.resolved(), parent: at.value, shared: at.shared || merged || value.resolved().shared}
		path = rest
	}
	at.exact = true
	return at
}

// step takes one segment off a path. Keys may hold dots and brackets, so the longest that fits wins.
func step(n *node, path string) (key, value *node, rest string) {
	path = strings.TrimPrefix(path, ".")
	if n.kind == listNode {
		index, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		_, value = n.entry(index)
		return nil, value, rest
	}
	for candidate, candidateValue := range pairs(n.entries) {
		name := candidate.name()
		after, ok := strings.CutPrefix(path, name)
		if !ok && strings.HasPrefix(path, "[") && strings.HasPrefix(path[1:], name) {
			after, ok = strings.CutPrefix(path[1+len(name):], "]")
		}
		if ok && (after == "" || after[0] == '.' || after[0] == '[') && len(after) < len(path) && (key == nil || len(after) < len(rest)) {
			key, value, rest = candidate, candidateValue, after
		}
	}
	return key, value, rest
}

func scalarText(value any) string {
	if v := reflect.ValueOf(value); v.Kind() == reflect.String {
		return v.String()
	} else if v.CanInt() {
		return strconv.FormatInt(v.Int(), 10)
	}
	return ""
}

// search returns the key or scalar within n that has the given text, the least nested one first.
func search(n *node, text string) *node {
	for level := []*node{n}; len(level) > 0 && text != ""; {
		var next []*node
		for _, parent := range level {
			children := parent.children
			if parent.kind == mapNode {
				children = parent.entries
			}
			for _, child := range children {
				if child = child.resolved(); child.isCollection() {
					next = append(next, child)
				} else if child.value == text {
					return child
				}
			}
		}
		level = next
	}
	return nil
}

// pathTo returns the path of the key that is written at offset.
func pathTo(n *node, offset int) string {
	var path strings.Builder
	for n != nil {
		parent := n
		n = nil
		for i, child := range parent.children {
			if offset < child.start || offset >= child.end {
				continue
			}
			if parent.kind == listNode {
				fmt.Fprintf(&path, "[%d]", i)
			} else {
				path.WriteString("." + parent.children[i&^1].name())
			}
			n = child
			break
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (o *Object) position(offset int) position {
	from := o.at
	if offset < from.offset {
		from = o.tree.document.start()
	}
	return from.advance(o.tree.document.Text, offset)
}

// longestMessage keeps a huge value, which Kubernetes quotes whole, from filling the report.
const longestMessage = 2000

func (o *Object) place(f *finding.Finding, marked span) api.Finding {
	text := o.tree.document.Text
	if marked.end == marked.start && marked.start < len(text) {
		_, width := utf8.DecodeRune(text[marked.start:])
		marked.end += width
	}
	marked.end = lineEnd(text[:marked.end], marked.start)
	at := o.position(marked.start)
	return api.Finding{
		Rule: f.Rule.ID, Type: string(f.Type), Field: shorten(o.tree.withhold(f.Field)), Message: shorten(o.tree.withhold(f.Message)), Hint: shorten(f.Hint),
		Line: at.line, Column: at.column, EndColumn: at.column + max(1, utf8.RuneCount(text[marked.start:marked.end])),
		Excerpt: o.tree.excerpt(marked),
	}
}

// shorten cuts the middle, since a message has the value first and the reason last.
func shorten(message string) string {
	if len(message) <= longestMessage {
		return message
	}
	return strings.ToValidUTF8(message[:longestMessage/2]+" … "+message[len(message)-longestMessage/2:], "")
}
