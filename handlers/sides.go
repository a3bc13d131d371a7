package handlers

import (
	"encoding/json"

	"github.com/kubevet/kubevet/internal/upload"
)

// sides takes a body of the form {"previous": ..., "current": ...} as those two parts.
// It reports whether the body has that form.
func (p parts) sides() (parts, bool) {
	var values map[string]json.RawMessage
	if p.multipart || json.Unmarshal(p.all[0].data, &values) != nil || len(values) != 2 {
		return p, false
	}
	var found parts
	for _, side := range []string{upload.Previous, upload.Current} {
		if values[side] == nil {
			return p, false
		}
		found.all = append(found.all, part{field: side, name: side, data: values[side]})
	}
	return found, true
}
