// Package cost bounds the work in regular expressions and quantities. Kubernetes' code cannot be
// stopped once it is inside one, and its own CEL budget counts a pattern's text, not its program.
package cost

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const (
	// Budget is in steps of a regular expression over one byte. It stands for about two seconds.
	Budget = 200_000_000
	// LargestProgram bounds all the patterns and expressions in one CRD or policy.
	LargestProgram = 1_000_000
)

// Pattern estimates the instructions of a regular expression without compiling it.
func Pattern(pattern string) int {
	if len(pattern) > LargestProgram || !strings.Contains(pattern, "{") {
		return len(pattern)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	return instructions(parsed)
}

func instructions(re *syntax.Regexp) int {
	count := 1
	if re.Op == syntax.OpLiteral {
		count = len(re.Rune)
	}
	for _, sub := range re.Sub {
		count += instructions(sub)
	}
	if re.Op == syntax.OpRepeat {
		count *= max(re.Min, re.Max, 1)
	}
	return count
}

// HoldsHugeNumber reports whether code or JSON quotes a string that satisfies manifest.IsHugeNumber.
func HoldsHugeNumber(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`"':,{}[]`, r) }), manifest.IsHugeNumber)
}

var (
	patternCall    = finding.LazyRegexp(`\b(?:matches|find|findAll)\s*\((?:[^(),]*,)?\s*([rR]?["'])?`)
	stringLiterals = finding.LazyRegexp(`(?s)""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
)

// Rules sums up the CEL expressions of one CRD or policy.
type Rules struct {
	// program counts the instructions of the patterns that the expressions spell out.
	program int
	// source weighs the expressions themselves. Type checking grows faster than their length.
	source int
	// computed is set when a pattern comes from the data. quantities is set when one is parsed.
	computed, quantities bool
}

// Add takes in one expression.
func (r *Rules) Add(expression string) {
	if expression != "" {
		r.source += 100 + len(expression) + len(expression)*len(expression)/1000
	}
	if strings.Contains(expression, "uantity") {
		r.quantities = true
		if HoldsHugeNumber(expression) {
			r.program += LargestProgram + 1
		}
	}
	if !strings.Contains(expression, "matches") && !strings.Contains(expression, "find") {
		return
	}
	calls := patternCall().FindAllStringSubmatch(expression, -1)
	if len(calls) == 0 {
		return
	}
	r.computed = r.computed || slices.ContainsFunc(calls, func(call []string) bool { return call[1] == "" })
	for _, literal := range stringLiterals().FindAllString(expression, -1) {
		// An escape of CEL's that Go's syntax lacks must not hide the repeats.
		r.program += max(Pattern(literal), Pattern(strings.ReplaceAll(literal, `\`, "")))
	}
}

// Size weighs the work of compiling the rules, in the unit of LargestProgram.
func (r *Rules) Size() int { return r.program + r.source }

// Affordable reports whether the rules can run on some generic JSON values within the budget.
func (r *Rules) Affordable(values ...any) bool {
	if r.program == 0 && !r.computed && !r.quantities {
		return true
	}
	longest, program, huge := 0, r.program, false
	eachString(values, func(text string) {
		longest = max(longest, len(text))
		huge = huge || r.quantities && manifest.IsHugeNumber(text)
		// Any string could be the pattern. Most are prose, so only what their repeats add is counted.
		if r.computed {
			program = max(program, r.program+Pattern(text)-len(text))
		}
	})
	return !huge && program <= LargestProgram && program*longest <= Budget
}

func eachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, item := range value {
			eachString(item, visit)
		}
	case map[string]any:
		for key, item := range value {
			visit(key)
			eachString(item, visit)
		}
	}
}

// Refusal is the finding for work past the budget.
func Refusal(what string) finding.Finding {
	return finding.Limit.New("", "%s would take too long: its regular expressions, CEL rules or quantities are too large", what).
		WithHint("Use fewer counted repeats such as {1000}, and put a maxLength on the strings that they match.")
}
