package flux

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// source finds the source that a field of an object names.
func (c *Cluster) source(d render.Deployment, named render.Field) (render.Deployment, bool) {
	ref := referenceIn(named, d.Namespace())
	if object, found := c.objects.find(ref, d.Parent); found {
		return object, true
	}
	return c.Elsewhere().find(ref, nil)
}

// bootstrapSource is the name that bootstrap gives to the repository that holds the cluster's files.
const bootstrapSource = "flux-system"

// files returns the artifact of the source that a field of d names. It returns nil, and notes why, if that is not at hand.
// taken are paths that d takes from it, beside those of the cluster's other objects.
func (c *Cluster) files(ctx context.Context, d render.Deployment, named render.Field, out *render.Output, taken ...string) tree.View {
	ref := referenceIn(named, d.Namespace())
	if ref.kind == externalArtifact {
		return c.generatedFiles(ctx, d, named, out)
	}
	taken = slices.Concat(taken, c.paths[ref])
	if source, isKnown := c.source(d, named); isKnown {
		view := c.ownFiles(ctx, d, source, out, taken)
		return c.withIncluded(ctx, source, view, out)
	}
	checkout, isHere := c.checkout(d, ref.kind, "", taken)
	if !isHere && (ref.name != bootstrapSource || checkout == "" || len(c.Tree.Remotes) == 0) {
		c.skipAbsent(ctx, d, named, out)
		return nil
	}
	c.warnOfNearSource(ctx, d, named, out)
	return c.artifact(c.Tree, checkout, "")
}

// checkout lets an artifact or a bucket be made of any folder above the object that names it.
func (c *Cluster) checkout(d render.Deployment, kind, url string, paths []string) (folder string, isHere bool) {
	if kind == "GitRepository" {
		return c.Tree.Checkout(c.Home, url, paths)
	}
	return c.Tree.Checkout(d.Parent.Path, url, paths)
}

// ownFiles returns what a source fetches itself, or nil.
func (c *Cluster) ownFiles(ctx context.Context, d, source render.Deployment, out *render.Output, taken []string) tree.View {
	url, ignore := source.Spec("url"), source.String("spec.ignore")
	// Another branch or a tag of this repository may have paths that the checkout lacks.
	sameURL := url.String("")
	if ref := gitRef(source); !remote.IsUsualBranch(cmp.Or(ref.Commit, ref.Name, ref.SemVer, ref.Tag, ref.Branch)) {
		sameURL = ""
	}
	if checkout, isHere := c.checkout(d, source.Object.Kind, sameURL, taken); isHere {
		return c.artifact(c.Tree, checkout, ignore)
	}
	var pulled *tree.Tree
	switch kind := source.Object.Kind; {
	case source.IsUnknown(url, source.Spec("ref")):
		out.Skip(url.Where(ctx), unknownField(source.Label()))
	case kind == "GitRepository":
		pulled = c.Session.Pull(ctx, gitRef(source), url, out)
	case kind == "OCIRepository":
		pulled = c.Session.Pull(ctx, artifactRef(source), url, out)
	default:
		out.Skip(source.At("kind").Where(ctx), finding.Unsupported.Because("a %s cannot be pulled", kind))
	}
	if pulled == nil {
		return nil
	}
	return c.artifact(pulled, ".", ignore)
}

// withIncluded adds what a GitRepository includes of others. It returns nil if any part is not at hand.
func (c *Cluster) withIncluded(ctx context.Context, source render.Deployment, own tree.View, out *render.Output) tree.View {
	if own == nil || source.Spec("include").Value().Len() == 0 {
		return own
	}
	composed := &tree.Composed{}
	copyFolder(composed, own, ".", ".", nil)
	for include := range source.Spec("include").Items() {
		name, from := include.String("repository.name"), inArtifact(include.String("fromPath"))
		other, isKnown := c.objects.find(reference{"GitRepository", source.Namespace(), name}, source.Parent)
		if !isKnown {
			out.Skip(include.Where(ctx), absent("GitRepository", name))
			return nil
		}
		// The path that is included proves little: both repositories may have it.
		view := c.ownFiles(ctx, source, other, out, nil)
		if view == nil {
			return nil
		}
		to := inArtifact(cmp.Or(include.String("toPath"), name))
		if isDir, err := view.IsDir(from); err != nil {
			out.Fail(include.At("fromPath").Where(ctx), render.Errorf("the path %s does not exist in %s", from, other.Label()))
			return nil
		} else if isDir {
			copyFolder(composed, view, from, to, nil)
		} else {
			composed.Add(to, view, from)
		}
	}
	return composed
}

// copyFolder copies what a folder holds. leave may be nil.
func copyFolder(composed *tree.Composed, view tree.View, from, to string, leave func(name string, isDir bool) bool) {
	for _, name := range tree.Files(view, from, leave) {
		composed.Add(path.Join(to, tree.Below(name, from)), view, name)
	}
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

func unknownField(of string) finding.Skip {
	return finding.UnknownValue.Because("%s depends on a variable whose value only the cluster has", of)
}

func absent(kind, name string) finding.Skip {
	return finding.UnknownValue.Because("the %s %s is not in the input, so what it holds is not known", kind, name)
}

func (c *Cluster) skipAbsent(ctx context.Context, d render.Deployment, named render.Field, out *render.Output) {
	c.warnOfNearSource(ctx, d, named, out)
	out.Skip(named.Where(ctx), absent(named.String("kind"), named.String("name")))
}

// warnOfNearSource is silent where no name is near, since sources are often made at bootstrap.
func (c *Cluster) warnOfNearSource(ctx context.Context, d render.Deployment, named render.Field, out *render.Output) {
	ref := referenceIn(named, d.Namespace())
	near := suggest.Closest(ref.name, c.objects.names(ref.kind))
	if near == "" {
		return
	}
	f := finding.MissingSource.New("", "there is no %s %q in the namespace %q", ref.kind, ref.name, ref.namespace).WithHint("Did you mean %q?", near)
	if near == ref.name {
		f.Hint = "There is one in the namespace " + c.objects.byKind[ref.kind][near][0].Namespace() + "."
	}
	out.Findings = append(out.Findings, named.At("name").Where(ctx).Give(f))
}
