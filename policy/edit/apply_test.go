package edit

import (
	"errors"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

var (
	quote      = finding.Fix{Quote: true}
	newVersion = finding.Fix{Value: "batch/v1"}
	rename     = finding.Fix{Key: "apiVersion"}
)

var fixes = []struct {
	name, text string
	// path is in the last document. want is "" if there is no certain fix.
	path finding.Path
	fix  finding.Fix
	want string
}{
	{"a number is quoted as it was written", "a: 0644 # mode\n", "a", quote, "a: \"0644\" # mode\n"},
	{"a value keeps its quotes", "a: 'batch/v1beta1'\n", "a", newVersion, "a: 'batch/v1'\n"},
	{"a key is renamed", "apiversion: v1\n", "apiversion", rename, "apiVersion: v1\n"},
	{"JSON", `{"é😀": 1, "a":true}`, "a", quote, `{"é😀": 1, "a":"true"}`},
	{"CRLF", "a: 1\r\nb: 2\r\n", "b", quote, "a: 1\r\nb: \"2\"\r\n"},
	{"CR", "a: 1\rb: 2\r", "b", quote, "a: 1\rb: \"2\"\r"},
	{"after a second byte order mark", "a: 1\n---\n\ufeffa: batch/v1beta1\n", "a", newVersion, "a: 1\n---\n\ufeffa: batch/v1\n"},
	{"after a byte order mark before the separator", "a: 1\n\ufeff---\na: 2\n", "a", quote, "a: 1\n\ufeff---\na: \"2\"\n"},
	{"in the second value of a line of JSON", `{"a": 1} {"a": 2}`, "a", quote, `{"a": 1} {"a": "2"}`},
	{"not where an alias would carry it elsewhere", "a: &r {x: 1}\nb: *r\n", "a.x", quote, ""},
	{"not where the new key is there already", "apiversion: v1\napiVersion: v1\n", "apiversion", rename, ""},
	{"not in a value with escapes", `a: "batch\x2fv1beta1"`, "a", newVersion, ""},
	{"not in a value with a tag", "a: !!int 1\n", "a", quote, ""},
	{"not in a field that is absent", "a: 1\n", "b", quote, ""},
}

func TestFixes(t *testing.T) {
	for _, tt := range fixes {
		t.Run(tt.name, func(t *testing.T) {
			trees := treesOf(tt.text)
			fix := FixAt(trees[len(trees)-1].Top().Find(tt.path), tt.fix)
			if (fix == nil) != (tt.want == "") {
				t.Fatalf("got the fix %+v", fix)
			} else if fix == nil {
				return
			}
			// Units that share a file list its fixes again.
			if got, err := Apply([]byte(tt.text), append(fix.Edits, fix.Edits...), manifest.DefaultLimits); string(got) != tt.want {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestAFixReachesYAMLInABlockOfText(t *testing.T) {
	const text = "patch: |\n  value: 1\n"
	block := treesOf(text)[0].Top().Find("patch").Block().Parse(manifest.DefaultLimits)
	got, err := Apply([]byte(text), FixAt(block.Top().Find("value"), quote).Edits, manifest.DefaultLimits)
	if want := "patch: |\n  value: \"1\"\n"; string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestApplyRefusesWhatDoesNotReadBackAsPlanned(t *testing.T) {
	const text = "a: batch/v1beta1 # old\nb: 1\n"
	for name, edits := range map[string][]Edit{
		"one column off":            {{1, 3, 16, "batch/v1"}},
		"in a comment":              {{1, 20, 23, "new"}},
		"past the end":              {{9, 1, 1, "c: 1"}},
		"one quote only":            {{2, 4, 4, `"`}},
		"a value that is no text":   {{1, 4, 17, "true"}},
		"a second entry":            {{1, 4, 17, "x\nc: y"}},
		"a second document":         {{1, 4, 17, "x\n---"}},
		"a key that is there":       {{1, 1, 2, "b"}},
		"two values for one string": {{1, 4, 17, "x"}, {1, 4, 17, "z"}},
	} {
		if got, err := Apply([]byte(text), edits, manifest.DefaultLimits); !errors.Is(err, errNotAsPlanned) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

// differences counts the scalars and keys that are not the same in two values. It gives many for another shape.
func differences(before, after any, isPlanned func(text string) bool) int {
	const many = 1000
	count := 0
	switch old := before.(type) {
	case map[string]any:
		now, isMap := after.(map[string]any)
		if !isMap || len(now) != len(old) {
			return many
		}
		added := maps.Clone(now)
		maps.DeleteFunc(added, func(name string, _ any) bool { _, was := old[name]; return was })
		for name, value := range old {
			if kept, isKept := now[name]; isKept {
				count += differences(value, kept, isPlanned)
				continue
			}
			for newName, moved := range added {
				count += differences(name, newName, isPlanned) + differences(value, moved, isPlanned)
			}
		}
	case []any:
		now, isList := after.([]any)
		if !isList || len(now) != len(old) {
			return many
		}
		for i := range old {
			count += differences(old[i], now[i], isPlanned)
		}
	default:
		text, isText := after.(string)
		if reflect.DeepEqual(before, after) {
			return 0
		} else if !isText || !isPlanned(text) {
			return many
		}
		return 1
	}
	return count
}

// FuzzApply makes any edit, or quotes any stretch of a line. If that is not refused, kubectl must
// read all as before, but for one key or scalar, which is now the planned text.
func FuzzApply(f *testing.F) {
	for _, fix := range fixes {
		f.Add(fix.text, 1, 4, 5, "new", false)
		f.Add(fix.text, 2, 4, 5, "", true)
	}
	f.Fuzz(func(t *testing.T, input string, line, column, endColumn int, word string, quotes bool) {
		text := manifest.NewSource("", []byte(input)).Text
		edits, isPlanned := []Edit{{line, column, endColumn, word}}, func(value string) bool { return value == word }
		if quotes {
			edits = []Edit{{line, column, column, `"`}, {line, endColumn, endColumn, `"`}}
			isPlanned = func(value string) bool { return strings.Contains(string(text), value) }
		}
		result, err := Apply(text, edits, manifest.DefaultLimits)
		if err != nil {
			return
		}
		before, after, count := treesOf(string(text)), treesOf(string(result)), 0
		if len(before) != len(after) {
			t.Fatalf("%q has another number of documents", result)
		}
		for i := range before {
			old, err := kubectlsValue(before[i].Document)
			// A block of text may be edited within, and a repeated or merged key hides another.
			if err != nil || len(before[i].Faults()) > 0 || strings.ContainsAny(string(before[i].Document.Text), "|<") {
				return
			}
			now, err := kubectlsValue(after[i].Document)
			if err != nil {
				t.Fatalf("kubectl cannot read %q: %v", result, err)
			}
			count += differences(old, now, isPlanned)
		}
		if count > 1 {
			t.Errorf("%q differs in more than was planned", result)
		}
	})
}
