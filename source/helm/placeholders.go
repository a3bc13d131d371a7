package helm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
)

// This file runs in a worker.

// Only ${NAME} counts. Braces in a value that Helm can read are for tpl, or for the program that is deployed.
var variable = lazy.Regexp(`\$\{[^{}]+\}`)

// placeholder is a value of the release that holds a ${NAME}.
type placeholder struct {
	key  []string
	text string
}

// withDigits puts a digit for each ${NAME}, since that fits in a name, a version and a quantity.
func (h placeholder) withDigits() string { return variable().ReplaceAllString(h.text, "7") }

// mayBeAnyType is false where text is left, whatever is filled in.
func (h placeholder) mayBeAnyType() bool { return strings.Trim(h.withDigits(), "0123456789.") == "" }

func placeholdersIn(values map[string]any) (all []placeholder) {
	visitValues(nil, values, func(key []string, value any) {
		if text, _ := value.(string); variable().MatchString(text) {
			all = append(all, placeholder{slices.Clone(key), text})
		}
	})
	return all
}

// isOfPlaceholder reports whether a failure may be gone once the release's placeholders are filled in.
// In doubt it holds, since a skip does less harm than a false error.
func (p *prepared) isOfPlaceholder(q request, f failure) bool {
	if !q.MayHavePlaceholders || f.IsSyntax {
		return false
	}
	given, _ := givenValues(q) // they have been merged before
	all := placeholdersIn(given)
	switch {
	case variable().MatchString(f.Message):
		return true
	case f.IsSchema:
		return slices.ContainsFunc(all, f.refuses)
	case f.File == noFile:
		return false
	}
	text := p.templatesOf(f)
	read := slices.DeleteFunc(all, func(h placeholder) bool { return !h.mayBeReadBy(text) })
	if f.IsDemand {
		// No stand-in is likely to pass a chart's own test.
		return len(read) > 0 || variable().MatchString(q.Namespace) && strings.Contains(text, ".Release.Namespace")
	}
	// The message quotes the action that has failed.
	if slices.ContainsFunc(read, func(h placeholder) bool { return namesStep(f.Message, h.key[len(h.key)-1]) }) {
		return true
	}
	return len(read) > 0 && !f.isRepeatedBy(failureWith(q, withoutPlaceholders(given, read)))
}

func (h placeholder) mayBeReadBy(template string) bool {
	return slices.ContainsFunc(h.key, func(step string) bool { return namesStep(template, step) })
}

// refuses reports whether a schema's failure may be about the placeholder.
func (f failure) refuses(h placeholder) bool {
	switch {
	case f.IsConditional:
		return true
	case f.IsChoice, f.Keyword == "minItems":
		return len(h.key) >= len(f.Key) && slices.Equal(h.key[:len(f.Key)], f.Key)
	}
	return !f.OnKey && slices.Equal(h.key, f.Key) && (f.Keyword != "type" || h.mayBeAnyType())
}

// withoutPlaceholders leaves a value that may be anything to the chart's default, and fills the others with digits.
func withoutPlaceholders(given map[string]any, placeholders []placeholder) any {
	var values any = given
	for _, h := range placeholders {
		if _, isInMaps := valueAt(given, h.key); isInMaps && h.mayBeAnyType() {
			values = replaced(values, h.key, removed{})
		} else {
			values = replaced(values, h.key, h.withDigits())
		}
	}
	return values
}
