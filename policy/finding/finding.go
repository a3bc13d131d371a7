// Package finding describes what is wrong with an object, and lists the rules that can say so.
package finding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/api"
)

// Finding is one fault, known by its field path. Package manifest gives it a line and column.
type Finding struct {
	Rule    *Rule
	Warning bool
	Type    field.ErrorType
	Field   string
	Message string
	Hint    string

	// At is the path to point at, when Field is not the one that the file has.
	At string
	// Span is the place as byte offsets in the document, for a fault in the text itself.
	Span *[2]int
	// OnKey points at the field's name and not at its value.
	OnKey bool
	// Value is the refused value. It narrows the place when the path names a whole map or list.
	Value any
	// Allowed lists the supported values, when the rule has such a list.
	Allowed []string
	Fix     Fix
}

// Fix is the one safe way to mend a finding. At most one field is set.
type Fix struct {
	Quote bool   // put the value in quotes
	Key   string // give the field this name
	Value string // write this value
}

// New returns a finding with the rule's usual severity.
func (r *Rule) New(path, format string, args ...any) Finding {
	return Finding{Rule: r, Warning: r.Warning, Field: path, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns f with advice for the author.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// Path is the path to point at.
func (f *Finding) Path() string {
	if f.At != "" {
		return f.At
	}
	return f.Field
}

// FromErrors converts Kubernetes' field errors, and keeps their wording.
func (r *Rule) FromErrors(errs field.ErrorList) []Finding {
	var found []Finding
	room := 1 << 20
	for _, err := range errs {
		// Some rules quote a whole list in the error about each of its items.
		worded := *err
		if room < 0 {
			worded.BadValue = field.OmitValueType{}
		}
		f := Finding{Rule: r, Warning: r.Warning, Type: err.Type, Field: err.Field, Message: worded.ErrorBody(), Value: err.BadValue}
		room -= len(f.Message)
		if f.Field == "<nil>" || f.Field == "[]" {
			f.Field = ""
		}
		if err.Type == field.ErrorTypeNotSupported {
			for _, quoted := range quotedWord().FindAllStringSubmatch(err.Detail, -1) {
				f.Allowed = append(f.Allowed, quoted[1])
			}
		}
		found = append(found, f)
	}
	return found
}

// FromWarnings converts Kubernetes' warnings, most of which read "path: text".
func (r *Rule) FromWarnings(warnings []string) []Finding {
	var found []Finding
	for _, text := range warnings {
		f := Finding{Rule: r, Warning: true, Message: text}
		if parts := leadingPath().FindStringSubmatch(text); parts != nil {
			f.Field = parts[1]
			if parts[2] == ": " {
				f.Message = text[len(parts[0]):]
			}
		}
		found = append(found, f)
	}
	return found
}

// Describe is a placed finding's message, led by its field unless it names that itself.
func Describe(f api.Finding) string {
	if f.Field == "" || strings.Contains(f.Message, `"`+f.Field+`"`) {
		return f.Message
	}
	return f.Field + ": " + f.Message
}

// HasErrors reports whether any finding is more than a warning.
func HasErrors(found []Finding) bool {
	return slices.ContainsFunc(found, func(f Finding) bool { return !f.Warning })
}

var (
	quotedWord  = LazyRegexp(`"([^"]*)"`)
	leadingPath = LazyRegexp(`^\.?((?:spec|metadata|template|status|data|subsets|endpoints|webhooks|rules|[a-z]\w*\[)[^\s:]*)(: | )`)
)

// LazyRegexp compiles on first use, which keeps patterns for rare faults out of start-up.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Within reports whether path is parent, or lies below it.
func Within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Distinct drops each finding that repeats an earlier one.
func Distinct(found []Finding) []Finding {
	if len(found) < 2 {
		return found
	}
	type key struct {
		rule          *Rule
		path, message string
		span          *[2]int
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(found, func(f Finding) bool {
		k := key{f.Rule, f.Path(), f.Message, f.Span}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}
