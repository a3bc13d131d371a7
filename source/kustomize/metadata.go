package kustomize

import (
	"encoding/json"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/api/provenance"
)

// metadataAsKustomize mends what buildMetadata adds, which has the paths of the build's own file system, and this program's version.
func (b *build) metadataAsKustomize() func([]byte) []byte {
	if len(b.layers[0].settings.BuildMetadata) == 0 {
		return func(text []byte) []byte { return text }
	}
	pairs := []string{`"kustomize-` + provenance.GetProvenance().Semver() + `"`, `"kustomize-v5"`}
	for _, l := range b.layers {
		rename := func(asBuilt, asWritten string) {
			quoted, _ := json.Marshal(path.Join(l.asWritten, asWritten)) // it is text
			pairs = append(pairs, ": "+path.Join(l.asBuilt, asBuilt)+`\n`, ": "+string(quoted[1:len(quoted)-1])+`\n`)
		}
		if l.file != nil {
			rename("kustomization.yaml", path.Base(l.file.Path))
		}
		for i, r := range l.resources {
			rename(resourceName(i), r.name)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text []byte) []byte { return []byte(replacer.Replace(string(text))) }
}
