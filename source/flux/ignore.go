package flux

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/source/tree"
)

const ignoreFile = ".sourceignore"

// defaultIgnore is what source-controller leaves out of an artifact that has no rules of its own.
var defaultIgnore = strings.Join([]string{
	"*.jpg", "*.jpeg", "*.gif", "*.png", "*.wmv", "*.flv", "*.tar.gz", "*.zip",
	".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml", "cloudbuild.yaml",
	"codeship-services.yml", "codeship-steps.yml", ".goreleaser.yml", ".sops.yaml", ".flux.yaml",
}, "\n")

type artifactKey struct {
	files          *tree.Tree
	folder, ignore string
}

// artifact is a folder as source-controller packs it. ignore is the source's own list of rules.
func (c *Cluster) artifact(files *tree.Tree, folder, ignore string) tree.View {
	view, _ := c.artifacts.Get(artifactKey{files, folder, ignore}, func() (tree.View, error) {
		return files.Sub(folder, ignored(files.Sub(folder, nil), ignore)), nil
	})
	return view
}

// ignored follows SourceIgnoreFilter.
func ignored(all tree.View, ignore string) func(name string, isDir bool) bool {
	own, defaults := tree.NewIgnore(all, ignoreFile, "", ignore), tree.NewIgnore(&tree.Composed{}, ignoreFile, defaultIgnore, "")
	hasOwn := sync.OnceValue(func() bool {
		return hasRule(ignore) || slices.ContainsFunc(tree.Files(all, ".", nil), func(name string) bool {
			if path.Base(name) != ignoreFile {
				return false
			}
			file, err := all.Open(name)
			return err == nil && hasRule(string(file.Text))
		})
	})
	matches := func(name string, isDir bool) bool {
		return own.Matches(name, isDir) || defaults.Matches(name, isDir) && !hasOwn()
	}
	// Unlike git, Flux asks for each file, so a rule can bring one back from a folder that is left out.
	return func(name string, isDir bool) bool {
		isKept := func(file string) bool { return !matches(file, false) }
		return matches(name, isDir) && (!isDir || !slices.ContainsFunc(tree.Files(all, name, nil), isKept))
	}
}

func hasRule(text string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			return true
		}
	}
	return false
}
