package manifest

import (
	"slices"
	"strings"
)

// Limits bound the work and memory that one document can cost.
type Limits struct {
	// ObjectBytes is the size of an object as JSON. Its text may be twice that.
	ObjectBytes int
	// Values counts the scalars, maps and lists of one object.
	Values int
	// ListItems is the length of any one list inside an object.
	ListItems int
	// Depth is how far maps and lists may nest.
	Depth int
	// AliasBytes is how much the aliases of one document may add to it.
	AliasBytes int
}

// DefaultLimits are above what clusters store. ObjectBytes is the API server's own request limit.
var DefaultLimits = Limits{ObjectBytes: 3 << 20, Values: 200_000, ListItems: 10_000, Depth: 200, AliasBytes: 3 << 20}

// NoLimits are for reading again what has been within the limits before.
var NoLimits = Limits{ObjectBytes: 1 << 29, Values: 1 << 29, ListItems: 1 << 29, Depth: 10_000, AliasBytes: 1 << 29}

// separators is the most that a document may have before it is parsed, which costs memory for
// each value. It leaves room for a full ConfigMap of comma-separated digits.
func (l Limits) separators() int { return 3 * l.Values }

// IsHugeNumber reports whether arithmetic on text, read as a quantity, could take very long.
func IsHugeNumber(text string) bool {
	const maxDigits, maxExponentDigits = 256, 3
	text = strings.TrimSpace(text)
	digits := 0
	for digits < len(text) && isNumberByte(text[digits]) {
		digits++
	}
	rest := text[digits:]
	if digits > maxDigits {
		return true
	}
	if len(rest) <= 1+maxExponentDigits || rest[0] != 'e' && rest[0] != 'E' {
		return false
	}
	exponent := strings.TrimLeft(rest[1:], "+-0")
	return len(exponent) > maxExponentDigits && strings.Trim(exponent, "0123456789") == ""
}

func isNumberByte(c byte) bool { return '0' <= c && c <= '9' || c == '.' || c == '-' || c == '+' }

// HoldsHugeNumber reports whether JSON, or a string that holds some, has a value that satisfies IsHugeNumber.
func HoldsHugeNumber(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`"':,{}[]`, r) }), IsHugeNumber)
}
