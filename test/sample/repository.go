package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Charts gives the files of so many charts, each with two values files, as names and texts by turns.
func Charts(seed uint64, count int) (files []string) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		folder := fmt.Sprintf("charts/app-%d/", i)
		files = append(files,
			folder+"Chart.yaml", fmt.Sprintf("apiVersion: v2\nname: app-%d\nversion: 1.%d.0\n", i, r.IntN(20)),
			folder+"values.yaml", fmt.Sprintf("replicas: 1\nlabels:\n  team: team-%d\n", r.IntN(100)),
			folder+"values-prod.yaml", fmt.Sprintf("replicas: %d\nlabels:\n  stage: prod\n", 2+r.IntN(8)),
			folder+"ci/small-values.yaml", "labels:\n  stage: ci\n",
			folder+"templates/_helpers.tpl", "{{- define \"labels\" -}}\nchart: {{ .Chart.Name }}-{{ .Chart.Version }}\n{{ toYaml .Values.labels }}\n{{- end }}\n")
		for n, maker := range Mixed {
			text := maker(r, fmt.Sprintf("{{ .Release.Name }}-%d-%d", i, n), false)
			text = strings.Replace(text, "  labels:\n", "  labels:\n    {{- include \"labels\" . | nindent 4 }}\n", 1)
			files = append(files, fmt.Sprintf("%stemplates/%d.yaml", folder, n), text)
		}
	}
	return files
}

// Overlays gives the files of so many applications, each a base and two overlays, as names and texts by turns.
func Overlays(seed uint64, count int) (files []string) {
	for i := range count {
		folder := fmt.Sprintf("apps/app-%d/", i)
		files = append(files,
			folder+"base/kustomization.yaml", "resources:\n  - objects.yaml\n",
			folder+"base/objects.yaml", string(Stream(seed+uint64(i), len(Mixed), false, Mixed...)))
		for replicas, stage := range []string{"staging", "prod"} {
			files = append(files, folder+stage+"/kustomization.yaml", fmt.Sprintf(`namespace: app-%d
resources:
  - ../base
labels:
  - pairs:
      stage: %s
patches:
  - target:
      kind: Deployment
    patch: |
      - op: add
        path: /spec/replicas
        value: %d
`, i, stage, replicas+1))
		}
	}
	return files
}
