package pull

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"github.com/kubevet/kubevet/source/remote"
)

const (
	head         = "HEAD"
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"

	shortestCommit = 7
	wholeCommit    = 40
)

// advertised is what a git server offers.
type advertised struct {
	*packp.AdvRefs
}

// target is a commit, and the way to get it.
type target struct {
	commit       string          // its ID, or the start of it
	wants        []plumbing.Hash // what to ask the server for
	needsHistory bool            // the commit lies somewhere behind the wants

	resolved string
	pinned   bool
}

func (a advertised) choose(ref remote.Git) (target, error) {
	switch {
	case ref.Commit != "":
		return a.byCommit(ref.Commit, ref.Branch)
	case ref.Name != "":
		return a.byName(ref.Name)
	case ref.SemVer != "":
		return a.byRange(ref.SemVer, exactVersion)
	case ref.Tag != "":
		return a.byName(tagPrefix + ref.Tag)
	case ref.Branch != "":
		return a.byName(branchPrefix + ref.Branch)
	}
	return a.byRevision(cmp.Or(ref.Revision, head))
}

// byRevision tries names in git's own order, and then what Argo CD adds: a shortened commit, and a range of tags.
func (a advertised) byRevision(revision string) (target, error) {
	if len(revision) == wholeCommit && isCommit(revision) {
		return a.byCommit(revision, "")
	}
	for _, prefix := range []string{"", "refs/", tagPrefix, branchPrefix} {
		if found, err := a.byName(prefix + revision); err == nil {
			return found, nil
		}
	}
	if isCommit(revision) {
		return a.byCommit(revision, "")
	}
	_, notVersion := semver.NewVersion(revision)
	_, notRange := semver.NewConstraint(revision)
	if notVersion != nil && notRange == nil {
		return a.byRange(revision, semver.NewVersion)
	}
	return target{}, fmt.Errorf("%w: the repository has no branch or tag %q", remote.ErrNotFound, revision)
}

func (a advertised) byName(name string) (target, error) {
	tip, ok := a.References[name]
	if name == head && a.Head != nil {
		tip, ok = *a.Head, true
	}
	if !ok {
		return target{}, fmt.Errorf("%w: the repository has no %s", remote.ErrNotFound, name)
	}
	// An annotated tag is an object of its own, which leads to the commit.
	commit := cmp.Or(a.Peeled[name], tip).String()
	return target{commit: commit, wants: []plumbing.Hash{tip}, resolved: commit, pinned: strings.HasPrefix(name, tagPrefix)}, nil
}

func (a advertised) byRange(versionRange string, parse func(string) (*semver.Version, error)) (target, error) {
	var tags []string
	for name := range a.References {
		if tag, isTag := strings.CutPrefix(name, tagPrefix); isTag {
			tags = append(tags, tag)
		}
	}
	tag, err := newest(tags, versionRange, parse)
	if err != nil {
		return target{}, err
	}
	found, err := a.byName(tagPrefix + tag)
	found.resolved = tag
	found.pinned = false
	return found, err
}

// byCommit asks for the commit alone where it can. Otherwise it takes the history of the branch, or of all refs.
func (a advertised) byCommit(commit, branch string) (target, error) {
	if !isCommit(commit) {
		return target{}, fmt.Errorf("%q is not the ID of a commit", commit)
	}
	found := target{commit: strings.ToLower(commit), pinned: true}
	if len(commit) == wholeCommit {
		if want, ok := a.wantFor(plumbing.NewHash(commit)); ok {
			found.wants = []plumbing.Hash{want}
			return found, nil
		}
	}

	found.needsHistory = true
	if tip, ok := a.References[branchPrefix+branch]; ok {
		found.wants = []plumbing.Hash{tip}
		return found, nil
	}
	for name, tip := range a.References {
		if strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, tagPrefix) {
			found.wants = append(found.wants, tip)
		}
	}
	if len(found.wants) == 0 {
		return target{}, fmt.Errorf("%w: the repository is empty", remote.ErrNotFound)
	}
	return found, nil
}

// wantFor returns what to ask for to get just this commit. Git's default is to serve only the tips of refs.
func (a advertised) wantFor(commit plumbing.Hash) (plumbing.Hash, bool) {
	for name, tip := range a.References {
		if cmp.Or(a.Peeled[name], tip) == commit {
			return tip, true
		}
	}
	return commit, a.Capabilities.Supports(capability.AllowReachableSHA1InWant)
}

func isCommit(text string) bool {
	isHex := strings.Trim(text, "0123456789abcdefABCDEF") == ""
	return isHex && len(text) >= shortestCommit && len(text) <= wholeCommit
}
