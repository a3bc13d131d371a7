package helm_test

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestRenderingIsStoppedAtItsLine(t *testing.T) {
	limits := policy.DefaultLimits
	limits.RenderTime, limits.WorkerMemory = time.Second, 512<<20
	for name, action := range map[string]string{
		"an endless loop":   `{{ $many := until 9999 }}{{ range $many }}{{ range $many }}{{ range $many }}{{ end }}{{ end }}{{ end }}`,
		"a tpl recursion":   `{{ $text := "{{ tpl .text . }}" }}{{ tpl $text (dict "text" $text) }}`,
		"a huge allocation": `{{ repeat 2000000000 "x" | len }}`,
	} {
		t.Run(name, func(t *testing.T) {
			files := rendertest.Files(web, "-- templates/heavy.yaml --\n# {{ .Release.Name }}\n"+action)
			rendertest.Case{Want: []string{"templates/heavy.yaml:2 error render: rendering the chart was stopped at a limit"}}.Expect(t, rendertest.CheckWithin(t, limits, files))
		})
	}
}

func TestNoLinkLeadsOutOfTheTree(t *testing.T) {
	for _, name := range []string{"files/key", "charts/db", "templates/a.yaml"} {
		t.Run(name, func(t *testing.T) {
			files := rendertest.Files(web)
			files[name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../outside")}
			rendertest.Case{Want: []string{"Chart.yaml:1 error render: cannot read " + name + " … outside the tree"}}.Expect(t, rendertest.Check(t, files))
		})
	}
}
