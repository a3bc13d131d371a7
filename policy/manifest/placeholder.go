package manifest

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

var (
	placeholder = lazy.Regexp(`\$\{[^{}\n]+\}|\{\{.*?\}\}|\{%.*?%\}`)
	// alertVariable is Prometheus' own syntax, in a rule that lacks its quotes.
	alertVariable = lazy.Regexp(`\{\{ *\$(labels|value)\b`)
)

// HasPlaceholder reports whether text has a ${NAME} or a {{ name }} that some tool is to fill in.
func HasPlaceholder(text string) bool {
	return strings.Contains(text, "{") && placeholder().MatchString(text)
}

// IsPlaceholder reports whether text is nothing but placeholders.
func IsPlaceholder(text string) bool {
	return HasPlaceholder(text) && strings.TrimSpace(placeholder().ReplaceAllString(text, "")) == ""
}

// ParseTemplate is Parse for a document that may have placeholders. Where they break the syntax, it
// reads each as a word, so that the rest of the document can still be judged.
func (d *Document) ParseTemplate(limits Limits) *Tree {
	t := d.Parse(limits)
	if t.Root != nil || t.Objects[0].faults[0].Rule != finding.Syntax || alertVariable().Match(d.Text) {
		return t
	}
	spans := placeholder().FindAllIndex(d.Text, -1)
	if len(spans) == 0 {
		return t
	}
	filled, hasActions := fillPlaceholders(d.Text, spans)
	words := &Tree{Document: d.WithText(filled), Limits: limits, Template: WithPlaceholders}
	problem := words.parse()
	switch {
	case problem == nil:
		words.Document = d
		words.restorePlaceholders(spans)
		words.findObjects()
		t = words
	case t.Objects[0].faults[0].Cause != finding.TemplateSyntax:
		return t
	case !hasActions:
		// The placeholders are not what is wrong with it.
		t.Objects = []*Object{t.unreadable(t.Objects[0].start, problem)}
	}
	if hasActions {
		t.Template = WithActions
	}
	return t
}

// Templating is how far a document depends on a tool that fills it in.
type Templating uint8

// The degrees of templating.
const (
	// AsWritten was read as it stands.
	AsWritten Templating = iota
	// WithPlaceholders could be read only with its placeholders taken as words.
	WithPlaceholders
	// WithActions has lines such as {{ if }}, which add or remove fields. They were left out.
	WithActions
)

// fillPlaceholders keeps every offset. It blanks a line that has nothing else, and writes a word in place of the others.
func fillPlaceholders(text []byte, spans [][]int) (filled []byte, hasActions bool) {
	filled = slices.Clone(text)
	for _, span := range spans {
		letter := "x"
		if line := text[LineStart(text, span[0]):LineEnd(text, span[1])]; IsPlaceholder(string(line)) {
			letter, hasActions = " ", true
		}
		copy(filled[span[0]:], bytes.Repeat([]byte(letter), span[1]-span[0]))
	}
	return filled, hasActions
}

func (t *Tree) restorePlaceholders(spans [][]int) {
	t.Root.Walk(func(n *Node) {
		first := sort.Search(len(spans), func(i int) bool { return spans[i][0] >= n.Start })
		for _, span := range spans[first:] {
			if n.Kind != String || span[1] > n.End {
				break
			}
			n.Value = strings.Replace(n.Value, strings.Repeat("x", span[1]-span[0]), string(t.Document.Text[span[0]:span[1]]), 1)
		}
	})
}
