package gitref

import (
	"context"
	"fmt"
	"strings"
)

// MissingError says what a clone lacks, and how to get it.
type MissingError struct {
	Problem string
	Command string // the git command that fetches it, or empty if none would
}

func (e *MissingError) Error() string {
	if e.Command == "" {
		return e.Problem
	}
	return e.Problem + "; to fetch it, run: " + e.Command
}

func (r repository) missingRef(ctx context.Context, ref string) error {
	missing := &MissingError{Problem: fmt.Sprintf("the git ref %q is not in this clone", ref)}
	name := ref
	if ancestry := strings.IndexAny(ref, "~^"); ancestry >= 0 {
		name = ref[:ancestry]
	}
	if name == "HEAD" || name == "@" {
		if r.isShallow(ctx) {
			missing.Command = r.fetchCommand(ctx)
		}
		return missing
	}
	missing.Command = r.fetchCommand(ctx, r.refspec(name))
	return missing
}

func (r repository) missingHistory(ctx context.Context, ref string) error {
	if !r.isShallow(ctx) {
		return fmt.Errorf("HEAD and %q have no commit in common", ref)
	}
	return &MissingError{
		Problem: fmt.Sprintf("this shallow clone lacks the history that HEAD shares with %q", ref),
		Command: r.fetchCommand(ctx),
	}
}

// blamePartialClone explains a failure, if the clone lacks objects of the commit. Otherwise it returns the failure.
func (r repository) blamePartialClone(ctx context.Context, id string, failure error) error {
	out, err := r.run(ctx, "rev-list", "--objects", "--no-walk", "--missing=print", id)
	if err != nil || !strings.Contains(out, "\n?") {
		return failure
	}
	emptyTree, err := r.run(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return failure
	}
	return &MissingError{
		Problem: fmt.Sprintf("this partial clone lacks the content of commit %.12s", id),
		// "git fetch" does nothing for a commit that is there. A diff fetches all of its files, in one request.
		Command: fmt.Sprintf("git diff --shortstat %s %s", emptyTree, id),
	}
}

// fetchCommand returns a command that fetches the refspecs, and all the history that a shallow clone lacks.
func (r repository) fetchCommand(ctx context.Context, refspecs ...string) string {
	remote, ok := r.remote()
	if !ok {
		return ""
	}
	words := []string{"git", "fetch"}
	if r.isShallow(ctx) {
		words = append(words, "--unshallow")
	}
	words = append(words, shellWord(remote))
	for _, refspec := range refspecs {
		words = append(words, shellWord(refspec))
	}
	return strings.Join(words, " ")
}

// refspec fetches a name to where resolve looks for it. A single-branch clone would store it nowhere by itself.
func (r repository) refspec(name string) string {
	remote, _ := r.remote()
	isHex := strings.Trim(name, "0123456789abcdef") == ""
	switch {
	case isHex && len(name) >= 40:
		return name
	case isHex && len(name) >= 7:
		// A server cannot be asked for a shortened ID.
		return "+refs/heads/*:refs/remotes/" + remote + "/*"
	}
	branch := r.remoteBranch(name)
	if strings.HasPrefix(branch, "refs/") {
		return name + ":" + name
	}
	// The short name finds a tag as well as a branch.
	return branch + ":" + r.trackingName(name)
}

// trackingName returns the name under which a clone keeps the remote's copy of a branch.
func (r repository) trackingName(name string) string {
	remote, _ := r.remote()
	return "refs/remotes/" + remote + "/" + r.remoteBranch(name)
}

// remoteBranch returns what the remote calls a branch.
func (r repository) remoteBranch(name string) string {
	remote, _ := r.remote()
	for _, prefix := range []string{"refs/heads/", "refs/remotes/" + remote + "/", remote + "/"} {
		if branch, found := strings.CutPrefix(name, prefix); found {
			return branch
		}
	}
	return name
}

// remote returns the name of the remote to fetch from: origin, or else the first.
func (r repository) remote() (name string, exists bool) {
	remotes := remoteSections(r.root)
	for _, remote := range remotes {
		if remote.Name == "origin" {
			return remote.Name, true
		}
	}
	if len(remotes) == 0 {
		return "origin", false
	}
	return remotes[0].Name, true
}

func (r repository) isShallow(ctx context.Context) bool {
	out, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

// shellWord quotes a word if a shell would change it. People paste the command, and a branch's name can hold a "$(".
func shellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-./:@_"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
