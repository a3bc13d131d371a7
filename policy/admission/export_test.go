package admission

import "github.com/kubevet/kubevet/policy/finding"

// ViolationFields has the field of each row, by its words.
func ViolationFields() map[string]finding.Path {
	fields := map[string]finding.Path{}
	for _, row := range violationFields {
		fields[row.words] = row.field
	}
	return fields
}
