package rendering

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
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
	// parentKey is the key above a line that was removed. Another values file may set that map too.
	parentKey string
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
	at, field := parseLine(e.lines[e.Line-1]), e.nearestField()
	isObjectItself := e.Source == e.result.Source && (e.Line == e.result.Line || at.key == "apiVersion" || at.key == "kind" || at.key == "name" && len(field.Steps) == 0)
	hasKey := at.key != "" && (slices.Contains(field.Steps, at.key) || field.Node.Child(at.key) != nil)
	switch value := strings.Trim(at.value[strings.Index(at.value, "=")+1:], `"'`); {
	case isObjectItself, len(p.now) == 0 && at.key == p.parentKey:
		return true
	case strings.Contains(at.text, "{{"):
		// An action counts if it is the object's template's, or is reached from there, and writes no other field.
		isOwn := e.Source == e.result.Source || slices.ContainsFunc(e.Related, func(r api.Related) bool { return r.Source == e.result.Source })
		return isOwn && (at.key == "" || hasKey)
	case !at.hasScalar():
		return hasKey
	default:
		// The field has the line's value, or a Secret hides it.
		return strings.Contains(string(field.Node.JSON()), value) || hasKey && e.result.Kind == "Secret"
	}
}

// nearestField is as much of the error's field as the rendered object has.
func (e reported) nearestField() manifest.Spot {
	objects := manifest.One("", []byte(e.result.Rendered)).Parse(manifest.NoLimits).Objects
	i := slices.IndexFunc(objects, func(o *manifest.Object) bool { return o.Kind == e.result.Kind })
	return objects[max(i, 0)].Top().Find(finding.Path(e.Field))
}
