package manifest

import (
	"bytes"
	"errors"
	"slices"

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

func inserting(problem *fault, at int, text string) slip {
	return slip{problem, Span{Start: at, End: at}, text}
}

// findSlip returns the fault behind a syntax error at an offset, or nil.
func findSlip(text []byte, errorAt int) *fault {
	// Each guess is parsed again, so these bound the work.
	const longestText, mostParsed = 512 << 10, 4 << 20
	if len(text) > longestText {
		return nil
	}
	if problem := misplacedNoBreakSpace(text); problem != nil {
		// At the margin it cannot be in a block of text, so it is a slip even if there is another.
		isAtMargin := problem.Start <= errorAt && problem.Start == LineStart(text, problem.Start)
		if isAtMargin || repairs(withPlainSpaces(text), errorAt) {
			return problem
		}
	}
	above := contentLines(text[:LineEnd(text, errorAt)])
	near := last(above, 4)
	guesses := slices.Concat(
		openQuotes(text, above), openBrackets(text, above), missingComma(text, above),
		tightDashes(text, near), missingColons(text, near), oddIndents(text, above),
	)
	for _, guess := range guesses[:min(len(guesses), mostParsed/len(text))] {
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
	// A bracket that the guess has left open fails anywhere below.
	if cause := parserCauseOf(failure.Message); cause == noticedBelow || cause == flowSeparator {
		return false
	}
	errorLine := position{line: 1}.advance(text, min(errorAt, len(text))).line
	return failure.Mark.Line > errorLine+clearlyFurther
}

// contentLines returns the lines that have more than a comment, each without its line end.
func contentLines(text []byte) []Span {
	var found []Span
	for start, line := range lines(text) {
		if !isBlank(line) {
			found = append(found, Span{Start: start, End: LineEnd(text, start)})
		}
	}
	return found
}

func last[T any](all []T, count int) []T { return all[max(0, len(all)-count):] }

// codeEnd returns where a line's comment, or else its trailing white space, starts.
func codeEnd(text []byte, line Span) int {
	code, _, _ := bytes.Cut(text[line.Start:line.End], []byte(" #"))
	return line.Start + len(bytes.TrimRight(code, " \t"))
}

// openQuotes guesses at the last few lines on which a quoted value does not end.
func openQuotes(text []byte, above []Span) []slip {
	const mostLines, guessesForEach = 3, 2
	var guesses []slip
	for _, line := range slices.Backward(above) {
		at := unclosedQuote(text[line.Start:line.End])
		if at < 0 {
			continue
		}
		at += line.Start
		quote := text[at : at+1]
		problem := syntaxFault(at, "the quote that opens here is not closed on its line").withHint("Add the closing quote.")
		// Inside brackets, and in a key, the quote ends before the line does. There it is as good to take the quotes away.
		unquoted := bytes.ReplaceAll(text[at:line.End], quote, nil)
		beforeComma := line.Start + len(bytes.TrimRight(text[line.Start:line.End], ", "))
		guesses = append(guesses, inserting(problem, beforeComma, string(quote)), slip{problem, Span{Start: at, End: line.End}, string(unquoted)})
		if len(guesses) == mostLines*guessesForEach {
			break
		}
	}
	return guesses
}

// unclosedQuote returns the offset of the first quoted value in a line that has no proper end, or -1.
func unclosedQuote(line []byte) int {
	startsValue := true
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '#' && (i == 0 || IsSpace(line[i-1])):
			return -1
		case startsValue && (c == '"' || c == '\''):
			// The break shows whether the search ran past the line.
			end := closingQuote(append(slices.Clip(line[i:]), '\n'), 0) + i
			if end > len(line) || end < len(line) && bytes.IndexByte([]byte(" \t,:]}"), line[end]) < 0 {
				return i
			}
			i, startsValue = end-1, false
		case !IsSpace(c):
			startsValue = bytes.IndexByte([]byte("-:,[{"), c) >= 0
		}
	}
	return -1
}

var (
	bracketedValue = lazy.Regexp(`^ *(?:- +)*(?:[\w./-]+: +)?([\[{])`)
	tightDash      = lazy.Regexp(`^ *(-)\S`)
	// keyStart matches a key, and what stands where its colon and space belong.
	keyStart = lazy.Regexp(`^[ \t]*(?:- +)*([A-Za-z][\w./-]*|"[^"]*")(:\S|=| +=| +[^\s:]|$)`)
)

// openBrackets guesses at the last line whose value opens a bracket and does not close it.
func openBrackets(text []byte, above []Span) []slip {
	for _, line := range slices.Backward(above) {
		end := codeEnd(text, line)
		code := text[line.Start:end]
		parts := bracketedValue().FindSubmatchIndex(code)
		if parts == nil {
			continue
		}
		opening := code[parts[2]:parts[3]]
		closing := map[byte]string{'[': "]", '{': "}"}[opening[0]]
		if bytes.Count(code, opening) > bytes.Count(code, []byte(closing)) {
			problem := syntaxFault(line.Start+parts[2], "the bracket that opens here is not closed").withHint("Add the closing " + closing + ".")
			return []slip{inserting(problem, end, closing)}
		}
	}
	return nil
}

func tightDashes(text []byte, near []Span) []slip {
	var guesses []slip
	for _, line := range near {
		if parts := tightDash().FindSubmatchIndex(text[line.Start:line.End]); parts != nil {
			problem := syntaxFault(line.Start+parts[2], "there is no space after this dash, so YAML reads no item here").withHint("Put a space after the dash.")
			// The item's other keys stand two or four columns after the dash.
			guesses = append(guesses, inserting(problem, line.Start+parts[3], " "), inserting(problem, line.Start+parts[3], "   "))
		}
	}
	return guesses
}

func missingColons(text []byte, near []Span) []slip {
	var guesses []slip
	for _, line := range near {
		code := text[line.Start:codeEnd(text, line)]
		parts := keyStart().FindSubmatchIndex(code)
		if parts == nil {
			continue
		}
		keyAt, keyEnd := line.Start+parts[2], line.Start+parts[3]
		switch after := code[parts[4]:parts[5]]; {
		case bytes.HasPrefix(after, []byte(":")):
			problem := syntaxFault(keyEnd, "there is no space after this colon, so YAML reads no key here").withHint("Put a space after the colon.")
			guesses = append(guesses, inserting(problem, keyEnd+1, " "))
		case bytes.HasSuffix(after, []byte("=")):
			sign := keyEnd + len(after) - 1
			problem := syntaxFault(sign, "YAML reads no key before an equals sign").withHint("Write a colon and a space in place of the =.")
			guesses = append(guesses, slip{problem, Span{Start: keyEnd, End: sign + 1}, ": "})
		default:
			problem := syntaxFault(keyAt, "this key has no colon").withHint("Put a colon after the key.")
			problem.End = keyEnd
			guesses = append(guesses, inserting(problem, keyEnd, ":"))
		}
	}
	return guesses
}

// missingComma guesses that the line above the error ends an entry inside brackets.
func missingComma(text []byte, above []Span) []slip {
	if len(above) < 2 {
		return nil
	}
	line := above[len(above)-2]
	end := line.Start + len(bytes.TrimRight(text[line.Start:line.End], " \t"))
	if !bytes.HasSuffix(text[:end], []byte(`"`)) {
		end = codeEnd(text, line)
	}
	problem := syntaxFault(end, "there is no comma between this entry and the next").withHint("Put a comma at the end of this line.")
	return []slip{inserting(problem, end, ",")}
}
