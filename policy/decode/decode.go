// Package decode reads JSON into Kubernetes' Go types as a strict API server does. Where the server
// stops at the first wrong type, it reports every unknown field and wrong type.
package decode

import (
	"bytes"
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	kubejson "sigs.k8s.io/json"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Field names a field of a Go type, such as {"k8s.io/api/core/v1.PodSpec", "resources"}.
type Field struct{ Type, Name string }

// Difference says how a field on the target differs from the linked type's. One member is set.
type Difference struct {
	// Since is the later version that first has the field.
	Since string
	// Gate is a feature gate of the field's that is off.
	Gate string
	// Removed is set on a field that the target still knows, and the linked type has lost.
	Removed bool
}

// Decoder decodes for one Kubernetes version. The zero value knows the linked one, with all gates on.
type Decoder struct {
	differences map[Field]Difference
	// newer holds the names of the fields that are newer than the target.
	newer  map[string]bool
	routes sync.Map
}

// New returns a decoder for a target with these differences.
func New(differences map[Field]Difference) *Decoder {
	d := &Decoder{differences: differences, newer: map[string]bool{}}
	for field, difference := range differences {
		if difference.Since != "" {
			d.newer[field.Name] = true
		}
	}
	return d
}

// mayHideNewer reports whether a newer field's name comes with a value that may leave no trace in a Go struct.
func (d *Decoder) mayHideNewer(data []byte) bool {
	for colon := 1; len(d.newer) > 0 && colon+2 < len(data); colon++ {
		if data[colon] != ':' || data[colon-1] != '"' {
			continue
		}
		value := data[colon+1 : colon+3]
		blank := strings.IndexByte("nf0-", value[0]) >= 0 || string(value) == `""` || string(value) == "{}"
		if before := data[:colon-1]; blank && d.newer[string(before[bytes.LastIndexByte(before, '"')+1:])] {
			return true
		}
	}
	return false
}

// Result is what decoding found.
type Result struct {
	Findings []finding.Finding
	// JSON is the input less its unknown fields, and with values of the wrong type left out or null.
	JSON []byte
	// Gated lists the fields in use whose gate is off.
	Gated []Gated
}

// Gated is a field in use whose feature gate is off.
type Gated struct {
	Path finding.Path
	Gate string
}

// strict reads a subset of what Kubernetes' decoder reads, to the same values, in half the time.
var strict = json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowDuplicateNames(true))

// Into fills the struct that into points at with all of the input that is sound.
// The input is compact JSON with no duplicate keys.
func (d *Decoder) Into(into any, in manifest.Content) Result {
	value := reflect.ValueOf(into).Elem()
	if !in.HugeNumber && json.Unmarshal(in.JSON, into, strictFor(into)) == nil && !d.differs(value) && !d.mayHideNewer(in.JSON) {
		return Result{JSON: in.JSON}
	}
	value.SetZero()
	result := d.walk(in, value.Type())
	if json.Unmarshal(result.JSON, into, strictFor(into)) == nil {
		return result
	}
	value.SetZero()
	if err := kubejson.UnmarshalCaseSensitivePreserveInts(result.JSON, into); err != nil {
		result.Findings = append(result.Findings, finding.WrongType.New("", "the object does not decode as a %s", value.Type().Name()))
	}
	return result
}
