package conformance

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

var indexes = regexp.MustCompile(`\.\d+\b`)

// strays lists the errors whose field is not in what was written, and whose line is therefore two or
// more steps above the one value that was changed.
func (t *trial) strays() (found []string) {
	if t.update || len(t.changes) != 1 || t.at(t.changes[0].path...) == nil {
		return nil
	}
	_, lines := t.encode()
	for _, f := range t.result.Errors {
		at := lines[f.Line]
		// A finding on the whole object is shown at its first key.
		if f.Line == 2 && !strings.HasPrefix(f.Field, at.String()) {
			at = nil
		}
		rest, within := strings.CutPrefix(looseKey(f.Field), looseKey(at.String()))
		rest = strings.TrimPrefix(rest, ".")
		isMissing := f.Type == string(field.ErrorTypeRequired) && !strings.Contains(rest, ".")
		if within && rest != "" && !isMissing && (len(at) == 0 || len(at)+2 <= len(t.changes[0].path)) {
			found = append(found, indexes.ReplaceAllString(t.text("kind")+" "+looseKey(at.String())+" for "+rest+" <- "+looseKey(t.changes[0].path.String()), "[]"))
		}
	}
	return found
}
