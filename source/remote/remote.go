// Package remote names what a repository takes from elsewhere: charts, OCI artifacts, git commits and files.
// It opens no connection. Package pull fetches what is named here.
package remote

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
)

var (
	// ErrNotPulled means that a source is not in the cache, and that the network is off.
	ErrNotPulled = errors.New("not pulled")
	// ErrNotFound means that the host was asked, and does not have the source.
	ErrNotFound = errors.New("not found")
	// ErrHostRefused means that the caller does not allow the source's host.
	ErrHostRefused = errors.New("the host is not allowed")
)

// FileName is the one entry in the Content of a File.
const FileName = "file"

// Getter gives the content of a Ref.
type Getter interface {
	Get(ctx context.Context, ref Ref) (Content, error)
}

// Content is what a Ref stands for.
type Content struct {
	// Files has a chart's Chart.yaml at its top, an artifact's layer as it was packed,
	// a commit's tree without submodules, or a File under FileName.
	Files fs.FS
	// Resolved is the version, tag, commit or digest that a range, a branch or the tag "latest" came to.
	// It is empty for a pinned Ref, and for a File.
	Resolved string
}

// Ref is a Chart, an Artifact, a Git or a File.
type Ref interface {
	// String names the source in a report. It never holds credentials.
	String() string
}

// Chart is a chart in a Helm repository or an OCI registry.
type Chart struct {
	Repository string // starts with http://, https:// or oci://
	Name       string
	Version    string // exact, a range, or empty for the newest
}

func (c Chart) String() string {
	repository := strings.TrimRight(Redact(c.Repository), "/")
	return withVersion(repository+"/"+c.Name, c.Version)
}

// Artifact is what a Flux OCIRepository names. Digest wins over SemVer, and SemVer over Tag.
// With none of them, the tag is "latest".
type Artifact struct {
	URL            string
	Tag            string
	SemVer         string
	SemVerFilter   string // a regular expression that a tag must match before SemVer sees it
	Digest         string
	LayerMediaType string // selects the first layer of this type; if empty, the first layer of all
}

func (a Artifact) String() string {
	return withVersion(Redact(a.URL), cmp.Or(a.Digest, a.SemVer, a.Tag))
}

// Git is a commit of a git repository. The first field that is set decides, in the order Commit, Name, SemVer, Tag,
// Branch, Revision. With none of them it is the remote's HEAD, so Flux's default needs Branch set to "master".
type Git struct {
	URL string

	// These are the fields of a Flux GitRepository's ref.
	Branch string
	Tag    string
	SemVer string
	Name   string // a full name, such as refs/pull/7/head
	Commit string

	// Revision is Argo CD's targetRevision or Kustomize's ?ref=: a branch, a tag, a commit, HEAD or a range of tags.
	Revision string
}

func (g Git) String() string {
	return withVersion(Redact(g.URL), cmp.Or(g.Commit, g.Name, g.SemVer, g.Tag, g.Branch, g.Revision))
}

// File is one file over HTTP or HTTPS.
type File struct {
	URL string
	// Optional has a 404 remembered, so that it gives ErrNotFound offline too.
	Optional bool
}

func (f File) String() string {
	return Redact(f.URL)
}

func withVersion(name, version string) string {
	if version == "" {
		return name
	}
	return name + "@" + version
}
