package helm

import (
	"slices"
	"strings"
	"time"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/manifest"
)

// This file runs in a worker.

// traceRequest asks where a stretch of a rendered document is from.
type traceRequest struct {
	Request request
	// Release stands for the request.
	Release worker.Key
	// Time is how long the search for values may go on.
	Time     time.Duration
	Document renderedDocument
	// Start and End are the stretch, and LineStart the first thing on its line, within the document.
	Start, End, LineStart int
	// Inside is the start of what a field holds, if the stretch is only its key.
	Inside manifest.Span
	// InText is set when the document has no field there.
	InText bool
	// Steps lead to the field from the top of the document. Key is the last, unless that is an index.
	Steps    []string
	Key      string
	OnKey    bool
	IsScalar bool
	// IsLiteral is set on a number or a boolean.
	IsLiteral bool
	Scalar    string
	// Size counts the entries of a map or a list. Children are the keys of a map.
	IsCollection bool
	Size         int
	Children     []string
}

type traceResult struct {
	// Positions lead from the template into its helpers. There are none if the markers could not be trusted.
	Positions []position
	// Own is the index of the position that writes the field, and not only something that goes into it.
	Own  int
	Hits []hit
	// NeedsAbsent is set when the field reads the values of a dependency that is not at hand.
	NeedsAbsent bool
	Took        time.Duration
}

func (r traceResult) isLiteral() bool { return len(r.Positions) > 0 && r.Positions[r.Own].IsLiteral }

// position is a stretch of one of the chart's files.
type position struct {
	File, Start, End int
	// IsLiteral is set when the template has the very text of the field.
	IsLiteral bool
}

var traceTask = worker.NewTask("helm trace", func(q traceRequest) (traceResult, error) {
	start := time.Now()
	r := trace(q, start.Add(q.Time))
	r.Took = time.Since(start)
	return r, nil
})

func trace(q traceRequest, deadline time.Time) (r traceResult) {
	m := markingFor(q)
	if m == nil {
		return r
	}
	offset := q.Document.Offset
	locate := func(start, end int, into *traceResult) (actions string, isLiteral bool) {
		// The document's last line break is not the template's.
		start, end = min(offset+start, len(m.output)), min(offset+end, len(m.output))
		actions = m.locate(start, end, offset+q.LineStart, into)
		return actions, into.isLiteral()
	}
	actions, isLiteral := locate(q.Start, q.End, &r)
	if isLiteral && q.Inside.End > 0 {
		actions, isLiteral = locate(q.Inside.Start, q.Inside.End, &traceResult{})
	}
	if isLiteral || q.InText {
		// A field that is not written may take its default from one on the same line.
		if len(m.run.absent) > 0 && q.IsCollection {
			actions, _ = locate(q.Start, manifest.NextLine(q.Document.Text, q.Start), &traceResult{})
			r.NeedsAbsent = m.run.namesAbsent(actions)
		}
		return r
	}
	p := &prober{marking: m, q: q, actions: actions, deadline: deadline}
	r.Hits = p.find()
	isWhole := func(h hit) bool { return h.Whole && !h.IsMissing }
	r.NeedsAbsent = m.run.namesAbsent(actions) && !slices.ContainsFunc(r.Hits, isWhole)
	return r
}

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
				called = append(called, calledHelpers(one.action.String())...)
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
	for _, name := range helpers {
		if found := m.helper(name); found.root != nil {
			text += " " + found.root.String()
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
		// An action that writes nothing leaves the text as it is.
		found.IsLiteral = len(here) == 1 && strings.HasPrefix(source[found.Start:], m.output[start:end])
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
