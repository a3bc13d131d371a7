package flux

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

func (c *Cluster) source(ref reference) (render.Deployment, bool) {
	if object, found := c.objects.find(ref); found {
		return object, true
	}
	return c.Elsewhere.find(ref)
}

// files returns a source's artifact. It returns nil, and notes why, if that is not at hand.
// taken are paths that d takes from it, beside those of the cluster's other objects.
func (c *Cluster) files(ctx context.Context, d render.Deployment, named render.Field, ref reference, out *render.Output, taken ...string) tree.View {
	if ref.kind == "ExternalArtifact" {
		return c.generatedFiles(ctx, named, ref, out)
	}
	source, isKnown := c.source(ref)
	url := source.String("spec.url")
	folder, isHere := c.Tree.Checkout(d.Parent.Path, url, slices.Concat(taken, c.paths[ref]))
	// Bootstrap makes a source of this name for the repository that holds the cluster's files.
	if isHere || !isKnown && ref.name == "flux-system" && folder != "" && len(c.Tree.Remotes) > 0 {
		if !isKnown {
			c.warnOfNearSource(ctx, named, ref, out)
		}
		return withoutIgnored(c.Tree, folder, source.At("spec.ignore"))
	}
	if !isKnown {
		c.skipAbsent(ctx, named, ref, out)
		return nil
	}
	var pulled *tree.Tree
	switch {
	case source.IsUnknown(source.Spec("url")), source.IsUnknown(source.Spec("ref")):
		out.Skip(source.Spec("url").Where(ctx), unknownField(source.Label()))
	case ref.kind == "GitRepository":
		pulled = c.Session.Pull(ctx, gitRef(source), source.Spec("url"), out)
	case ref.kind == "OCIRepository":
		pulled = c.Session.Pull(ctx, artifactRef(source), source.Spec("url"), out)
	default:
		out.Skip(named.Where(ctx), finding.Unsupported.Because("a %s cannot be pulled", ref.kind))
	}
	if pulled == nil {
		return nil
	}
	return withoutIgnored(pulled, ".", source.At("spec.ignore"))
}

func unknownField(of string) finding.Skip {
	return finding.UnknownValue.Because("%s depends on a variable whose value only the cluster has", of)
}

func gitRef(source render.Deployment) remote.Git {
	ref := source.Spec("ref")
	git := remote.Git{
		URL: source.String("spec.url"), Branch: ref.String("branch"), Tag: ref.String("tag"),
		SemVer: ref.String("semver"), Name: ref.String("name"), Commit: ref.String("commit"),
	}
	if git == (remote.Git{URL: git.URL}) {
		git.Branch = "master"
	}
	return git
}

func artifactRef(source render.Deployment) remote.Artifact {
	ref := source.Spec("ref")
	return remote.Artifact{
		URL: source.String("spec.url"), Tag: ref.String("tag"), SemVer: ref.String("semver"), SemVerFilter: ref.String("semverFilter"),
		Digest: ref.String("digest"), LayerMediaType: source.String("spec.layerSelector.mediaType"),
	}
}

func (c *Cluster) skipAbsent(ctx context.Context, named render.Field, ref reference, out *render.Output) {
	c.warnOfNearSource(ctx, named, ref, out)
	out.Skip(named.Where(ctx), finding.UnknownValue.Because("the %s %s is not in the input, so what it holds is not known", ref.kind, ref.name))
}

// warnOfNearSource is silent where no name is near, since sources are often made at bootstrap.
func (c *Cluster) warnOfNearSource(ctx context.Context, named render.Field, ref reference, out *render.Output) {
	var names []string
	for key := range c.objects.byName {
		if key[0] == ref.kind {
			names = append(names, key[1])
		}
	}
	slices.Sort(names)
	near := suggest.Closest(ref.name, names)
	if near == "" {
		return
	}
	f := finding.MissingSource.New("", "there is no %s %q in the namespace %q", ref.kind, ref.name, ref.namespace).WithHint("Did you mean %q?", near)
	if near == ref.name {
		f.Hint = "There is one in the namespace " + c.objects.byName[[2]string{ref.kind, near}][0].Namespace() + "."
	}
	out.Findings = append(out.Findings, named.At("name").Where(ctx).Give(f))
}

// defaultIgnore is what source-controller leaves out of an artifact, unless spec.ignore says otherwise.
const defaultIgnore = `*.jpg
*.jpeg
*.gif
*.png
*.wmv
*.flv
*.tar.gz
*.zip
.github/
.circleci/
.travis.yml
.gitlab-ci.yml
appveyor.yml
.drone.yml
cloudbuild.yaml
codeship-services.yml
codeship-steps.yml
**/.goreleaser.yml
**/.sops.yaml
**/.flux.yaml
`

