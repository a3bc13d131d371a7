package remote

import (
	"net/url"
	"slices"
	"strings"
)

// SameRepository reports whether two git URLs name one repository.
// It ignores the protocol, the user, letter case and a final ".git".
// Ports count only between URLs of one protocol, since SSH and HTTPS never share one.
func SameRepository(a, b string) bool {
	first, second := locate(a), locate(b)
	if first.path == "" {
		return false
	}
	if first.scheme == second.scheme && first.port != "" && second.port != "" && first.port != second.port {
		return false
	}
	return first.host == second.host && first.path == second.path
}

type location struct{ scheme, host, port, path string }

func locate(address string) location {
	address = strings.ToLower(Redact(strings.TrimSpace(address)))
	if !strings.Contains(address, "://") {
		// This is scp's spelling, host:path, or else host/path.
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return location{}
	}
	host := parsed.Hostname()
	path := strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")

	// Some hosts spell a repository in another way for SSH.
	switch host {
	case "ssh.github.com":
		host = "github.com"
	case "ssh.dev.azure.com":
		host = "dev.azure.com"
		path = strings.TrimPrefix(path, "v3/")
	case "dev.azure.com":
		path = strings.Replace(path, "/_git/", "/", 1)
	}
	return location{scheme: parsed.Scheme, host: host, port: parsed.Port(), path: path}
}

// IsUsualBranch reports whether a revision is one that a repository's current work is usually on.
func IsUsualBranch(revision string) bool {
	return slices.Contains([]string{"", "HEAD", "main", "master"}, strings.TrimPrefix(revision, "refs/heads/"))
}
