package argocd

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// parameters are what one Application is generated from.
type parameters struct {
	// values are nested for Go templates, and flat, with dots in their keys, for the older kind.
	values map[string]any
	// written are the maps that the values were read from.
	written []render.Field
	// template is the generator's own, which overrides the set's.
	template render.Field
}

// set is the expansion of one ApplicationSet.
type set struct {
	*Renderer
	render.Deployment
	out *render.Output
}

func (s *set) isGo() bool { return s.Is("spec.goTemplate") }

// generate returns nothing, and notes why, for a generator that needs a cluster or a service.
func (s *set) generate(ctx context.Context, generator render.Field) []parameters {
	var all []parameters
	for kind := range generator.Items() {
		var generated []parameters
		switch kind.Name() {
		case "selector":
			continue
		case "list":
			generated = s.fromList(ctx, kind)
		case "git":
			generated = s.fromGit(ctx, kind)
		case "matrix":
			generated = s.fromMatrix(ctx, kind)
		default:
			s.out.Skip(kind.OnItsKey().Where(ctx), finding.Unsupported.Because("the %s generator of an ApplicationSet is not followed: only list, git and matrix are", kind.Name()))
		}
		for i := range generated {
			if template := kind.At("template"); template.IsSet() {
				generated[i].template = template
			}
		}
		all = append(all, generated...)
	}
	return selected(all, generator.At("selector"))
}

func selected(all []parameters, field render.Field) []parameters {
	var written metav1.LabelSelector
	_ = json.Unmarshal(field.Value().JSON(), &written) // what is malformed is for the schema to report
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return all
	}
	return slices.DeleteFunc(all, func(p parameters) bool {
		flat := labels.Set{}
		for key, value := range flatten("", p.values) {
			flat[key] = value.(string)
		}
		return !selector.Matches(flat)
	})
}

func (s *set) parametersOf(field render.Field) parameters {
	values := map[string]any{}
	_ = json.Unmarshal(field.Value().JSON(), &values) // what is no map gives no values
	if !s.isGo() {
		values = flatten("", values)
	}
	return parameters{values: values, written: []render.Field{field}}
}

func flatten(prefix string, value any) map[string]any {
	flat := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			maps.Copy(flat, flatten(prefix+key+".", inner))
		}
	case []any:
		for i, inner := range value {
			maps.Copy(flat, flatten(prefix+strconv.Itoa(i)+".", inner))
		}
	default:
		flat[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(value)
	}
	return flat
}

func (s *set) fromList(ctx context.Context, list render.Field) (all []parameters) {
	elements := slices.Collect(list.At("elements").Items())
	for _, document := range list.At("elementsYaml").Embedded(list.String("elementsYaml"), false) {
		if at, f, broken := document.SyntaxError(ctx, false); broken {
			s.out.Fail(at, f)
		}
		elements = slices.AppendSeq(elements, document.Top().Items())
	}
	for _, element := range elements {
		all = append(all, s.parametersOf(element))
	}
	return all
}

func (s *set) fromGit(ctx context.Context, git render.Field) (all []parameters) {
	byFile := git.At("files").IsSet()
	rules := slices.AppendSeq(slices.Collect(git.At("directories").Items()), git.At("files").Items())
	var bases []string
	for _, rule := range rules {
		base, _ := doublestar.SplitPattern(rule.String("path"))
		bases = append(bases, base)
	}
	view := s.repository(ctx, s.Deployment, git, git.String("revision"), s.out, bases...)
	if view == nil {
		return nil
	}
	isChosen := func(name string) (chosen bool) {
		for _, rule := range rules {
			// The files generator's globs are git's, in which a star crosses folders.
			glob := rule.String("path")
			if doublestar.MatchUnvalidated(glob, name) || byFile && matches(glob, name) {
				if rule.Is("exclude") {
					return false
				}
				chosen = true
			}
		}
		return chosen
	}
	var found []string
	slices.Sort(bases)
	for _, base := range slices.Compact(bases) {
		tree.Files(view, path.Join(".", base), func(name string, isDir bool) bool {
			isHidden := isDir && !byFile && strings.HasPrefix(path.Base(name), ".")
			if isDir != byFile && !isHidden && isChosen(name) {
				found = append(found, name)
			}
			return isHidden
		})
		if isDir, _ := view.IsDir(path.Join(".", base)); isDir && !byFile && isChosen(base) {
			found = append(found, base)
		}
	}
	slices.Sort(found)
	for _, name := range slices.Compact(found) {
		folder, file, generated := name, "", []parameters{{values: map[string]any{}}}
		if byFile {
			folder, file, generated = path.Dir(name), path.Base(name), s.fromFile(ctx, view, name, git)
		}
		for _, p := range generated {
			s.addPath(p.values, git.String("pathParamPrefix"), folder, file)
			all = append(all, s.withValues(ctx, p, git.At("values")))
		}
	}
	return all
}

