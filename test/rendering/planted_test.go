package rendering

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
)

// planted is a repository with one fault in it.
type planted struct {
	fs.FS
	unit        *render.Unit
	role, fault string

	file string
	text []byte
	// lines are where the fault stands.
	lines []int
	was   line
	now   []string
}

func (p *planted) Open(name string) (fs.File, error) {
	if name == p.file {
		return fstest.MapFS{name: {Data: p.text}}.Open(name)
	}
	return p.FS.Open(name)
}

func (p *planted) String() string {
	return fmt.Sprintf("%s at %s:%d, %q for %q, in %s", p.fault, p.file, p.lines[0], strings.TrimSpace(strings.Join(p.now, "\n")), strings.TrimSpace(p.was.text), p.unit.Name)
}

func (p *planted) isNear(source string, number int) bool {
	return source == p.file && slices.ContainsFunc(p.lines, func(own int) bool { return own-3 <= number && number <= own+3 })
}

// explains reports whether an error's line has to do with it. A fault can show in another field,
// as when a mount names a volume that was renamed, and then that field is the right place.
func (p *planted) explains(e reported) bool {
	leadsToFault := slices.ContainsFunc(e.Related, func(r api.Related) bool { return p.isNear(r.Source, r.Line) })
	if p.isNear(e.Source, e.Line) || leadsToFault {
		return true
	}
	text := e.lines[e.Line-1]
	at := parseLine(text)
	isObjectItself := e.Source == e.result.Source && (e.Line == e.result.Line || at.key == "apiVersion" || at.key == "kind")
	isAction := strings.Contains(text, "{{")
	// The line has the field or the nearest parent that is written, or the value that the message quotes.
	steps := finding.Path(e.Field).Steps()
	hasField := at.key != "" && (slices.Contains(steps, at.key) || strings.Contains(e.Message, at.key))
	isItemOfField := at.isItem() && slices.ContainsFunc(steps, finding.IsIndex)
	value := strings.Trim(at.value[strings.Index(at.value, "=")+1:], `"'`)
	return isObjectItself || isAction || hasField || isItemOfField || value != "" && strings.Contains(e.Message, value)
}
