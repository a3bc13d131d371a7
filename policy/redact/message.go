package redact

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Values are secrets that a message may quote.
type Values []string

// Withhold puts stars in place of each value. A short one could be any word or number of the
// message, so it goes only where it is quoted as a value.
func (v Values) Withhold(text string) string {
	const distinctive = 6
	for _, value := range v {
		if value == "" || text == "" {
			continue
		}
		text = strings.ReplaceAll(text, strconv.Quote(value), `"`+Stars+`"`)
		text = strings.ReplaceAll(text, "value: "+value+":", "value: "+Stars+":")
		if value = strings.TrimSpace(value); len(value) >= distinctive {
			text = strings.ReplaceAll(text, value, Stars)
		}
	}
	return text
}

// Finding takes the values out of a finding's words. A hint or a fix may hold one in another form,
// such as lower case, so those go if the message had one.
func (v Values) Finding(f *finding.Finding) {
	if len(v) == 0 {
		return
	}
	if message := v.Withhold(f.Message); message != f.Message {
		f.Message = message
		if f.Value != "" && !f.Fix.Quote {
			f.Hint, f.Fix = "", finding.Fix{}
		}
	}
	f.Explanation, f.Hint = v.Withhold(f.Explanation), v.Withhold(f.Hint)
	// A value may have become the key of a map.
	f.Field = finding.Path(keyInPath().ReplaceAllStringFunc(string(f.Field), v.Withhold))
}

var keyInPath = lazy.Regexp(`\[[^\]]+\]`)

var quotedInSyntaxError = lazy.Regexp(`(character|sequence) ('.{1,10}?'|` + "`.*`" + `|".*")`)

// Finding takes what may be secret out of a finding that lies at a spot of the mask's document.
func (m *Mask) Finding(f *finding.Finding, spot manifest.Spot) {
	if m.text != nil && m.secret == nil {
		return
	}
	// The name of a Secret, or of one of its keys, stays even where a value is the same word.
	isPublic := spot.Exact && f.Value != "" && (spot.OnKey && spot.Key != nil && !m.Hides(spot.Key) || spot.Node.IsScalar() && !m.Hides(spot.Node))
	if !isPublic {
		m.Values.Finding(f)
	}
	f.Field = finding.Path(m.withoutKeys(string(f.Field)))
	f.Message = quotedInSyntaxError().ReplaceAllString(m.withoutKeys(f.Message), "$1")
}

func (m *Mask) withoutKeys(text string) string {
	for _, key := range m.keys {
		text = strings.ReplaceAll(text, "["+key+"]", "["+Stars+"]")
		text = strings.ReplaceAll(text, strconv.Quote(key), `"`+Stars+`"`)
		text = strings.ReplaceAll(text, "."+key+`"`, "."+Stars+`"`)
		if rest, ok := strings.CutSuffix(text, "."+key); ok {
			text = rest + "." + Stars
		}
	}
	return text
}

// Text returns the string at a path of an object, or stars if an alias has carried a secret there.
func (m *Mask) Text(root *manifest.Node, path finding.Path) string {
	if m.Hides(root.At(path)) {
		return Stars
	}
	return root.Text(path)
}