func (s *set) fromFile(ctx context.Context, view tree.View, name string, git render.Field) (all []parameters) {
	file, err := view.Open(name)
	if err != nil {
		s.out.Fail(git.At("files").Where(ctx), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
		return nil
	}
	s.out.Inputs = append(s.out.Inputs, file)
	documents := s.Session.Documents(file)
	if len(documents) == 0 {
		return []parameters{{values: map[string]any{}}}
	}
	if at, f, broken := documents[0].SyntaxError(ctx, false); broken {
		s.out.Fail(at, f)
		return nil
	}
	top := documents[0].Top()
	if !top.Node.Is(manifest.List) {
		return []parameters{s.parametersOf(top)}
	}
	for item := range top.Items() {
		all = append(all, s.parametersOf(item))
	}
	return all
}

var notInName = lazy.Regexp(`[^a-z0-9.-]`)

func normalize(name string) string {
	const longest = 253
	name = notInName().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

func (s *set) addPath(values map[string]any, prefix, folder, file string) {
	facts := map[string]any{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if file != "" {
		facts["filename"], facts["filenameNormalized"] = file, normalize(file)
	}
	segments := strings.Split(folder, "/")
	if s.isGo() {
		facts["path"], facts["segments"] = folder, segments
		if prefix == "" {
			values["path"] = facts
		} else {
			values[prefix] = map[string]any{"path": facts}
		}
		return
	}
	name := strings.TrimPrefix(prefix+".path", ".")
	values[name] = folder
	maps.Copy(values, flatten(name+".", facts))
	for i, segment := range segments {
		values[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
}

// withValues adds a generator's own values, which may use the others.
func (s *set) withValues(ctx context.Context, p parameters, field render.Field) parameters {
	if field.Value().Len() == 0 {
		return p
	}
	for _, filled := range s.fill(ctx, field, []parameters{p}) {
		own := s.parametersOf(filled.Top())
		p.written = append(p.written, own.written...)
		if s.isGo() {
			p.values["values"] = own.values
		} else {
			maps.Copy(p.values, flatten("values.", own.values))
		}
	}
	return p
}

// mostApplications bounds what one matrix may generate.
const mostApplications = 5000

// fromMatrix lets the second generator use the parameters of the first, which also win.
func (s *set) fromMatrix(ctx context.Context, matrix render.Field) (all []parameters) {
	generators := matrix.At("generators")
	if generators.Value().Len() != 2 {
		s.out.Fail(generators.Where(ctx), render.Errorf("a matrix takes exactly two generators"))
		return nil
	}
	for _, first := range s.generate(ctx, generators.Key("0")) {
		second := generators.Key("1")
		if _, usesFirst := second.Search(manifest.HasPlaceholder); usesFirst && !second.At("git.values").IsSet() {
			filled := s.fill(ctx, second, []parameters{first})
			if len(filled) == 0 {
				return nil
			}
			second = filled[0].Top()
		}
		problems := len(s.out.Problems)
		for _, p := range s.generate(ctx, second) {
			maps.Copy(p.values, first.values)
			all = append(all, parameters{values: p.values, written: slices.Concat(first.written, p.written)})
		}
		if len(all) > mostApplications {
			s.out.Fail(matrix.Where(ctx), render.Errorf("the matrix generates more than %d Applications", mostApplications))
		}
		if len(s.out.Problems) > problems {
			return nil
		}
	}
	return all
}
