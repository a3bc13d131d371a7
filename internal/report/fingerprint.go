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

func (seen fingerprints) of(it *item) string {
	r := it.result
	about := []string{cmp.Or(r.Template, path.Clean(r.Source)), r.Kind, r.Namespace, r.Name, it.Rule, it.Type, it.Field}
	// Such a finding is listed with whichever object comes first in its unit.
	if it.isOfUnit() {
		about = []string{path.Clean(it.Source), it.Rule, it.Field}
	}
	sum := sha256.Sum256([]byte(strings.Join(about, "\x00")))
	hash := hex.EncodeToString(sum[:12])
	seen[hash]++
	return fmt.Sprint(hash, ":", seen[hash])
}
