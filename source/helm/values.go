package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Values is one source of values: a map that is written somewhere, or an assignment as --set takes it.
type Values struct {
	// Field is the map. For an assignment, it is where the value is written, or zero if the caller gave it.
	Field      render.Field
	Assignment string
	// AsString keeps an assignment's value from being read as a number or a boolean.
	AsString bool
	// Secret is set when the values are a Secret's.
	Secret bool
	// StringHint says how to keep an assignment from making a number or a boolean of its text.
	StringHint string
	// Unknown is set on an assignment whose value stands for one that only the cluster has.
	Unknown bool
}

// ValuesIn returns the values of some documents, and notes any that is no map.
func ValuesIn(ctx context.Context, documents []*render.Document, out *render.Output) []Values {
	var all []Values
	for _, document := range documents {
		if at, f, broken := document.SyntaxError(ctx, false); broken {
			out.Fail(at, f)
		} else if top := document.Top(); top.IsSet() && !top.Node.Is(manifest.Map) {
			at := top.Where(ctx)
			at.SharesLine = true
			out.Fail(at, render.Errorf("values must be a map"))
		} else if top.IsSet() {
			all = append(all, Values{Field: top})
		}
	}
	return all
}

// ValuesFrom reads a values file. entry is what names it.
func ValuesFrom(ctx context.Context, s *render.Session, view tree.View, name string, entry render.Field, out *render.Output) []Values {
	file, err := view.Open(name)
	if err != nil {
		out.Fail(entry.Where(ctx), render.Errorf("cannot read the values file %s: %v", view.NameOf(name), err))
		return nil
	}
	return ValuesOf(ctx, s, file, out)
}

// ValuesOf takes a values file that has been read.
func ValuesOf(ctx context.Context, s *render.Session, file *tree.File, out *render.Output) []Values {
	out.Inputs = append(out.Inputs, file)
	return readValues(ctx, s, file, out)
}

var braces = lazy.Regexp(`\{\{.*?\}\}|\{%.*?%\}`)

// ValuesOfTemplate is ValuesIn for a file whose placeholders break its syntax. Each becomes a ${NAME}.
// isWhole is false if lines such as {{ if }} may add or remove values.
func ValuesOfTemplate(ctx context.Context, documents []*render.Document, out *render.Output) (all []Values, isWhole bool) {
	var readable []*render.Document
	for _, document := range documents {
		if template := document.AsTemplate(); template.Tree().Template != manifest.WithActions {
			readable = append(readable, template)
		}
	}
	all = ValuesIn(ctx, readable, out)
	for i := range all {
		all[i].Field = all[i].Field.Rewritten(func(text string) any { return braces().ReplaceAllLiteralString(text, "${NAME}") })
	}
	return all, len(readable) == len(documents)
}

func readValues(ctx context.Context, s *render.Session, file *tree.File, out *render.Output) []Values {
	if render.IsUTF16(file) {
		if _, err := loader.LoadValues(bytes.NewReader(file.Data)); err != nil {
			out.Fail(render.Trail{File: file, Spot: render.AtLine(file, 1).Spot, SharesLine: true}, render.NotUTF8("Helm"))
			return nil
		}
	}
	return ValuesIn(ctx, s.Documents(file), out)
}

// key is the first that an assignment sets. Its value may be a secret.
func (v Values) key() string {
	key, _, _ := strings.Cut(v.Assignment, "=")
	return key
}

func (v Values) wire() wireValues {
	if v.Assignment != "" {
		return wireValues{Assignment: v.Assignment, AsString: v.AsString}
	}
	return wireValues{JSON: v.Field.Node.JSON()}
}

// content is what the source sets. It is nil for an assignment that is malformed.
func (v Values) content() *manifest.Node {
	if v.Assignment == "" {
		return v.Field.Node
	}
	assigned, err := strvals.Parse(v.Assignment)
	if err != nil {
		return nil
	}
	data, _ := json.Marshal(assigned) // it holds only scalars, maps and lists
	return manifest.ParseValue(data, manifest.NoLimits).Root
}

// isEncrypted reports whether the values are a SOPS file's, which the deployer decrypts.
func (v Values) isEncrypted() bool { return v.Assignment == "" && v.Field.Node.Has("sops.mac") }

// secrets lists the scalars of values that are a Secret's.
func (v Values) secrets() (texts []string) {
	if root := v.content(); v.Secret && root != nil {
		var collect func(*manifest.Node)
		collect = func(n *manifest.Node) {
			if n.Is(manifest.String) {
				texts = append(texts, n.Value)
			}
			for _, inner := range n.All() {
				collect(inner)
			}
		}
		collect(root)
	}
	return texts
}

// pathOf spells the steps of a values key.
func pathOf(steps []string) finding.Path {
	var path finding.Path
	for _, step := range steps {
		path = path.Step(step)
	}
	return path
}

// Assign writes an assignment whose value stays one value, whatever commas it has.
func Assign(key, value string) string {
	isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}")
	if !isList {
		value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
	}
	return key + "=" + value
}

// AssignText is Assign for text in which nothing has a special meaning.
func AssignText(key, text string) string {
	return key + "=" + strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`).Replace(text)
}
