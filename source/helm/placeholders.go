package helm

import (
	"bytes"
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

// someDigit takes the place of a ${NAME}, since it fits in a name, a version and a quantity.
const someDigit = "7"

func (h placeholder) withDigits() string { return variable().ReplaceAllString(h.text, someDigit) }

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
func (p *prepared) isOfPlaceholder(q request, f failure) bool {
	if !q.MayHavePlaceholders || f.IsSyntax {
		return false
	}
	given, _ := givenValues(q) // they have been merged before
	all := placeholdersIn(given)
	switch {
	case f.IsSchema:
		return f.OnKey && variable().MatchString(f.Key[len(f.Key)-1]) || slices.ContainsFunc(all, f.refuses)
	case f.IsDemand && p.demandsOtherValue(q, f, all):
		return true
	}
	return len(all) > 0 && rendersWhenFilled(q, given, all)
}

// refuses reports whether a schema's failure is about the placeholder.
func (f failure) refuses(h placeholder) bool {
	if f.IsChoice {
		return len(h.key) >= len(f.Key) && slices.Equal(h.key[:len(f.Key)], f.Key)
	}
	return !f.OnKey && slices.Equal(h.key, f.Key) && (f.Keyword != "type" || h.mayBeAnyType())
}

// demandsOtherValue reports whether a required or a fail tests a placeholder. No stand-in is likely to pass such a test.
func (p *prepared) demandsOtherValue(q request, f failure, all []placeholder) bool {
	test := p.testAt(f)
	if variable().MatchString(f.Message) || variable().MatchString(q.Namespace) && strings.Contains(test, ".Release.Namespace") {
		return true
	}
	for _, chain := range valuesChain().FindAllStringSubmatch(test, -1) {
		// A subchart's template names only the end of a key.
		steps := strings.Split(chain[1], ".")[1:]
		isRead := func(h placeholder) bool { return slices.Equal(h.key[max(len(h.key)-len(steps), 0):], steps) }
		if len(steps) > 0 && slices.ContainsFunc(all, isRead) {
			return true
		}
	}
	return false
}

var (
	callsFail = lazy.Regexp(`[{(|]-?\s*fail\b`)
	opensIf   = lazy.Regexp(`\{\{-?\s*(else )?if\b`)
)

// testAt is the line of a demand. For a fail, it starts at the condition above it.
func (p *prepared) testAt(f failure) string {
	line := p.lineAt(f)
	if !callsFail().MatchString(line) {
		return line
	}
	lines := bytes.Split(p.files.Files[f.File].Data, []byte("\n"))
	lines = lines[:min(f.Line, len(lines))]
	for i, above := range slices.Backward(lines) {
		if opensIf().Match(above) {
			return string(bytes.Join(lines[i:], []byte("\n")))
		}
	}
	return line
}

// rendersWhenFilled tries a number, a boolean and a string for the placeholders, and then the chart's defaults.
func rendersWhenFilled(q request, given map[string]any, all []placeholder) bool {
	rendersWith := func(standIn func(key []string) any) bool {
		var filled any = given
		for _, h := range all {
			var value any = h.withDigits()
			if h.mayBeAnyType() {
				value = standIn(h.key)
			}
			filled = replaced(filled, h.key, value)
		}
		return failureWith(q, filled) == nil
	}
	for _, standIn := range []any{7.0, true, someDigit} {
		if rendersWith(func([]string) any { return standIn }) {
			return true
		}
	}
	defaults := defaultsFor(q, given, all)
	return rendersWith(func(key []string) any {
		// An empty value would only switch off the part of the template that reads it.
		if standard, _ := valueAt(defaults, key); standard != nil && standard != "" {
			return standard
		}
		return someDigit
	})
}

// defaultsFor returns the values that the chart and its subcharts would have without the placeholders.
func defaultsFor(q request, given map[string]any, all []placeholder) map[string]any {
	for _, h := range all {
		if _, isInMaps := valueAt(given, h.key); isInMaps {
			given = replaced(given, h.key, removed{}).(map[string]any)
		}
	}
	run, failed := prepareWith(q, given)
	if failed != nil {
		return nil
	}
	return run.values()
}
