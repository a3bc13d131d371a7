package manifest

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/internal/lazy"
)

// A parser notices most slips only on a later line. So each slip that could explain an error is
// undone in turn, and counts as the cause if the parser then gets clearly further.

// slip is a guess at a mistake, with the edit that would undo it.
type slip struct {
	*fault
	remove Span
	insert string
}

const (
	// longestRepaired bounds the work, since each guess is parsed again.
	longestRepaired = 512 << 10
	noBreakSpace    = "\u00a0"
)

// findSlip returns the fault behind a syntax error at an offset, or nil.
func findSlip(text []byte, errorAt int) *fault {
	if len(text) > longestRepaired {
		return nil
	}
	if problem := misplacedNoBreakSpace(text); problem != nil && repairs(bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" ")), errorAt) {
		return problem
	}
	near := linesUpTo(text, errorAt, 3)
	for _, guess := range slices.Concat(openQuotes(text, errorAt), missingColons(text, near), oddIndents(text, near)) {
		if repairs(slices.Concat(text[:guess.remove.Start], []byte(guess.insert), text[guess.remove.End:]), errorAt) {
			return guess.fault
		}
	}
	return nil
}

// repairs reports whether text parses, or fails only several lines below the first error, at some other slip.
func repairs(text []byte, errorAt int) bool {
	const clearlyFurther = 5
	err := yaml.Load(text, &yaml.Node{})
	failure, isSyntax := errors.AsType[*yaml.LoadError](err)
	if !isSyntax {
		return err == nil
	}
	errorLine := position{line: 1}.advance(text, min(errorAt, len(text))).line
	return failure.Mark.Line > errorLine+clearlyFurther && parserCauseOf(failure.Message) != noticedBelow
}

// linesUpTo returns the last few lines with content, of which the last holds offset.
func linesUpTo(text []byte, offset, count int) []Span {
	var found []Span
	for start, line := range lines(text[:LineEnd(text, offset)]) {
		if !isBlank(line) {
			found = append(found, Span{Start: start, End: LineEnd(text, start)})
		}
	}
	return found[max(0, len(found)-count):]
}

var (
	unclosedQuote = lazy.Regexp(`^ *(?:- +)*(?:[^\s"'#][^#]*?: +)?("(?:[^"\\]|\\.)*|'(?:[^']|'')*)$`)
	tightColon    = lazy.Regexp(`^ *(?:- +)*([A-Za-z][\w./-]*:)[^\s/][^#]*$`)
	noColon       = lazy.Regexp(`^ *(?:- +)*([A-Za-z][\w./-]*)(?: +[^\s#].*| *)$`)
	spaceAsSyntax = lazy.Regexp(`(?m)^ *(?:- +)*(?:[\w./-]+:|-)?(\x{a0})`)
)

// openQuotes guesses at the last few lines above the error on which a quoted value does not end.
func openQuotes(text []byte, errorAt int) []slip {
	var guesses []slip
	for start := range lines(text[:LineEnd(text, errorAt)]) {
		end := LineEnd(text, start)
		if parts := unclosedQuote().FindSubmatchIndex(text[start:end]); parts != nil {
			quote := start + parts[2]
			problem := syntaxFault(quote, "the quote that opens here is not closed on its line").withHint("Add the closing quote.")
			guesses = append(guesses, slip{problem, Span{Start: end, End: end}, string(text[quote])})
		}
	}
	slices.Reverse(guesses)
	return guesses[:min(len(guesses), 3)]
}

func missingColons(text []byte, near []Span) []slip {
	var guesses []slip
	for _, line := range near {
		content := text[line.Start:line.End]
		if bytes.Contains(content, []byte(": ")) {
			continue
		}
		if parts := tightColon().FindSubmatchIndex(content); parts != nil {
			at := line.Start + parts[3]
			problem := syntaxFault(at-1, "there is no space after this colon, so YAML reads no key here").withHint("Put a space after the colon.")
			guesses = append(guesses, slip{problem, Span{Start: at, End: at}, " "})
		} else if parts := noColon().FindSubmatchIndex(content); parts != nil {
			at := line.Start + parts[3]
			problem := syntaxFault(line.Start+parts[2], "this key has no colon").withHint("Put a colon after the key.")
			problem.End = at
			guesses = append(guesses, slip{problem, Span{Start: at, End: at}, ":"})
		}
	}
	return guesses
}

// oddIndents guesses that the line above the error, and not the error's own, is the one out of line.
// That is so when it is the first of its map, and is one space off from the lines that follow.
func oddIndents(text []byte, near []Span) []slip {
	if len(near) < 3 {
		return nil
	}
	indent := func(line Span) int {
		return line.End - line.Start - len(bytes.TrimLeft(text[line.Start:line.End], " "))
	}
	parent, first, second := near[0], near[1], near[2]
	isOff := indent(first) != indent(second) && (indent(first)-indent(parent))%2 == 1 && (indent(second)-indent(parent))%2 == 0
	if !isOff || indent(second) <= indent(parent) {
		return nil
	}
	problem := syntaxFault(first.Start+indent(first), "this line is indented by %d, and the next by %d", indent(first), indent(second)).
		withHint("Line this up with the keys below it.")
	return []slip{{problem, Span{Start: first.Start, End: first.Start + indent(first)}, strings.Repeat(" ", indent(second))}}
}

// misplacedNoBreakSpace finds the first U+00A0 that stands where YAML needs a space.
func misplacedNoBreakSpace(text []byte) *fault {
	if !bytes.Contains(text, []byte(noBreakSpace)) {
		return nil
	}
	parts := spaceAsSyntax().FindSubmatchIndex(text)
	if parts == nil {
		return nil
	}
	return noBreakSpaceFault(parts[2])
}

func noBreakSpaceFault(at int) *fault {
	return syntaxFault(at, "this is a no-break space (U+00A0), which YAML takes as a letter").
		withHint("Copying from a web page leaves these. Replace all of them with plain spaces.")
}

// noBreakIndent finds a key that starts with U+00A0. Such text parses, with each key at the wrong depth.
func (t *Tree) noBreakIndent() (problem *fault) {
	if !bytes.Contains(t.Document.Text, []byte(noBreakSpace)) {
		return nil
	}
	t.Root.Walk(func(n *Node) {
		for key := range Pairs(n.Entries) {
			isFirst := problem == nil || key.Start < problem.Start
			if key.Plain && strings.HasPrefix(strings.TrimPrefix(key.Value, "-"), noBreakSpace) && isFirst {
				problem = noBreakSpaceFault(key.Start)
			}
		}
	})
	return problem
}
