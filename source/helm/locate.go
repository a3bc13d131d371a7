package helm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker.

// traceRequest asks where a stretch of a rendered document is from.
type traceRequest struct {
	Request  request
	Document renderedDocument
	// Start and End are the stretch, and LineStart the first thing on its line, within the document.
	Start, End, LineStart int
	// InText is set when the document has no field there.
	InText bool
	// Steps lead to the field from the top of the document. Key is the last, unless that is an index.
	Steps    []string
	Key      string
	OnKey    bool
	IsScalar bool
	Scalar   string
	// Children are the keys of a field that is a map.
	Children []string
}

type traceResult struct {
	// Positions lead from the template into its helpers. There are none if the markers could not be trusted.
	Positions []position
	// Own is the index of the position that writes the field, and not only something that goes into it.
	Own  int
	Hits []hit
}

// position is a stretch of one of the chart's files.
type position struct {
	File, Start, End int
	// IsLiteral is set when the template has the very text of the field.
	IsLiteral bool
}

var traceTask = worker.NewTask("helm trace", func(q traceRequest) (r traceResult, _ error) {
	q.Request.SkipSchema = true
	run, _ := prepare(q.Request)
	document := q.Document
	output, ok := run.isolate(document.Template, document.Offset, document.Text)
	if !ok {
		return r, nil
	}
	m := &marking{run: run, template: document.Template, output: output}
	actions := m.locate(document.Offset+q.Start, document.Offset+q.End, document.Offset+q.LineStart, &r)
	isLiteral := len(r.Positions) > 0 && r.Positions[r.Own].IsLiteral
	if !isLiteral && !q.InText {
		before := len(run.documentsOf(document.Template, output[:document.Offset]))
		r.Hits = (&prober{run, q, actions, before}).find()
	}
	return r, nil
})

// locate goes from the template down through its helpers, one at a time. It returns the text of the actions that it met.
func (m *marking) locate(start, end, lineStart int, r *traceResult) (actions string) {
	const deepest = 5
	var helpers []string
	marks, helper, callAt := m.marks(nil), "", 0
	for range deepest {
		here := covering(marks, helper, start, end)
		if len(here) == 0 {
			break
		}
		found := m.positionOf(here, start, end)
		// A helper is the place when it writes the whole line, or has the very text.
		if len(r.Positions) == 0 || callAt <= lineStart || found.IsLiteral {
			r.Own = len(r.Positions)
		}
		r.Positions = append(r.Positions, found)
		var called []string
		for _, one := range here {
			if one.action != nil {
				actions += one.scope + " " + one.action.String()
				called = append(called, calledHelpers(one.action)...)
			}
		}
		// Where text and actions share the field, no single helper has written it.
		if len(here) > 1 && !isOneAction(here, m.output, start, end) {
			return actions + m.textOf(called)
		}
		callAt = here[0].at
		if i := slices.IndexFunc(here, func(one mark) bool { return one.action != nil }); i >= 0 {
			callAt = here[i].at
		}
		if marks, helper = m.intoHelper(&helpers, called, callAt, start, end); marks == nil {
			return actions + m.textOf(called)
		}
	}
	return actions
}

// isOneAction holds for an action in quotes.
func isOneAction(here []mark, output string, start, end int) bool {
	if len(here) != 3 || here[1].action == nil {
		return false
	}
	return here[1].at == start+1 && here[2].at == end-1 && strings.ContainsRune(`"'`, rune(output[start]))
}

// intoHelper returns the marks with the first of the called helpers that has written the stretch.
func (m *marking) intoHelper(helpers *[]string, called []string, callAt, start, end int) ([]mark, string) {
	for _, helper := range called {
		if slices.Contains(*helpers, helper) {
			continue
		}
		marks := m.marks(append(slices.Clip(*helpers), helper))
		marks = slices.DeleteFunc(marks, func(one mark) bool { return one.helper == helper && one.at < callAt })
		if len(covering(marks, helper, start, end)) > 0 {
			*helpers = append(*helpers, helper)
			return marks, helper
		}
	}
	return nil, ""
}

// textOf returns the text of helpers that cannot be marked, as a clue to the values that they use.
func (m *marking) textOf(helpers []string) (text string) {
	for _, helper := range helpers {
		if file := m.run.templates[m.fileOfHelper(helper)]; file != nil {
			text += " " + parseTemplate(m.fileOfHelper(helper), file.Data)[helper].Root.String()
		}
	}
	return text
}

func (m *marking) positionOf(here []mark, start, end int) position {
	first := here[0]
	found := position{File: m.run.fileOf[first.template], Start: first.offset}
	source := string(m.run.templates[first.template].Data)
	if first.action == nil {
		found.Start = min(first.offset+max(start-first.at, 0), len(source))
		found.IsLiteral = strings.HasPrefix(source[found.Start:], m.output[start:end])
		found.End = found.Start + end - start
	}
	if found.IsLiteral {
		return found
	}
	// From the first action, or the text before it, to the end of the last on that line.
	if first.action != nil {
		found.Start = max(strings.LastIndex(source[:first.offset], "{{"), 0)
	}
	line, _, _ := strings.Cut(source[found.Start:], "\n")
	found.End = found.Start + len(strings.TrimRight(line, " \r"))
	return found
}
