package pull

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/source/remote"
)

// kind is a type of ref. It names a folder of the cache.
type kind string

const (
	kindChart    kind = "chart"
	kindArtifact kind = "artifact"
	kindGit      kind = "git"
	kindFile     kind = "file"
)

// key names a ref's entry. To change how it is made, change the layout's version.
type key struct {
	kind kind
	hash string
}

// keyOf leaves out the fields that others override, so that they cause no second download.
func keyOf(ref remote.Ref) (key, error) {
	switch ref := ref.(type) {
	case remote.Chart:
		return newKey(kindChart, folderURL(ref.Repository), ref.Name, ref.Version), nil
	case remote.Artifact:
		return newKey(kindArtifact, folderURL(ref.URL), ref.LayerMediaType, artifactChoice(ref)), nil
	case remote.Git:
		return newKey(kindGit, folderURL(ref.URL), gitChoice(ref)), nil
	case remote.File:
		return newKey(kindFile, remote.Redact(ref.URL), query(ref.URL), strconv.FormatBool(ref.Optional)), nil
	}
	return key{}, fmt.Errorf("%w: a ref of type %T", errors.ErrUnsupported, ref)
}

func newKey(kind kind, parts ...string) key {
	return key{kind: kind, hash: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))}
}

// folderURL drops the user and password, so that a new password does not empty the cache.
func folderURL(address string) string {
	return strings.TrimRight(remote.Redact(address), "/") + "?" + query(address)
}

func query(address string) string {
	_, query, _ := strings.Cut(address, "?")
	return query
}

func artifactChoice(ref remote.Artifact) string {
	switch {
	case ref.Digest != "":
		return "digest " + ref.Digest
	case ref.SemVer != "":
		return fmt.Sprintf("semver %q %q", ref.SemVer, ref.SemVerFilter)
	}
	return "tag " + cmp.Or(ref.Tag, latest)
}

func gitChoice(ref remote.Git) string {
	switch {
	case ref.Commit != "":
		return "commit " + ref.Commit
	case ref.Name != "":
		return "name " + ref.Name
	case ref.SemVer != "":
		return "semver " + ref.SemVer
	case ref.Tag != "":
		return "name " + tagPrefix + ref.Tag
	case ref.Branch != "":
		return "name " + branchPrefix + ref.Branch
	}
	return "revision " + cmp.Or(ref.Revision, head)
}
