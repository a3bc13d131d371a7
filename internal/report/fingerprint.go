package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"strings"
)

// fingerprints names findings by what they are about and not by their line, so that an edit
// elsewhere in a file does not make them new.
type fingerprints map[string]int

func (seen fingerprints) of(it item) string {
	r := it.result
	sum := sha256.Sum256([]byte(strings.Join([]string{
		cmp.Or(r.Template, repositoryPath(r.Source)), r.Kind, r.Namespace, r.Name, it.Rule, it.Type, it.Field,
	}, "\x00")))
	hash := hex.EncodeToString(sum[:12])
	seen[hash]++
	return fmt.Sprint(hash, ":", seen[hash])
}

// repositoryPath drops a leading "./", with which GitHub and GitLab do not find a file.
func repositoryPath(source string) string { return path.Clean(source) }
