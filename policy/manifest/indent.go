package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// indentation is how far a line is indented: from the margin, and from the nearest line above that is indented less.
type indentation struct{ spaces, step int }

func indentations(text []byte, content []Span) []indentation {
	all := make([]indentation, len(content))
	var open []int
	for i, line := range content {
		spaces := line.End - line.Start - len(bytes.TrimLeft(text[line.Start:line.End], " "))
		for len(open) > 0 && open[len(open)-1] >= spaces {
			open = open[:len(open)-1]
		}
		all[i] = indentation{spaces, spaces}
		if len(open) > 0 {
			all[i].step -= open[len(open)-1]
		}
		open = append(open, spaces)
	}
	return all
}

// oddIndents guesses that the line out of place is not the error's own, but one above it. A parser
// takes the first line of a block as its measure, and blames the next. The rest of the document
// shows which of the two is unusual.
func oddIndents(text []byte, above []Span) []slip {
	const mostLines = 3
	if len(above) < 2 {
		return nil
	}
	all := indentations(text, contentLines(text))
	steps, margins, odd := map[int]int{}, map[int]int{}, 0
	for _, line := range all {
		steps[line.step]++
		margins[line.spaces]++
		odd += line.spaces % 2
	}
	fewAreOdd := odd > 0 && odd <= max(1, len(all)/8)
	blamed := all[len(above)-1]
	isOdder := func(line indentation) bool {
		switch {
		case line.step == 0:
			return false
		case fewAreOdd:
			return line.spaces%2 == 1 && blamed.spaces%2 == 0
		}
		return cmp.Or(steps[line.step]-steps[blamed.step], margins[line.spaces]-margins[blamed.spaces]) < 0
	}

	var suspects []int
	outermost := len(text)
	for i, line := range slices.Backward(all[:len(above)-1]) {
		// Only the blocks that are still open at the error count.
		if line.spaces < outermost && isOdder(line) {
			suspects = append(suspects, i)
		}
		outermost = min(outermost, line.spaces)
	}

	var guesses []slip
	// The outermost comes first, since it makes the lines inside it look odd too.
	for _, i := range slices.Backward(last(suspects, mostLines)) {
		start, spaces := above[i].Start, all[i].spaces
		for _, meant := range []int{spaces - 1, spaces + 1, blamed.spaces} {
			problem := syntaxFault(start+spaces, "this line is indented by %d, where the lines below it need %d", spaces, meant).
				withHint("Line this up with the keys or items below it.")
			guesses = append(guesses, slip{problem, Span{Start: start, End: start + spaces}, strings.Repeat(" ", meant)})
		}
	}
	return guesses
}
