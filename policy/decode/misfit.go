package decode

import (
	"bytes"
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubejson "sigs.k8s.io/json"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

var (
	quantityType = reflect.TypeFor[resource.Quantity]()
	null         = jsontext.Value("null")
	byteUnit     = lazy.Regexp(`^(?i)([\d.]+)[ \x{a0}]?([kmgtp])(i?b|i|)$`)
)

// misfit says why raw is no value of type t, or returns nil. It also returns what to go on with.
func misfit(raw jsontext.Value, t reflect.Type, secret bool) (*finding.Finding, jsontext.Value) {
	kind := raw.Kind()
	const digitsThatFit = 9
	isSmallInteger := kind == '0' && len(raw) <= digitsThatFit && !bytes.ContainsAny(raw, ".eE")
	if kind == 'n' || kind == '"' && t.Kind() == reflect.String || isSmallInteger && (t.Kind() == reflect.Int32 || t.Kind() == reflect.Int64) {
		return nil, nil
	}
	text := string(raw)
	if kind == '"' {
		unquoted, _ := jsontext.AppendUnquote(nil, raw)
		text = string(unquoted)
	}
	if t == quantityType && manifest.IsHugeNumber(text) {
		f := HugeNumber("")
		return &f, null
	}
	if fits(raw, t) {
		return nil, nil
	}

	got := map[jsontext.Kind]string{'"': "a string", '0': "a number", 't': "a boolean", 'f': "a boolean", '{': "a map", '[': "a list"}[kind]
	f := finding.WrongType.New("", "must be %s, not %s", describe(t), got)
	if !secret && kind != '{' && kind != '[' {
		f.Message = "Invalid value: " + string(raw) + ": must be " + describe(t)
	} else if kind == '"' && t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
		f.Message = "must be " + describe(t)
	}
	f.Type = field.ErrorTypeTypeInvalid
	wantsMap := t.Kind() == reflect.Map || t.Kind() == reflect.Struct && !decodesItself(t)
	if kind == '"' && (wantsMap || t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8) {
		f.Cause = finding.NeedsCollection
	}
	switch isLiteral := kind == '0' || kind == 't' || kind == 'f'; {
	case t.Kind() == reflect.String && isLiteral:
		f.Cause, f.Fix.Quote, f.Hint = finding.NeedsString, true, "Quote it. YAML reads the bare value as "+got+"."
		return &f, jsontext.Value(`"` + text + `"`)
	case kind == '"' && t.Kind() != reflect.Struct && t.Kind() != reflect.Slice && text != "null" && fits([]byte(text), t):
		f.Hint = "Remove the quotes."
		return &f, jsontext.Value(strings.TrimSpace(text))
	case t == quantityType:
		f.Hint = QuantityHint(text)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		f.Hint = "Encode the value with base64. In a Secret, stringData takes plain text."
	case t.Kind() == reflect.Slice:
		f.Hint = ListHint(text)
	case kind == '[' && wantsMap:
		f.Hint = `Remove the "- " before the keys.`
	case kind == '"' && wantsMap:
		f.Hint = MapHint(text)
	}
	return &f, null
}

// ListHint says how to write a list. text is what stands in its place.
func ListHint(text string) string {
	if strings.HasPrefix(strings.TrimPrefix(text, "-"), manifest.NoBreakSpace) {
		return manifest.NoBreakSpaceHint
	}
	return `Start each item with "- ".`
}

// MapHint says why YAML has read as one text what was meant as a map, or returns "".
func MapHint(text string) string {
	switch {
	case strings.Contains(text, ":"+manifest.NoBreakSpace):
		return manifest.NoBreakSpaceHint
	case !strings.Contains(text, "{") && strings.ContainsAny(text, ":= "):
		return "Write each entry as key: value, with a colon and a space."
	}
	return ""
}

// HugeNumber refuses a quantity on which Kubernetes' arithmetic could run for minutes.
func HugeNumber(path finding.Path) finding.Finding {
	return finding.Limit.New(path, "the quantity has too many digits, or too large an exponent, to be checked").
		WithHint("Write an amount such as 500m or 128Mi.")
}

func fits(raw []byte, t reflect.Type) bool {
	return kubejson.UnmarshalCaseSensitivePreserveInts(raw, reflect.New(t).Interface()) == nil
}

// QuantityHint says how to write a text that is no quantity.
func QuantityHint(text string) string {
	parts := byteUnit().FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "Write a number with a unit such as m for cpu, or Mi or Gi for memory."
	case parts[2] == "m" && parts[3] == "":
		return "Did you mean " + parts[1] + "m?"
	}
	return "Did you mean " + parts[1] + strings.ToUpper(parts[2]) + "i?"
}

func describe(t reflect.Type) string {
	switch t {
	case quantityType:
		return "a quantity, such as 500m or 128Mi"
	case reflect.TypeFor[intstr.IntOrString]():
		return "a 32-bit integer or a string"
	case reflect.TypeFor[metav1.Time]():
		return "a time, such as 2006-01-02T15:04:05Z"
	case reflect.TypeFor[metav1.MicroTime]():
		return "a time, such as 2006-01-02T15:04:05.000000Z"
	case reflect.TypeFor[[]byte]():
		return "a base64 string"
	}
	if t.Kind() == reflect.Int32 || t.Kind() == reflect.Int64 {
		return "a " + strconv.Itoa(t.Bits()) + "-bit integer"
	}
	if decodesItself(t) {
		return "a valid " + t.Name()
	}
	return cmp.Or(map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Map: "a map", reflect.Struct: "a map",
	}[t.Kind()], "a number")
}
