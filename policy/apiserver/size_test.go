package apiserver_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

const pod = `
apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  containers:
    - name: app
      image: app:1
`

func TestLargeObjects(t *testing.T) {
	const volume = "  volumes:\n    - name: files\n      configMap:\n        name: files\n        items:\n"
	items := func(count int) string {
		return volume + judgetest.Repeat(count, "          - key: a\n            path: file#\n")
	}
	tests := []struct{ name, fields, want string }{
		{"etcd stores 1.5 MiB", "      workingDir: " + strings.Repeat("a", 1535<<10), ""},
		{"and no more", "      workingDir: " + strings.Repeat("a", 1536<<10), "error storage-size metadata.name: etcd refuses more than 1572864"},
		{"700 items of a volume are checked", items(700), ""},
		{"more would take too long", items(701), "error limit spec.volumes: more items than can be checked"},
		{"so would a port that is listed 300 times", "      ports:\n" + strings.Repeat("        - containerPort: 80\n", 300), "error limit spec.containers: too many times"},
	}
	for _, tt := range tests {
		judgetest.Case{Name: tt.name, Apply: "create", Manifest: []byte(pod + tt.fields), Want: slices.Collect(strings.Lines(tt.want))}.Run(t)
	}
}
