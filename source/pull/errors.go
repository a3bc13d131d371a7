package pull

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/source/remote"
)

// ErrNoDir is New's error for a Config that pulls, and has no Dir.
var ErrNoDir = errors.New("pulling needs a cache folder")

// These are causes of an *Error. So are *HostError, remote.ErrNotPulled, remote.ErrNotFound and archive's errors.
var (
	ErrBadURL    = errors.New("not a URL that can be pulled")
	ErrLinkLocal = errors.New("link-local addresses are refused")
	ErrDenied    = errors.New("access denied")
	ErrDigest    = errors.New("the download does not match its digest")
)

// Error says why a ref cannot be had. Neither it nor Err holds credentials.
type Error struct {
	Ref string
	Err error
}

func (e *Error) Error() string { return e.Ref + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// HostError means that Config.Hosts does not list a host. A redirect, an index or a registry may have named it.
type HostError struct {
	Host string // as name:port
}

func (e *HostError) Error() string { return "the host " + e.Host + " is not allowed" }
func (e *HostError) Unwrap() error { return remote.ErrHostRefused }

// PatternError is New's error for an entry of Config.Hosts that is no host.
type PatternError struct {
	Pattern string
}

func (e *PatternError) Error() string {
	return fmt.Sprintf("%q is not a host, a host:port or a *.suffix", e.Pattern)
}

// statusError describes an HTTP answer. It leaves out the body, in which a host may repeat what it was sent.
func statusError(host string, status int) error {
	answer := fmt.Sprintf("%s answered %d %s", host, status, http.StatusText(status))
	switch status {
	case http.StatusNotFound:
		return fmt.Errorf("%w: %s", remote.ErrNotFound, answer)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w: %s", ErrDenied, answer)
	}
	return errors.New(answer)
}

// sanitized is an error that is fit to print. It has no Unwrap, which would lead back to the raw text.
type sanitized struct {
	text  string
	cause error
}

func (s *sanitized) Error() string        { return s.text }
func (s *sanitized) Is(target error) bool { return errors.Is(s.cause, target) }
func (s *sanitized) As(target any) bool   { return errors.As(s.cause, target) }

// sanitize makes one line of an error. Libraries quote whole URLs, and hosts can send control characters.
func sanitize(err error) error {
	const maxLength = 1000
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	for i, word := range words {
		if strings.Contains(word, "://") {
			address := strings.Trim(word, `":,`)
			words[i] = strings.Replace(word, address, remote.Redact(address), 1)
		}
	}
	return &sanitized{text: fmt.Sprintf("%.*s", maxLength, strings.Join(words, " ")), cause: err}
}