func withoutIgnored(files *tree.Tree, folder string, ignore render.Field) tree.View {
	all, first := files.Sub(folder, nil), defaultIgnore
	if ignore.IsSet() || tree.Exists(all, ".sourceignore") {
		first = ""
	}
	return files.Sub(folder, tree.NewIgnore(all, ".sourceignore", first, ignore.String("")).Matches)
}

// generatorOf finds the ArtifactGenerator that makes an ExternalArtifact, and its entry for it.
func (c *Cluster) generatorOf(ref reference) (generator render.Deployment, artifact render.Field, found bool) {
	for _, objects := range []*Objects{&c.objects, c.Elsewhere} {
		for _, key := range slices.SortedFunc(maps.Keys(objects.byName), func(a, b [2]string) int { return cmp.Compare(a[1], b[1]) }) {
			candidate, exists := objects.find(reference{"ArtifactGenerator", ref.namespace, key[1]})
			if key[0] != "ArtifactGenerator" || !exists {
				continue
			}
			for artifact := range candidate.Spec("artifacts").Items() {
				if artifact.String("name") == ref.name {
					return candidate, artifact, true
				}
			}
		}
	}
	return generator, artifact, false
}

// generatedFiles follows an ArtifactGenerator's copy rules, which work as cp does.
func (c *Cluster) generatedFiles(ctx context.Context, named render.Field, ref reference, out *render.Output) tree.View {
	generator, artifact, found := c.generatorOf(ref)
	if !found {
		c.skipAbsent(ctx, named, ref, out)
		return nil
	}
	composed := &tree.Composed{}
	for rule := range artifact.At("copy").Items() {
		if strategy := rule.String("strategy"); strategy != "" && strategy != "Overwrite" {
			out.Skip(rule.At("strategy").Where(ctx), finding.Unsupported.Because("the copy strategy %s is not followed", strategy))
			return nil
		}
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(rule.String("from"), "@"), "/")
		view := c.aliased(ctx, generator, alias, rule, out)
		if view == nil {
			return nil
		}
		if copyInto(composed, view, pattern, strings.TrimPrefix(rule.String("to"), "@artifact/"), rule.At("exclude")) == 0 {
			out.Fail(rule.At("from").Where(ctx), render.Errorf("no file matches %s", rule.String("from")))
			return nil
		}
	}
	return composed
}

func (c *Cluster) aliased(ctx context.Context, generator render.Deployment, alias string, rule render.Field, out *render.Output) tree.View {
	var taken []string
	for artifact := range generator.Spec("artifacts").Items() {
		for other := range artifact.At("copy").Items() {
			if pattern, isOurs := strings.CutPrefix(other.String("from"), "@"+alias+"/"); isOurs {
				base, _ := doublestar.SplitPattern(pattern)
				taken = append(taken, base)
			}
		}
	}
	for source := range generator.Spec("sources").Items() {
		if ref := referenceIn(source, generator.Namespace()); source.String("alias") == alias && ref.kind != "ExternalArtifact" {
			return c.files(ctx, generator, source, ref, out, taken...)
		}
	}
	out.Skip(rule.At("from").Where(ctx), finding.Unsupported.Because("the source @%s is none that can be followed", alias))
	return nil
}

// copyInto returns how many files the pattern has matched.
func copyInto(composed *tree.Composed, view tree.View, pattern, to string, excludes render.Field) (matched int) {
	intoFolder := to == "" || strings.HasSuffix(to, "/")
	base, glob := path.Join(".", pattern), "**"
	isDir, err := view.IsDir(base)
	switch {
	case err == nil && !isDir:
		if existing, _ := composed.IsDir(path.Join(".", to)); intoFolder || existing {
			to = path.Join(to, path.Base(base))
		}
		composed.Add(path.Join(".", to), view, base)
		return 1
	case err == nil:
		to = path.Join(to, path.Base(base))
	default:
		base, glob = doublestar.SplitPattern(pattern)
	}
	isExcluded := func(name string) bool {
		_, found := excludes.Search(func(exclude string) bool {
			return doublestar.MatchUnvalidated(exclude, name) || doublestar.MatchUnvalidated(exclude, path.Base(name))
		})
		return found
	}
	for _, name := range tree.Files(view, base, nil) {
		if relative := tree.Below(name, base); doublestar.MatchUnvalidated(glob, relative) {
			matched++
			if !isExcluded(name) {
				composed.Add(path.Join(".", to, relative), view, name)
			}
		}
	}
	return matched
}
