package remote

import (
	"cmp"
	"net/url"
	"path"
	"strings"
)

// ParseBase reads a remote base of a kustomization, and splits it where Kustomize's NewRepoSpecFromURL does.
// The folder is clean and relative to the top of the repository, which is ".".
//
// Most URLs of plain files pass as bases too. Kustomize tries such a resource as a file first.
// A file:// URL passes, as it does in Kustomize, so that nobody takes it for a path in the tree. It cannot be pulled.
func ParseBase(text string) (repo Git, folder string, ok bool) {
	text, rawQuery, _ := strings.Cut(text, "?")
	text, _ = cutPrefixFold(text, "git::")

	origin, rest, ok := cutOrigin(text)
	if !ok {
		return Git{}, "", false
	}
	repository, folder := cutRepository(rest, origin == "file://")
	folder = path.Clean(strings.TrimLeft(folder, "/"))
	if repository == "" || folder == ".." || strings.HasPrefix(folder, "../") {
		return Git{}, "", false
	}

	repo = Git{URL: origin + repository}
	if query, err := url.ParseQuery(rawQuery); err == nil {
		repo.Revision = cmp.Or(query.Get("ref"), query.Get("version"))
	}
	return repo, folder, true
}

// cutOrigin cuts off the scheme, the user and the host, with the slash or colon that ends them.
func cutOrigin(text string) (origin, rest string, ok bool) {
	scheme, rest := cutScheme(text)
	if scheme == "file://" {
		return scheme, rest, true
	}
	user, rest := cutUser(rest)

	for _, github := range []string{"github.com/", "github.com:"} {
		after, isGitHub := cutPrefixFold(rest, github)
		if !isGitHub {
			continue
		}
		if user != "" || scheme == "ssh://" {
			return user + "github.com:", after, true
		}
		return "https://github.com/", after, true
	}

	separators := "/"
	if scheme == "" {
		if user == "" {
			return "", "", false
		}
		separators = "/:"
	}
	end := strings.IndexAny(rest, separators)
	if end < 0 {
		return "", "", false
	}
	return scheme + user + rest[:end+1], rest[end+1:], true
}

func cutScheme(text string) (scheme, rest string) {
	for _, scheme := range []string{"https://", "http://", "ssh://", "file://"} {
		if rest, found := cutPrefixFold(text, scheme); found {
			return scheme, rest
		}
	}
	return "", text
}

// cutUser cuts off a leading name and its @. Kustomize takes only a letter, followed by letters, digits and hyphens.
func cutUser(text string) (user, rest string) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	name, rest, found := strings.Cut(text, "@")
	startsWithLetter := strings.IndexAny(name, letters) == 0
	isPlain := strings.Trim(name, letters+"0123456789-") == ""
	if !found || !startsWithLetter || !isPlain {
		return "", text
	}
	return name + "@", rest
}

// cutRepository splits a URL's path into the repository and a folder in it. The repository is empty if there is none.
func cutRepository(text string, isLocal bool) (repository, folder string) {
	// In Azure DevOps, the repository is the name that follows _git.
	if project, rest, found := strings.Cut(text, "_git/"); found {
		name, folder, _ := strings.Cut(rest, "/")
		return project + "_git/" + name, folder
	}
	if repository, folder, found := strings.Cut(text, "//"); found {
		return repository, folder
	}
	if name, folder, found := strings.Cut(text, ".git"); found {
		return name + ".git", folder
	}
	if isLocal {
		return text, ""
	}
	owner, rest, found := strings.Cut(text, "/")
	if !found {
		return "", ""
	}
	name, folder, _ := strings.Cut(rest, "/")
	return owner + "/" + name, folder
}

func cutPrefixFold(text, prefix string) (rest string, found bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}
