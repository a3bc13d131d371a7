package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

// parserCause is what an error of the YAML library means. The library gives nothing but words.
type parserCause int

const (
	otherCause parserCause = iota
	// noticedBelow is reported far below the line that has the mistake.
	noticedBelow
	tooDeep
	unknownAnchor
	tabIndent
	colonInValue
	misaligned
	flowSeparator
	afterValue
)

type parserPhrase struct {
	words string
	cause parserCause
}

var parserPhrases = []parserPhrase{
	{"end of stream", noticedBelow},
	{"expected ':'", noticedBelow},
	{"max depth", tooDeep},
	{"unknown anchor", unknownAnchor},
	{"tab character", tabIndent},
	{"mapping values are not allowed", colonInValue},
	{"expected key", misaligned},
	{"expected '-'", misaligned},
	{"expected ',' or", flowSeparator},
	{"expected <document start>", afterValue},
}

func parserCauseOf(message string) parserCause {
	for _, phrase := range parserPhrases {
		if strings.Contains(message, phrase.words) {
			return phrase.cause
		}
	}
	return otherCause
}

var roughError = lazy.Regexp(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// syntaxError has the newer parser find the mistake again, since ours gives no column, and often the wrong line.
func (r *yamlReader) syntaxError(err error) *fault {
	failure, ok := errors.AsType[*yaml.LoadError](yaml.Load(r.text, &yaml.Node{}))
	if !ok || failure.Mark == (yaml.Mark{}) {
		return r.kubectlOnlyError(err)
	}
	mark, message, cause := failure.Mark, failure.Message, parserCauseOf(failure.Message)
	if cause == noticedBelow && failure.ContextMark.Line > 0 {
		mark = failure.ContextMark
	}
	at := r.seek(mark.Line, mark.Column)
	if mark.Line == 0 {
		at = min(mark.Index, len(r.text))
	}
	switch cause {
	case tooDeep:
		return r.tree.tooDeep(at)
	case unknownAnchor:
		message = "the alias names no anchor above it" // the name may be a password that starts with *
	}
	problem := r.explain(syntaxFault(at, "%s", strings.TrimSpace(message+" "+failure.ContextMsg)), cause)
	if problem.Cause == finding.TemplateSyntax || cause == tabIndent || cause == unknownAnchor {
		return problem
	}
	return cmp.Or(findSlip(r.text, at), problem)
}

// kubectlOnlyError is for YAML that newer parsers read, and kubectl's does not.
func (r *yamlReader) kubectlOnlyError(err error) *fault {
	line, message := 1, err.Error()
	if parts := roughError().FindStringSubmatch(message); parts != nil {
		line, _ = strconv.Atoi(cmp.Or(parts[1], "1"))
		message = parts[2]
	}
	r.at = position{0, 1, 1}
	at, cause := r.seek(line, 1), parserCauseOf(message)
	if mark := bytes.IndexByte(r.text[at:], '?'); cause == flowSeparator && mark >= 0 {
		return syntaxFault(at+mark, "%s", message).withHint("Inside [ ] or { }, quote a value that holds a ?.")
	}
	return r.explain(syntaxFault(at, "%s", message), cause)
}

var tabBeforeNothing = lazy.Regexp(`(?m)(?:^|\r)[ ?:-]*(\t)[ \t]*(?:#|\r|$)`)

// tabBeforeComment finds a tab in a line that has at most a comment. Our parser passes over one among comments, and kubectl's does not.
func (r *yamlReader) tabBeforeComment() *fault {
	if bytes.IndexByte(r.text, '\t') < 0 {
		return nil
	}
	tabs := tabBeforeNothing().FindAllSubmatchIndex(r.text, -1)
	if tabs == nil {
		return nil
	}
	err := kubectlError(r.text)
	if err == nil {
		return nil
	}
	// Those above the line of kubectl's error are in blocks of text.
	from := r.kubectlOnlyError(err).Start
	first := max(0, slices.IndexFunc(tabs, func(tab []int) bool { return tab[2] >= from }))
	return syntaxFault(tabs[first][2], "kubectl cannot read a tab here, even in a line with nothing else").withHint(indentWithSpaces)
}

const indentWithSpaces = "Indent with spaces. YAML forbids tabs there."

// explain adds a hint for the usual causes of broken YAML.
func (r *yamlReader) explain(problem *fault, cause parserCause) *fault {
	start := LineStart(r.text, problem.Start)
	line := r.text[start:LineEnd(r.text, problem.Start)]
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	first := r.text[min(SkipBlank(r.text, 0), len(r.text)-1)]
	switch {
	case problem.Rule != finding.Syntax:
	case hasBraces(line), IsPlaceholder(string(lineAbove(r.text, start))), IsPlaceholder(string(line)):
		problem.Cause = finding.TemplateSyntax
		problem.Hint = "This looks like a template. Render it first, or quote a value that holds braces."
	case bytes.Contains(indentation, []byte("\t")), cause == tabIndent:
		problem.Hint = indentWithSpaces
	case bytes.HasPrefix(line, []byte("```")):
		problem.Hint = "Remove the Markdown fence around the manifest."
	case bytes.HasPrefix(bytes.TrimSpace(r.text), []byte("//")), first == '{' && bytes.Contains(r.text, []byte("// ")):
		problem.Hint = "Remove the // comments. JSON has none."
	case first == '%':
		problem.Hint = "Remove the directive. kubectl cannot read one."
	case cause == unknownAnchor && r.tree.Document.list != nil:
		problem.Hint = "The items of a List this large are read one by one, and cannot share anchors."
	case cause == unknownAnchor, bytes.HasSuffix(r.text[:problem.Start], []byte(" *")):
		problem.Hint = "Quote a value that starts with *. An anchor does not reach past ---."
	case cause == colonInValue:
		problem.Hint = `Check the indentation of this line, or quote a value that holds ": ".`
	case cause == afterValue:
		problem.Hint = "The document has ended before this. Remove it, or put a line with --- above it."
	case cause == misaligned:
		problem.Hint = "Line this up with the keys or items above it."
	}
	return problem
}

// hasBraces reports whether a line has a template's braces before any comment.
func hasBraces(line []byte) bool {
	code, _, _ := bytes.Cut(line, []byte(" #"))
	return bytes.Contains(code, []byte("{{")) || bytes.Contains(code, []byte("{%"))
}

// lineAbove returns the nearest line before the one at start that is not empty.
func lineAbove(text []byte, start int) []byte {
	above := bytes.TrimRight(text[:start], " \t\r\n")
	return above[LineStart(above, len(above)):]
}
