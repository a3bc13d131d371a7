package finding

import "strconv"

// Place is a position in a file. Lines and columns count from 1, and columns count code points.
type Place struct {
	Source                  string
	Line, Column, EndColumn int
	// Excerpt is nil when the line cannot be shown safely.
	Excerpt *Excerpt
}

// Excerpt is a line, split around the marked text.
type Excerpt struct{ Before, Marked, After string }

// LinePlace is the start of a line.
func LinePlace(source string, line int) Place {
	return Place{Source: source, Line: line, Column: 1, EndColumn: 2}
}

func (p Place) String() string { return p.Source + ":" + strconv.Itoa(p.Line) }

// Related is a further place that bears on a finding.
type Related struct {
	Role Role
	// Field is set on another field of the same object, until the trace stage has found its place.
	Field Path
	Place Place
}

// Role says what a related place has to do with a finding.
type Role string

// The roles.
const (
	// Template is the Helm template that writes the field, and Helper a named template on the way.
	Template Role = "template"
	Helper   Role = "helper"
	// Values is a value that the template uses for the field.
	Values Role = "values"
	// Base is where the object was written before something changed the field.
	Base Role = "base"
	// Overlay is an entry of a kustomization or a deployer that adds to the field.
	Overlay Role = "overlay"
	// Variable is the use or the definition of a variable that is substituted into the field.
	Variable Role = "variable"
	// OtherField is the second of two fields that conflict.
	OtherField Role = "other-field"
	// OtherObject is the object that the finding names, such as a policy or a quota.
	OtherObject Role = "other-object"
)
