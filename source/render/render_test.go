package render_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

func topOf(t *testing.T, text string, isForeign bool) render.Field {
	t.Helper()
	name := map[bool]string{false: "own.yaml", true: "pulled.yaml"}[isForeign]
	file, err := (&tree.Tree{FS: fstest.MapFS{name: {Data: []byte(text)}}, Foreign: isForeign}).Open(name)
	if err != nil {
		t.Fatal(err)
	}
	return (&render.Session{Limits: manifest.DefaultLimits}).Documents(file)[0].Top()
}

func TestAFieldOfEmbeddedYAMLIsPlacedInItsFile(t *testing.T) {
	top := topOf(t, `block: |
  a: 1
  ---
  b:
    c: 2
quoted: "b:\n  c: 2"
`, false)
	for _, c := range []struct {
		holder     finding.Path
		document   int
		want       string
		isVerbatim bool
	}{
		{"block", 1, "own.yaml:5", true},
		{"quoted", 0, "own.yaml:6", false},
	} {
		trail := top.At(c.holder).Embedded(top.String(c.holder), false)[c.document].Top().At("b.c").Where(t.Context())
		if got := trail.Place().String(); got != c.want || trail.Verbatim != c.isVerbatim {
			t.Errorf("%s: got %s, verbatim %v; want %s, %v", c.holder, got, trail.Verbatim, c.want, c.isVerbatim)
		}
	}
}

func TestATrailIntoPulledFilesMovesToTheEntryThatPullsThem(t *testing.T) {
	entry, pulled := topOf(t, "chart: db\n", false).At("chart"), topOf(t, "a: 1\nport: 70000\n", true).At("port")
	trail := pulled.Where(t.Context()).Editable(t.Context(), finding.Values, entry)
	if got := fmt.Sprint(trail.Place(), " ", trail.Related[0].Place, " ", trail.Verbatim); got != "own.yaml:1 pulled.yaml:2 false" {
		t.Errorf("got %s", got)
	}
}

func TestALineWithASecretHasNoExcerpt(t *testing.T) {
	top := topOf(t, "port: 80 # hunter2\npin: 1234\nname: web\n", false)
	for path, isShown := range map[finding.Path]bool{"port": false, "pin": false, "name": true} {
		if place := top.At(path).Where(t.Context()).Hiding(redact.Values{"hunter2", "1234"}).Place(); (place.Excerpt != nil) != isShown {
			t.Errorf("%s has the excerpt %v", path, place.Excerpt)
		}
	}
}

func TestErrorsAreExcusedAsOneSkip(t *testing.T) {
	var out render.Output
	at := topOf(t, "a: 1\n", false).Where(t.Context())
	out.Fail(at, render.Errorf("first"))
	out.Fail(at, render.Errorf("second"))
	out.Excuse(func(f finding.Finding) finding.Skip { return finding.NeedsValues.Because("%s", f.Message) })
	if out.Failed() || len(out.Problems) != 1 || out.Problems[0].Skip.Reason != "first" {
		t.Errorf("got %+v", out.Problems)
	}
}

func TestASessionRendersEachKeyOnceAndOnlySoMuch(t *testing.T) {
	session, runs := &render.Session{MostBytes: 10}, 0
	run := func(key string) error {
		_, err := render.Render(session, key, func(text string) int { return len(text) }, func() (string, error) {
			runs++
			return "6bytes", nil
		})
		return err
	}
	if err := errors.Join(run("a"), run("a")); err != nil || runs != 1 {
		t.Errorf("one key took %d runs: %v", runs, err)
	}
	if second, third := run("b"), run("c"); !errors.Is(second, render.ErrTooMuch) || !errors.Is(third, render.ErrTooMuch) || runs != 2 {
		t.Errorf("past the limit: %v and %v, after %d runs", second, third, runs)
	}
}

func TestIndexOfWord(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       int
	}{
		{"ports port", "port", 6},
		{"a.portName", ".port", -1},
		{"a.port.name", ".port", 1},
		{"8080", "80", -1},
		{"any", "", -1},
	} {
		if got := render.IndexOfWord(c.text, c.word); got != c.want {
			t.Errorf("IndexOfWord(%q, %q) = %d, want %d", c.text, c.word, got, c.want)
		}
	}
}
