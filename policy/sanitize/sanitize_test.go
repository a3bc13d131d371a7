package sanitize_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestMain(m *testing.M) { policytest.Main(m) }

var (
	object    = policytest.Object
	pod       = policytest.Pod
	container = policytest.Container
)

func sanitized(t *testing.T, text string, steps ...api.Step) *api.Sanitized {
	t.Helper()
	result, err := policytest.Checker().Sanitize(t.Context(), policytest.Files(text)[0], steps)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var goingLine = regexp.MustCompile(`(?m)^.*# goes.*\n`)

// expect runs a step on each example, with both kinds of line end. The lines that are marked "goes" must go,
// those that are marked "warns" must get a warning, and all else must stay as it is.
func expect(t *testing.T, step api.Step, examples policytest.Examples) {
	t.Helper()
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{example, strings.ReplaceAll(example, "\n", "\r\n")} {
				result, want := sanitized(t, text, step), goingLine.ReplaceAllString(text, "")
				if result.Manifest != want || len(result.Errors) > 0 || (len(result.Changes) == 0) != (want == text) {
					t.Errorf("got %+v and %+v, with\n%s\nwant\n%s", result.Changes, result.Errors, result.Manifest, want)
				}
				for i, line := range strings.Split(text, "\n") {
					isWarned := slices.ContainsFunc(result.Warnings, func(f api.Finding) bool { return f.Line == i+1 })
					if isWarned != strings.Contains(line, "# warns") {
						t.Errorf("%s: the warnings are %+v", line, result.Warnings)
					}
				}
			}
		})
	}
}

func TestOnlyThePlannedLinesChange(t *testing.T) {
	const before = `# top
kind: 'Pod'  # why
apiVersion: v1
status: # goes
  phase: Running # goes
odd: {b: 0644, a: yes}
---

# no manifest
status:   kept
---
broken: [
`
	result := sanitized(t, before)
	if result.Manifest != goingLine.ReplaceAllString(before, "") || len(result.Errors) != 1 || result.Changes[0].Line != 4 {
		t.Errorf("got %+v", result)
	}
}

func TestWhatIsNoManifestIsLeftAndNamed(t *testing.T) {
	for name, text := range map[string]string{
		"another tool's file": "kind: pipeline\nmetadata:\n  generation: 3\nstatus: active\n",
		"plain text":          "Error from server (NotFound)\n",
		"an empty List":       "apiVersion: v1\nkind: List\nitems: []\n",
		"a SOPS file":         object("v1", "Secret", "db", "  uid: u\nsops:\n  mac: abc"),
	} {
		if result := sanitized(t, text); result.Manifest != text || result.Objects != 0 || len(result.Skipped) != 1 {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}

func TestAChangeNamesItsFieldAndEachParentThatItEmpties(t *testing.T) {
	var got []string
	for _, change := range sanitized(t, object("v1", "ConfigMap", "a", "  annotations:\n    deployment.kubernetes.io/revision: '2'")).Changes {
		got = append(got, change.Field)
	}
	if want := []string{"metadata.annotations", "metadata.annotations[deployment.kubernetes.io/revision]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
