package flux

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

const (
	externalArtifact  = "ExternalArtifact"
	artifactGenerator = "ArtifactGenerator"
)

// recipe is an ArtifactGenerator's entry for one ExternalArtifact, or with a pathPattern for one in each folder.
type recipe struct {
	generator render.Deployment
	artifact  render.Field
}

// capture is a {name} of a pathPattern.
var capture = lazy.Regexp(`\{\w+\}`)

// withCaptures matches a text in which each {name} stands for one name of a path.
func withCaptures(text string) *regexp.Regexp {
	parts := capture().Split(strings.ToValidUTF8(text, ""), -1)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	return regexp.MustCompile("^" + strings.Join(parts, "([^/]+)") + "$")
}

// generatorsOf finds the recipes that may make an ExternalArtifact.
func (o *Objects) generatorsOf(ref reference) (recipes []recipe) {
	for _, name := range o.names(artifactGenerator) {
		generator, exists := o.find(reference{artifactGenerator, ref.namespace, name}, nil)
		if !exists {
			continue
		}
		for artifact := range generator.Spec("artifacts").Items() {
			if name := artifact.String("name"); name == ref.name || strings.Contains(name, "{") && withCaptures(name).MatchString(ref.name) {
				recipes = append(recipes, recipe{generator, artifact})
			}
		}
	}
	return recipes
}

// generatedFiles returns nil, and notes why, if the ExternalArtifact that a field of d names cannot be made.
func (c *Cluster) generatedFiles(ctx context.Context, d render.Deployment, named render.Field, out *render.Output) tree.View {
	ref := referenceIn(named, d.Namespace())
	recipes := c.objects.generatorsOf(ref)
	if recipes == nil {
		recipes = c.Elsewhere().generatorsOf(ref)
	}
	for _, r := range recipes {
		problems := len(out.Problems)
		if captures, makesIt := c.capturesFor(ctx, r, ref.name, out); makesIt {
			return c.generate(ctx, r, captures, out)
		} else if len(out.Problems) > problems {
			return nil
		}
	}
	c.skipAbsent(ctx, d, named, out)
	return nil
}

// capturesFor finds the folder of the generator's pathPattern for which the recipe gives the name.
func (c *Cluster) capturesFor(ctx context.Context, r recipe, name string, out *render.Output) (captures *strings.Replacer, found bool) {
	field := r.generator.Spec("pathPattern")
	if field.String("") == "" {
		return strings.NewReplacer(), true
	}
	view, pattern := c.aliased(ctx, r.generator, field, field.String(""), out)
	if view == nil {
		return nil, false
	}
	names, matcher := capture().FindAllString(pattern, -1), withCaptures(pattern)
	for _, folder := range glob(view, capture().ReplaceAllString(pattern, "*")) {
		values := matcher.FindStringSubmatch(folder)
		if isDir, _ := view.IsDir(folder); !isDir || values == nil {
			continue
		}
		var pairs []string
		for i, name := range names {
			pairs = append(pairs, name, values[i+1])
		}
		if captures := strings.NewReplacer(pairs...); strings.ToLower(captures.Replace(r.artifact.String("name"))) == name {
			return captures, true
		}
	}
	return nil, false
}

func (c *Cluster) generate(ctx context.Context, r recipe, captures *strings.Replacer, out *render.Output) tree.View {
	made := &generated{merged: map[string][]*tree.File{}}
	for rule := range r.artifact.At("copy").Items() {
		if r.generator.IsUnknown(rule) {
			out.Skip(rule.Where(ctx), unknownField(r.generator.Label()))
			return nil
		}
		view, from := c.aliased(ctx, r.generator, rule.At("from"), captures.Replace(rule.String("from")), out)
		if view == nil {
			return nil
		}
		to := strings.TrimPrefix(captures.Replace(rule.String("to")), "@artifact/")
		if err := (copying{made, view, rule, from, to}).run(); err != nil {
			out.Fail(rule.At("from").Where(ctx), render.Errorf("cannot copy %s: %v", rule.String("from"), err))
			return nil
		}
	}
	return made
}

// aliased splits an @alias/path, which is written at a field, into the source's files and the path.
func (c *Cluster) aliased(ctx context.Context, generator render.Deployment, field render.Field, text string, out *render.Output) (tree.View, string) {
	alias, name, _ := strings.Cut(strings.TrimPrefix(text, "@"), "/")
	sources := slices.Collect(generator.Spec("sources").Items())
	i := slices.IndexFunc(sources, func(source render.Field) bool { return source.String("alias") == alias })
	switch {
	case i < 0:
		out.Fail(field.Where(ctx), render.Errorf("no source of this ArtifactGenerator has the alias %s", alias))
	case sources[i].String("kind") == externalArtifact || sources[i].String("kind") == "HelmChart":
		out.Skip(sources[i].Where(ctx), finding.Unsupported.Because("an ArtifactGenerator is not followed to a source of the kind %s", sources[i].String("kind")))
	default:
		return c.files(ctx, generator, sources[i], out, takenFrom(generator, alias)...), name
	}
	return nil, ""
}

// takenFrom lists the paths that a generator copies from one of its sources, each up to its first pattern.
func takenFrom(generator render.Deployment, alias string) (taken []string) {
	for artifact := range generator.Spec("artifacts").Items() {
		for rule := range artifact.At("copy").Items() {
			if pattern, isOurs := strings.CutPrefix(rule.String("from"), "@"+alias+"/"); isOurs {
				base, _ := doublestar.SplitPattern(pattern)
				taken = append(taken, path.Clean(base))
			}
		}
	}
	return taken
}
