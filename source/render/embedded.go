package render

import (
	"context"

	"github.com/kubevet/kubevet/policy/manifest"
)

// Embedded reads the YAML that a string holds, such as an inline patch. text is the field's value, decoded if need be.
func (f Field) Embedded(text string, isSecret bool) []*Document {
	var documents []*Document
	limits := f.Document.limits
	for part := range manifest.Split("", manifest.NewSource("", []byte(text)).Text, limits) {
		origin := &embedded{f, len(documents), isSecret}
		documents = append(documents, &Document{Document: part, Origin: origin, Written: f.Document.WrittenAt(), limits: limits})
	}
	return documents
}

type embedded struct {
	holder   Field
	index    int
	isSecret bool
}

// Trace finds the string first, and then looks inside it if it is a block of text or a whole file.
func (e *embedded) Trace(ctx context.Context, field Field, q Query) Trail {
	outer := e.holder.Trace(ctx, e.queryForText(field, q))
	outer.Secret = outer.Secret || e.isSecret
	var parts []*manifest.Document
	if outer.WholeFile {
		for part := range manifest.Split(outer.File.Name, outer.File.Text, field.Document.limits) {
			parts = append(parts, part)
		}
	} else if block := outer.Spot.Block(); block != nil {
		parts = block.IndentedDocuments()
	}
	if e.index >= len(parts) {
		return outer.Partly()
	}
	inner := parts[e.index].Parse(field.Document.limits)
	spot := inner.Top()
	if inner.Root == nil || field.Span != nil {
		// The same fault lies in the text as the file has it.
		faults := inner.Faults()
		if len(faults) == 0 {
			return outer.Partly()
		}
		spot = inner.Objects[0].Locate(&faults[0])
	} else if field.Object != nil {
		spot = Field{Spot: spot.Find(field.Object.Path)}.Like(field.Spot).Spot
	} else {
		spot = Field{Spot: spot}.Like(field.Spot).Spot
	}
	outer.Spot, outer.WholeFile = spot, false
	outer.Verbatim = spot.Exact && field.Exact && spot.Node.Value == field.Node.Value
	return outer
}

// queryForText lets a variable or a parameter that went into the string take the blame for a field within it.
func (e *embedded) queryForText(field Field, q Query) Query {
	if field.OnKey || q.NeedsString || !field.Value().IsScalar() {
		return Query{}
	}
	return Query{IsMendedBy: func(text string) bool {
		documents := e.holder.Embedded(text, e.isSecret)
		if e.index >= len(documents) {
			return false
		}
		changed := documents[e.index].Top()
		if field.Object != nil {
			changed = changed.At(field.Object.Path)
		}
		value := changed.Like(field.Spot).String("")
		return value != "" && value != field.String("") && (value == Neutral || q.Mends(value))
	}}
}

// Neutral takes the place of a variable's value, to see whether that is to blame.
const Neutral = "a"
