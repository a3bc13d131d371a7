// Package finding describes what is wrong with an object, and lists the rules that can say so.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Finding is one fault. The stage that finds it says what and which field; the trace stage adds the place.
type Finding struct {
	Rule    Rule
	Cause   Cause
	Warning bool
	Type    field.ErrorType
	Field   Path
	// Message is Kubernetes' own where it has one. Explanation says the same more plainly, if that is needed.
	Message, Explanation string
	Hint                 string
	// Option is a setting that bears on the finding.
	Option Option
	// Value is the refused value, if it is a scalar. It narrows the place when the path names a whole map or list.
	Value string
	// Details are facts of the cause. Each cause says which.
	Details []string
	Fix     Fix

	// At is the path to point at, when Field is not the one that the file has.
	At Path
	// OnKey points at the field's name and not at its value.
	OnKey bool
	// Span is the place in the document's text, for a fault in the text itself.
	Span *Span

	// Place is where a person must edit.
	Place   Place
	Related []Related
}

// Span is a stretch of a document, in bytes.
type Span struct{ Start, End int }

// Fix is the one safe way to mend a finding. At most one field is set.
type Fix struct {
	Quote bool   // put the value in quotes
	Key   string // give the field this name
	Value string // write this value
}

// New returns a finding with the rule's usual severity.
func (r Rule) New(path Path, format string, args ...any) Finding {
	return Finding{Rule: r, Warning: r.Describe().Warning, Field: path, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns f with advice for the author.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// WithHelp returns f with its rule's general advice.
func (f Finding) WithHelp() Finding {
	f.Hint = f.Rule.Describe().Help
	return f
}

// WithOption returns f with the setting that bears on it.
func (f Finding) WithOption(name OptionName, value string) Finding {
	f.Option = Option{name, value}
	return f
}

// WithRelated returns f with one more place to look at.
func (f Finding) WithRelated(role Role, place Place) Finding {
	f.Related = append(slices.Clip(f.Related), Related{Role: role, Place: place})
	return f
}

// WithOtherField returns f with the field of the same object that it conflicts with.
func (f Finding) WithOtherField(path Path) Finding {
	f.Related = append(slices.Clip(f.Related), Related{Role: OtherField, Field: path})
	return f
}

// Path is the path to point at.
func (f *Finding) Path() Path { return cmp.Or(f.At, f.Field) }

// Sentence is a message led by its field, unless it names that itself.
func Sentence(path Path, message string) string {
	if path == "" || strings.Contains(message, `"`+string(path)+`"`) {
		return message
	}
	return string(path) + ": " + message
}

// IsError reports whether the finding is more than a warning.
func IsError(f Finding) bool { return !f.Warning }

// HasErrors reports whether any finding is more than a warning.
func HasErrors(found []Finding) bool { return slices.ContainsFunc(found, IsError) }

// HasRule reports whether any finding is of the rule.
func HasRule(found []Finding, rule Rule) bool {
	return slices.ContainsFunc(found, func(f Finding) bool { return f.Rule == rule })
}

// Distinct drops each finding that repeats an earlier one.
func Distinct(found []Finding) []Finding {
	if len(found) < 2 {
		return found
	}
	type key struct {
		rule            Rule
		path            Path
		message, source string
		line            int
		span            *Span
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(found, func(f Finding) bool {
		k := key{f.Rule, f.Path(), f.Message, f.Place.Source, f.Place.Line, f.Span}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}
