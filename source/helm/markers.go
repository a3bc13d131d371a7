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
	// definedIn gives the template that Helm takes each helper from.
	definedIn map[string]string
	spots     []*spot
}

func parseTemplate(name string, text []byte) map[string]*parse.Tree {
	trees, tree := map[string]*parse.Tree{}, parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(string(text), "", "", trees); err != nil {
		return nil
	}
	return trees
}

// fileOfHelper follows Helm's order: a chart's own definition wins over its subcharts'.
func (m *marking) fileOfHelper(helper string) string {
	if m.definedIn == nil {
		m.definedIn = map[string]string{}
		names := slices.SortedFunc(maps.Keys(m.run.templates), func(a, b string) int {
			return cmp.Or(strings.Count(b, "/")-strings.Count(a, "/"), strings.Compare(b, a))
		})
		for _, name := range names {
			if data := m.run.templates[name].Data; bytes.Contains(data, []byte("define")) {
				for defined := range parseTemplate(name, data) {
					m.definedIn[defined] = name
				}
			}
		}
	}
	return m.definedIn[helper]
}

// marks returns nil if the markers have changed the output.
func (m *marking) marks(helpers []string) []mark {
	wanted := map[string][]string{m.template: {m.template}}
	for _, helper := range helpers {
		wanted[m.fileOfHelper(helper)] = append(wanted[m.fileOfHelper(helper)], helper)
	}
	for name, trees := range wanted {
		file := m.run.templates[name]
		if file == nil {
			return nil
		}
		defer func(original []byte) { file.Data = original }(file.Data)
		file.Data = m.withMarkers(name, file.Data, trees)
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
		if index, err := strconv.Atoi(number); err == nil && index < len(m.spots) {
			marks = append(marks, mark{m.spots[index], len(stripped)})
		}
		stripped = append(stripped, text...)
	}
	if string(stripped) != m.output {
		return nil
	}
	return marks
}

// withMarkers writes a template anew from its parse trees, with markers in the chosen ones.
func (m *marking) withMarkers(name string, text []byte, chosen []string) []byte {
	trees := parseTemplate(name, text)
	var out strings.Builder
	for _, defined := range slices.Sorted(maps.Keys(trees)) {
		root := trees[defined].Root
		if slices.Contains(chosen, defined) {
			m.markList(root, spot{template: name, helper: strings.TrimPrefix(defined, name)})
		}
		if defined == name {
			out.WriteString(root.String())
		} else {
			out.WriteString("{{define " + strconv.Quote(defined) + "}}" + root.String() + "{{end}}")
		}
	}
	return []byte(out.String())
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
	before := func(node parse.Node) {
		nodes = append(nodes, &parse.TextNode{NodeType: parse.NodeText, Text: []byte(m.marker(within, node.Position(), node))})
	}
	branch := func(node *parse.BranchNode) {
		inner := within
		inner.scope += " " + node.Pipe.String()
		m.markList(node.List, inner)
		m.markList(node.ElseList, inner)
	}
	for _, node := range list.Nodes {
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
		case *parse.IfNode:
			branch(&node.BranchNode)
		case *parse.WithNode:
			branch(&node.BranchNode)
		case *parse.RangeNode:
			branch(&node.BranchNode)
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

// calledHelpers names the templates that an action includes by a fixed name.
func calledHelpers(action parse.Node) []string {
	switch node := action.(type) {
	case *parse.TemplateNode:
		return []string{node.Name}
	case *parse.ActionNode:
		return calledHelpers(node.Pipe)
	case *parse.PipeNode:
		var names []string
		for _, command := range node.Cmds {
			for i, argument := range command.Args {
				if name, isText := argument.(*parse.StringNode); isText && i == 1 && command.Args[0].String() == "include" {
					names = append(names, name.Text)
				}
				names = append(names, calledHelpers(argument)...)
			}
		}
		return names
	}
	return nil
}

// isolate empties the templates that one does not need, which makes each rendering much quicker.
// It reports the template's output, and leaves all in place if that would change.
func (p *prepared) isolate(template string, offset int, text []byte) (output string, ok bool) {
	emptied := map[string][]byte{}
	for name, file := range p.templates {
		if name != template && !strings.HasPrefix(path.Base(name), "_") && !bytes.Contains(file.Data, []byte("define")) &&
			!bytes.Contains(p.templates[template].Data, []byte(path.Base(name))) {
			emptied[name], file.Data = file.Data, nil
		}
	}
	isSame := func(outputs map[string]string) bool {
		output = outputs[template]
		return offset <= len(output) && strings.HasPrefix(output[offset:], string(text))
	}
	if outputs, err := p.render(p.values()); err == nil && isSame(outputs) {
		return output, true
	}
	for name, data := range emptied {
		p.templates[name].Data = data
	}
	outputs, _ := p.renderWhatCan(&result{Absent: []string{"any"}})
	ok = isSame(outputs)
	return output, ok
}
