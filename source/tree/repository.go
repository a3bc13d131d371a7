package tree

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/source/remote"
)

// Checkout returns the folder of the tree that a repository is checked out in, if it is. That is so if
// the URL is one of the tree's remotes, or if some of the paths that are taken from it exist.
// from is the file or folder that names the repository, and url may be "".
func (t *Tree) Checkout(from, url string, paths []string) (folder string, ok bool) {
	outermost, view := t.RootOf(from), t.View()
	if outermost == "" {
		return "", false
	}
	// A few paths tell as much as thousands, which each of as many deployers would try.
	const mostPaths = 32
	paths = paths[:min(len(paths), mostPaths)]
	mostFound := 0
	for candidate := from; ; candidate = path.Dir(candidate) {
		found := 0
		for _, name := range paths {
			// The top of any repository exists, and so proves nothing.
			if name = path.Join(".", name); name != "." && Within(path.Join(candidate, name), candidate) && Exists(view, path.Join(candidate, name)) {
				found++
			}
		}
		if found > 0 && found >= mostFound {
			folder, mostFound = candidate, found
		}
		if candidate == outermost || candidate == "." {
			break
		}
	}
	if mostFound > 0 {
		return folder, true
	}
	return outermost, url != "" && slices.ContainsFunc(t.Remotes, func(own string) bool { return remote.SameRepository(own, url) })
}
