package remote

import (
	"net/url"
	"strings"
)

// Redact returns a URL without the parts that can hold a secret: its user, password, query and fragment.
// An SSH URL keeps a user that has no password. The URL need not be valid.
func Redact(address string) string {
	address = withoutUser(address)
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

func withoutUser(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		user, hostAndPath := cutAtLast(address, "@")
		if strings.Contains(user, ":") {
			return hostAndPath
		}
		return address
	}

	// A password with an unescaped slash spoils the URL, and only the last @ then tells where it ends.
	authority := rest
	if _, err := url.Parse(address); err == nil {
		if end := strings.IndexAny(rest, "/?#"); end >= 0 {
			authority = rest[:end]
		}
	}
	user, host := cutAtLast(authority, "@")
	if strings.EqualFold(scheme, "ssh") && !strings.Contains(user, ":") {
		return address
	}
	return scheme + "://" + host + rest[len(authority):]
}

// cutAtLast cuts text around its last separator. Without one, all of the text comes after.
func cutAtLast(text, separator string) (before, after string) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return "", text
	}
	return text[:i], text[i+len(separator):]
}
