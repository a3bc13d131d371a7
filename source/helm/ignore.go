package helm

import (
	"bytes"
	"io/fs"
	"path"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// ignoreRules report whether Helm leaves out a path of a view. Those of a chart's folder also hold for the subcharts in it.
type ignoreRules func(name string, isDir bool) bool

func ignoreNothing(string, bool) bool { return false }

func (c *Chart) readIgnoreFile(view tree.View, folder string) ignoreRules {
	rules := ignore.Empty()
	if file, err := view.Open(path.Join(folder, ignore.HelmIgnore)); err == nil {
		c.loaded.Inputs = append(c.loaded.Inputs, file)
		if rules, err = ignore.Parse(bytes.NewReader(file.Text)); err != nil {
			c.loaded.Fail(render.AtLine(file, firstBadRule(file.Text)), render.Errorf("%v", err))
			rules = ignore.Empty()
		}
	}
	rules.AddDefaults()
	return func(name string, isDir bool) bool {
		return rules.Ignore(tree.Below(name, folder), fileKind{isDir: isDir})
	}
}

func firstBadRule(text []byte) (number int) {
	for line := range bytes.Lines(text) {
		number++
		if _, err := ignore.Parse(bytes.NewReader(line)); err != nil {
			return number
		}
	}
	return 1
}

// fileKind is all that Helm's ignore rules ask of a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }
