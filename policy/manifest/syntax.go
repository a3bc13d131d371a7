package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/policy/finding"
)

var roughError = finding.LazyRegexp(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// fault has the newer parser find the mistake again, since ours gives no column, and often the wrong line.
func (r *yamlReader) fault(err error) *fault {
	failure, ok := errors.AsType[*yaml.LoadError](yaml.Load(r.text, &yaml.Node{}))
	if !ok {
		return r.kubectlOnlyFault(err)
	}
	mark, message := failure.Mark, failure.Message
	// These are noticed far below the line that has the mistake.
	if failure.ContextMark.Line > 0 && (strings.Contains(message, "end of stream") || strings.Contains(message, "expected ':'")) {
		mark = failure.ContextMark
	}
	at := r.seek(mark.Line, mark.Column)
	if mark.Line == 0 {
		at = min(mark.Index, len(r.text))
	}
	if strings.Contains(message, "max depth") {
		return r.tree.tooDeep(at)
	}
	if strings.HasPrefix(message, "unknown anchor") {
		message = "the alias names no anchor above it" // the name may be a password that starts with *
	}
	return r.explain(syntaxFault(at, "%s", strings.TrimSpace(message+" "+failure.ContextMsg)))
}

// kubectlOnlyFault is for YAML that newer parsers read, and kubectl's does not.
func (r *yamlReader) kubectlOnlyFault(err error) *fault {
	line, message := 1, err.Error()
	if parts := roughError().FindStringSubmatch(message); parts != nil {
		line, _ = strconv.Atoi(cmp.Or(parts[1], "1"))
		message = parts[2]
	}
	at := r.seek(line, 1)
	if !strings.Contains(message, "expected ',' or") || !bytes.Contains(r.text[at:], []byte("?")) {
		return r.explain(syntaxFault(at, "%s", message))
	}
	return syntaxFault(at+bytes.IndexByte(r.text[at:], '?'), "%s", message).withHint("Inside [ ] or { }, quote a value that holds a ?.")
}

const (
	templateHint  = "This looks like a template. Render it first: helm template CHART | kubevet validate -"
	longestSearch = 64 << 10
)

// templateLine matches a template's action at the top level, where no block of text can hold it.
var templateLine = finding.LazyRegexp(`(?m)^(\{\{|\{%)|\.Values\.`)

// IsTemplate reports whether the object cannot be read because it has yet to be rendered.
func (o *Object) IsTemplate() bool {
	if !o.Unreadable || o.faults[0].Hint != templateHint {
		return false
	}
	// These are Prometheus' own, in a rule that lacks its quotes.
	text := o.tree.document.Text
	return !bytes.Contains(text, []byte("{{ $labels.")) && !bytes.Contains(text, []byte("{{ $value"))
}

// explain adds a hint for the usual causes of broken YAML.
func (r *yamlReader) explain(problem *fault) *fault {
	line := r.text[lineStart(r.text, problem.start):lineEnd(r.text, problem.start)]
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	says := func(words string) bool { return strings.Contains(problem.Message, words) }
	switch {
	case problem.Rule != finding.Syntax:
	case bytes.Contains(line, []byte("{{")), templateLine().Match(r.text[:min(len(r.text), longestSearch)]):
		problem.Hint = templateHint
	case bytes.Contains(indentation, []byte("\t")), says("tab character"):
		problem.Hint = "Indent with spaces. YAML forbids tabs there."
	case bytes.HasPrefix(line, []byte("```")):
		problem.Hint = "Remove the Markdown fence around the manifest."
	case bytes.Contains(r.text, []byte(":\u00a0")), bytes.Contains(r.text, []byte("\n\u00a0")):
		problem.Hint = "The text has no-break spaces (U+00A0), as copying from a web page leaves. Replace them with plain ones."
	case bytes.HasPrefix(bytes.TrimSpace(r.text), []byte("//")), r.text[skipBlank(r.text, 0)] == '{' && bytes.Contains(r.text, []byte("// ")):
		problem.Hint = "Remove the // comments. JSON has none."
	case r.text[skipBlank(r.text, 0)] == '%':
		problem.Hint = "Remove the directive. kubectl cannot read one."
	case says("names no anchor") && r.tree.document.list != nil:
		problem.Hint = "The items of a List this large are read one by one, and cannot share anchors."
	case says("names no anchor"):
		problem.Hint = "Quote a value that starts with *. An anchor does not reach past ---."
	case says("mapping values are not allowed"):
		problem.Hint = `Check the indentation of this line, or quote a value that holds ": ".`
	case says("expected key"), says("expected '-'"):
		problem.Hint = "Line this up with the keys or items above it."
	}
	return problem
}
