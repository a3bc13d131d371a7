package helm

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode"

	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker. It finds the template line behind a stretch of output: a marker is put
// before everything that writes, and the template is rendered again. The markers are trusted only if
// the output is unchanged once they are taken out.

// Markers are characters of private use, around the number of a spot.
const markerStart, markerEnd = "\ue000", "\ue001"

// spot is a line of a template's text, or an action.
type spot struct {
	template string
	offset   int
	// action is nil for text.
	action parse.Node
	// scope is the text of the if, with and range actions around it.
	scope string
	// helper is the named template that holds it, or "".
	helper string
}

// mark is where a spot's output begins.
type mark struct {
	*spot
	at int
}

// marking renders one template with markers in it, and in some of its helpers.
type marking struct {
	run      *prepared
	template string
	output   string
	// helpers are the named templates, as Helm chooses among those of one name.
	helpers map[string]helper
	spots   []*spot
	// known has the marks for each list of helpers that was asked for.
	known map[string][]mark
}

type helper struct {
	file string
	root *parse.ListNode
}

type markingKey struct {
	release  worker.Key
	template string
}

// markingFor returns nil if the document cannot be rendered again. The findings of one template share a marking.
func markingFor(q traceRequest) *marking {
	const mostKept = 8
	key, files := markingKey{q.Release, q.Document.Template}, q.Request.Chart.Get()
	if m := files.markings[key]; m != nil {
		return m
	}
	run, failed := prepare(q.Request)
	if failed != nil {
		return nil
	}
	output, ok := run.isolate(q.Document.Template, q.Document.Output)
	if !ok {
		return nil
	}
	if len(files.markings) == mostKept {
		clear(files.markings)
	}
	files.markings[key] = &marking{run: run, template: q.Document.Template, output: output, known: map[string][]mark{}}
	return files.markings[key]
}

// helper follows Helm's order: a chart's own definition wins over its subcharts'. It is zero for an unknown name.
func (m *marking) helper(name string) helper {
	if m.helpers == nil {
		m.helpers = map[string]helper{}
		files := slices.SortedFunc(maps.Keys(m.run.templates), func(a, b string) int {
			return cmp.Or(strings.Count(b, "/")-strings.Count(a, "/"), strings.Compare(b, a))
		})
		for _, file := range files {
			if data := m.run.templates[file].Data; file == m.template || bytes.Contains(data, []byte("define")) {
				for defined, tree := range parseTemplate(file, data) {
					m.helpers[defined] = helper{file, tree.Root}
				}
			}
		}
	}
	return m.helpers[name]
}

// marks returns nil if the markers have changed the output.
func (m *marking) marks(helpers []string) []mark {
	key := strings.Join(helpers, "\n")
	if _, isKnown := m.known[key]; !isKnown {
		m.known[key] = m.renderMarked(helpers)
	}
	return slices.Clone(m.known[key])
}

func (m *marking) renderMarked(helpers []string) []mark {
	wanted := map[string][]string{m.template: {m.template}}
	for _, name := range helpers {
		file := m.helper(name).file
		wanted[file] = append(wanted[file], name)
	}
	for name, trees := range wanted {
		file := m.run.templates[name]
		if file == nil {
			return nil
		}
		defer func(original []byte) { file.Data = original }(file.Data)
		file.Data = rewrite(name, file.Data, func(defined string, root *parse.ListNode) {
			if slices.Contains(trees, defined) {
				m.markList(root, spot{template: name, helper: strings.TrimPrefix(defined, name)})
			}
		})
	}
	outputs, err := m.run.render(m.run.values())
	if err != nil {
		return nil
	}
	var marks []mark
	plain, rest, _ := strings.Cut(outputs[m.template], markerStart)
	stripped := []byte(plain)
	for part := range strings.SplitSeq(rest, markerStart) {
		number, text, _ := strings.Cut(part, markerEnd)
		if index, err := strconv.Atoi(number); err == nil && index >= 0 && index < len(m.spots) {
			marks = append(marks, mark{m.spots[index], len(stripped)})
		}
		stripped = append(stripped, text...)
	}
	if string(stripped) != m.output {
		return nil
	}
	return marks
}

func (m *marking) marker(within spot, offset parse.Pos, action parse.Node) string {
	within.offset, within.action = int(offset), action
	m.spots = append(m.spots, &within)
	return markerStart + strconv.Itoa(len(m.spots)-1) + markerEnd
}

func (m *marking) markList(list *parse.ListNode, within spot) {
	if list == nil {
		return
	}
	var nodes []parse.Node
	before := func(node parse.Node) { nodes = append(nodes, rawText(m.marker(within, node.Position(), node))) }
	for _, node := range list.Nodes {
		if branch := branchOf(node); branch != nil {
			inner := within
			inner.scope += " " + branch.Pipe.String()
			m.markList(branch.List, inner)
			m.markList(branch.ElseList, inner)
		}
		switch node := node.(type) {
		case *parse.TextNode:
			node.Text = m.markLines(node, within)
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				before(node)
			} else {
				// What a variable is set to matters to the actions after it.
				within.scope += " " + node.Pipe.String()
			}
		case *parse.TemplateNode:
			before(node)
		}
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
}

// markLines marks each line after its indentation, where indent and trim leave the marker alone.
func (m *marking) markLines(node *parse.TextNode, within spot) []byte {
	var marked []byte
	offset := node.Pos
	for line := range strings.Lines(string(node.Text)) {
		if content := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) }); content >= 0 {
			marked = append(marked, line[:content]+m.marker(within, offset+parse.Pos(content), nil)+line[content:]...)
		} else {
			marked = append(marked, line...)
		}
		offset += parse.Pos(len(line))
	}
	return marked
}

// covering returns the marks of one helper, or of the template itself, whose output overlaps a stretch.
func covering(marks []mark, helper string, start, end int) []mark {
	var found []mark
	first := sort.Search(len(marks), func(i int) bool { return marks[i].at > start }) - 1
	for first > 0 && marks[first].helper != helper {
		first--
	}
	for _, m := range marks[max(first, 0):] {
		if m.at >= end {
			break
		}
		if m.helper == helper {
			found = append(found, m)
		}
	}
	return found
}

// isolate empties the templates that one does not need, which makes each rendering much quicker.
// It reports the template's output, and leaves all in place if that would change.
func (p *prepared) isolate(template string, wanted worker.Key) (output string, ok bool) {
	emptied := map[string][]byte{}
	for name, file := range p.templates {
		if name != template && !strings.HasPrefix(path.Base(name), "_") && !bytes.Contains(file.Data, []byte("define")) &&
			!bytes.Contains(p.templates[template].Data, []byte(path.Base(name))) {
			emptied[name], file.Data = file.Data, nil
		}
	}
	isSame := func(outputs map[string]string) bool {
		output = outputs[template]
		return worker.KeyOf([]byte(output)) == wanted
	}
	if outputs, err := p.render(p.values()); err == nil && isSame(outputs) {
		return output, true
	}
	for name, data := range emptied {
		p.templates[name].Data = data
	}
	outputs, _ := p.renderWhatCan()
	ok = isSame(outputs)
	return output, ok
}
