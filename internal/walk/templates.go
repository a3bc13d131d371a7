package walk

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

const (
	chartFile   = "Chart.yaml"
	chartReason = "part of a Helm chart; check what it renders: helm template CHART | kubevet validate -"
)

func isChartSettings(name string) bool { return name == chartFile || strings.HasPrefix(name, "values") }

// inChartTemplates is for a walk that starts inside a chart.
func inChartTemplates(folder string) bool {
	for folder = identity(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) == "templates" {
			if _, err := os.Stat(filepath.Join(filepath.Dir(folder), chartFile)); err == nil {
				return true
			}
		}
	}
	return false
}

// whyNoManifest spares files that need not even be YAML, such as JSON with comments.
func whyNoManifest(file manifest.Source) string {
	holds := func(words string) bool { return bytes.Contains(file.Text, []byte(words)) }
	mayBeManifest := holds("piVersion") || holds("piversion") || holds("PIVersion") || holds("\x00") ||
		(holds("kind:") || holds(`"kind"`)) && holds("metadata")
	if !mayBeManifest && !file.IsEmpty() {
		return manifest.NoManifest
	}
	return ""
}
