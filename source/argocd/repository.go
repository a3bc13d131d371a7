package argocd

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Paths are those that Applications take from each repository. They tell which one the tree is a checkout of.
type Paths map[revision][]string

// revision has no name for a repository's usual branch. Any other may have paths that the checkout lacks.
type revision struct{ url, name string }

func revisionOf(url, name string) revision {
	if remote.IsUsualBranch(name) {
		name = ""
	}
	return revision{strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git"), name}
}

// Add notes the paths of an Application. It leaves alone the lists that a clone of the map shares.
func (p Paths) Add(application render.Field) {
	for _, written := range Sources(application) {
		key, name := revisionOf(written.String("repoURL"), written.String("targetRevision")), written.String("path")
		if name != "" && !slices.Contains(p[key], name) {
			p[key] = append(slices.Clip(p[key]), name)
		}
	}
}

// repository returns the files of the repository that a source or a generator names. It returns nil, and notes why, if they are not at hand.
func (r *Renderer) repository(ctx context.Context, written render.Field, name string, out *render.Output, taken ...string) tree.View {
	url := written.String("repoURL")
	key, sameURL := revisionOf(url, name), url
	if key.name != "" {
		sameURL = ""
	}
	if checkout, isHere := r.Tree.Checkout(r.Home, sameURL, slices.Concat(taken, r.Paths[key])); isHere && !r.isAnotherRepository(url) {
		return r.Tree.Sub(checkout, nil)
	}
	var ref remote.Ref = remote.Git{URL: url, Revision: name}
	if isOCI(url) {
		ref = artifactRef(url, name)
	}
	if pulled := r.Session.Pull(ctx, ref, written.At("repoURL"), out); pulled != nil {
		return pulled.View()
	}
	return nil
}

// isAnotherRepository holds where some Application names a git remote of the tree, and this URL is not even a fork or a mirror of one.
// A path that both repositories have then proves nothing.
func (r *Renderer) isAnotherRepository(url string) bool {
	nameOf := func(url string) string { return path.Base(revisionOf(url, "").url) }
	if slices.ContainsFunc(r.Tree.Remotes, func(own string) bool { return strings.EqualFold(nameOf(own), nameOf(url)) }) {
		return false
	}
	for named := range r.Paths {
		if slices.ContainsFunc(r.Tree.Remotes, func(own string) bool { return remote.SameRepository(own, named.url) }) {
			return true
		}
	}
	return false
}

func isOCI(url string) bool { return strings.HasPrefix(url, "oci://") }

func artifactRef(url, revision string) remote.Artifact {
	switch {
	case strings.HasPrefix(revision, "sha256:"):
		return remote.Artifact{URL: url, Digest: revision}
	case strings.ContainsAny(revision, "*<>=^~ "):
		return remote.Artifact{URL: url, SemVer: revision}
	}
	return remote.Artifact{URL: url, Tag: revision}
}
