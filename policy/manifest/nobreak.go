package manifest

import (
	"bytes"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
)

// NoBreakSpace looks like a space, and is a letter to YAML. NoBreakSpaceHint says what to do about one.
const (
	NoBreakSpace     = "\u00a0"
	NoBreakSpaceHint = "Copying from a web page leaves no-break spaces (U+00A0). Replace all of them with plain spaces."
)

var spaceAsSyntax = lazy.Regexp(`(?m)^ *(?:- +)*(?:[\w./-]+:|"[^"\n]*":|-)?(\x{a0})`)

func withPlainSpaces(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(NoBreakSpace), []byte(" "))
}

// misplacedNoBreakSpace finds the first one that stands where YAML needs a space.
func misplacedNoBreakSpace(text []byte) *fault {
	if !bytes.Contains(text, []byte(NoBreakSpace)) {
		return nil
	}
	parts := spaceAsSyntax().FindSubmatchIndex(text)
	if parts == nil {
		return nil
	}
	return noBreakSpaceFault(parts[2])
}

func noBreakSpaceFault(at int) *fault {
	return syntaxFault(at, "this is a no-break space (U+00A0), which YAML takes as a letter").withHint(NoBreakSpaceHint)
}

// noBreakIndent finds a key that starts with one. Such text parses, with each key at the wrong depth.
func (t *Tree) noBreakIndent() (problem *fault) {
	if !bytes.Contains(t.Document.Text, []byte(NoBreakSpace)) {
		return nil
	}
	t.Root.Walk(func(n *Node) {
		for key := range Pairs(n.Entries) {
			isFirst := problem == nil || key.Start < problem.Start
			if key.Plain && strings.HasPrefix(strings.TrimPrefix(key.Value, "-"), NoBreakSpace) && isFirst {
				problem = noBreakSpaceFault(key.Start)
			}
		}
	})
	return problem
}
