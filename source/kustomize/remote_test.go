package kustomize_test

import (
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestNoFieldOpensAConnection(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	plugin := func(kind, settings string) string {
		return "transformers:\n  - |\n    apiVersion: builtin\n    kind: " + kind + "\n    metadata:\n      name: a\n    " + settings
	}
	for _, entry := range []string{
		"  - URL", "  - URL.git//base", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]", "openapi: {path: URL}",
		"generators: [URL]", "transformers: [URL]", "validators: [URL]", `transformers: ["URL\n"]`,
		"patches: [{path: URL}]", "patchesStrategicMerge: [URL]", "patchesJson6902: [{path: URL, target: {name: web}}]", "replacements: [{path: URL}]",
		"configMapGenerator: [{name: a, files: [a=URL]}]", "configMapGenerator: [{name: a, Envs: [URL]}]", "secretGenerator: [{name: a, env: URL}]",
		"helmCharts: [{name: a, repo: URL}]", "helmCharts: [{name: db, valuesFile: URL}]", "helmCharts: [{name: db, additionalValuesFiles: [URL]}]",
		"helmChartInflationGenerator: [{chartName: a, chartRepoUrl: URL}]",
		plugin("PatchTransformer", "Path: URL"), plugin("PatchStrategicMergeTransformer", "paths: [URL]"),
		plugin("ReplacementTransformer", "replacements: [{path: URL}]"), plugin("ValueAddTransformer", "targetFilePath: URL"),
		plugin("HelmChartInflationGenerator", "repo: URL"),
	} {
		for _, address := range []string{server.URL + "/shop/a.yaml", strings.Replace(server.URL, "http", "HTTP", 1) + "/shop/a"} {
			files := rendertest.Files(overlay, "-- prod/kustomization.yaml --\nresources:\n  - ../base\n"+strings.Replace(entry, "URL", address, 1))
			if strings.Contains(entry, "name: db") {
				maps.Copy(files, rendertest.Files("-- prod/charts/db/Chart.yaml --\napiVersion: v2\nname: db\nversion: 1.0.0"))
			}
			lines := rendertest.Lines(rendertest.Check(t, files))
			if len(lines) == 0 || !strings.HasPrefix(lines[0], "prod/kustomization.yaml:") || !strings.Contains(lines[0], " skip ") {
				t.Errorf("%s gives %q, want a skip at its entry", entry, lines)
			}
		}
	}
}

func TestNoPluginRuns(t *testing.T) {
	rendertest.Run(t, overlay+`
-- prod/plugin.yaml --
apiVersion: example.com/v1
kind: Stamp
metadata:
  name: stamp
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ./stamp
`, []rendertest.Case{
		{Name: "without a generator, the rest is checked", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
generators:
  - plugin.yaml
`, Want: []string{"prod/plugin.yaml:2 skip unsupported … would run a program"}, Renders: []string{"name: web"}},
		{Name: "without a transformer, any object may be another", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
transformers:
  - plugin.yaml
`, Want: []string{
			"prod/plugin.yaml:2 skip unsupported",
			"base/web.yaml:1 skip unknown-value: a patch or a plugin",
		}},
	})
}

func TestNoLinkLeadsOutOfTheTree(t *testing.T) {
	files := rendertest.Files(overlay)
	files["base/web.yaml"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../outside.yaml")}
	rendertest.Case{Want: []string{"base/kustomization.yaml:2 error render … outside the tree"}}.Expect(t, rendertest.Check(t, files))
}
