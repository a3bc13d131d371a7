package edit

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// fixture lets a test's YAML start on the line below its opening quote.
func fixture(text string) string { return strings.TrimPrefix(text, "\n") }

func treesOf(text string) (trees []*manifest.Tree) {
	for document := range manifest.Split("a.yaml", []byte(text), manifest.DefaultLimits) {
		trees = append(trees, document.Parse(manifest.DefaultLimits))
	}
	return trees
}

const addedJSON = `{"k":["on"]}`

var edits = []struct {
	name, text  string
	remove, add finding.Path
	want        string
}{
	{"comments and quoting stay", `
# top
a: 'x' # why
b: 1 # gone

c: "y"
`, "b", "", `
# top
a: 'x' # why

c: "y"
`},
	{"comment lines outlive the entry that holds them", `
a:
  # first
  x: 1
  # second
  z:
    # third
    - |
      # only text
  # last
b: 1
`, "a", "", `
  # first
  # second
    # third
  # last
b: 1
`},
	{"comment lines outlive an item's first key", `
l:
- a:
    # why
    x: 1
  b: 2
`, "l[0].a", "", `
l:
- 
    # why
  b: 2
`},
	{"comment lines outlive an entry in brackets", `
a: {
  # why
}
b: 1
`, "a", "", `
  # why
b: 1
`},
	{"comment lines stay in a map that is emptied", `
a:
  x:
    # why
    z: 1
b: 1
`, "a.x", "", `
a:
  {}
    # why
b: 1
`},
	{"a comment does not become part of the text above it", `
a: |
  text
b:
    # why
    x: 1
    # and why
c: 1
`, "b", "", `
a: |
  text
# why
    # and why
c: 1
`},
	{"nor does one that followed the entry", `
a: |
  text
b:
  x: 1
  # why
c: 1
`, "b", "", `
a: |
  text
# why
c: 1
`},
	{"comment lines stay among brackets", "{\n  a: {\n    # why\n    x: 1,\n  },\n  b: 2,\n}\n", "a", "", "{\n  \n    # why\n  b: 2,\n}\n"},
	{"a key with a mark and no value", "m:\n  ? a\n  b: 1\n", "m.a", "", "m:\n  b: 1\n"},
	{"an item's first key", "l:\n- a: 1\n  b: 2\n", "l[0].a", "", "l:\n- b: 2\n"},
	{"an item", "l:\n  - a\n  - b:\n      c: 1\n  - d\n", "l[1]", "", "l:\n  - a\n  - d\n"},
	{"the only item", "l:\n- a\nb: 1\n", "l[0]", "", "l:\n []\nb: 1\n"},
	{"in brackets", "m: {a: 1, b: 2, c: 3}\n", "m.c", "", "m: {a: 1, b: 2}\n"},
	{"a block of text", "a: |\n  x\n\n  y\nb: 1\n", "a", "", "b: 1\n"},
	{"a path that leads nowhere", "a: 1\n", "a.b", "", "a: 1\n"},
	{"CRLF", "a: 1\r\nm:\r\n  x: 1\r\n", "a", "m.new", "m:\r\n  x: 1\r\n  new:\r\n    k:\r\n      - \"on\"\r\n"},
	{"an entry of the added name goes", "m:\n  new: 1\n  x: 1", "", "m.new", "m:\n  x: 1\n  new:\n    k:\n      - \"on\"\n"},
	{"JSON keeps its indentation", `
{
    "a": 1,
    "b": 2
}`, "b", "new", `
{
    "a": 1,
    "new": {
        "k": [
            "on"
        ]
    }
}`},
	{"the anchor's other user keeps its value", "a: &r\n  x: 1\n  z: 2\nb: *r\n", "a.x", "", "a: &r\n  z: 2\nb:\n  x: 1\n  z: 2\n"},
	{"the anchor keeps its value", "a: &r\n  x: 1\n  z: 2\nb: *r\n", "b.x", "", "a: &r\n  x: 1\n  z: 2\nb:\n  z: 2\n"},
	{"an anchor that goes is written out where it is used", "a: &r 0644\nb: *r\n", "a", "", "b: 420\n"},
	{"a merged key", "a: &r {x: 1, z: 2}\nb:\n  <<: *r\n  w: 3\n", "b.x", "", "a: &r {x: 1, z: 2}\nb:\n  z: 2\n  w: 3\n"},
}

func TestEdits(t *testing.T) {
	for _, tt := range edits {
		t.Run(tt.name, func(t *testing.T) {
			plan := NewPlan(treesOf(fixture(tt.text))[0])
			if tt.remove != "" {
				plan.Remove(tt.remove)
			}
			if tt.add != "" {
				if err := plan.Add(tt.add.Parent(), tt.add.Last(), []byte(addedJSON)); err != nil {
					t.Fatal(err)
				}
			}
			if got, err := plan.Text(); string(got) != fixture(tt.want) {
				t.Errorf("got %q, %v; want %q", got, err, fixture(tt.want))
			}
		})
	}
}

func TestAnEditThatWouldChangeAnotherValueIsRefused(t *testing.T) {
	// The blank line would become part of the text, which keeps all its line breaks.
	plan := NewPlan(treesOf("a: |+\n  text\nb: 1\n\nc: 2\n")[0])
	plan.Remove("b")
	if got, err := plan.Text(); !errors.Is(err, errUnsafe) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWithoutLeavesTheObjectAsItIs(t *testing.T) {
	o := treesOf("a: &r\n  x: 1\n  l: [1, 2]\nb: *r\n")[0].Objects[0]
	got := string(Without(o, []finding.Path{"b.x", "b.l[0]", "absent"}))
	if want := `{"a":{"x":1,"l":[1,2]},"b":{"l":[2]}}`; got != want || !o.Root.Has("b.x") {
		t.Errorf("got %s, want %s", got, want)
	}
}

// kubectlsValue reads a document with kubectl's libraries, which share no code with ours.
func kubectlsValue(document *manifest.Document) (value any, err error) {
	data := document.Text
	if !document.IsJSON() {
		if data, err = kubectlyaml.YAMLToJSON([]byte(strings.TrimSuffix(string(data), "\n") + "\n")); err != nil {
			return nil, err
		}
	}
	return value, json.Unmarshal(data, &value)
}

// changed follows the choices down a value. At their end it removes what it has come to, or adds a key beside that.
func changed(value any, choices []byte, adds bool) (result any, steps []string) {
	descend := func(child any) (any, []string) {
		if len(choices) == 1 {
			return child, nil
		}
		return changed(child, choices[1:], adds)
	}
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 {
			break
		}
		name := slices.Sorted(maps.Keys(value))[int(choices[0])%len(value)]
		switch value[name], steps = descend(value[name]); {
		case steps != nil:
		case adds:
			value["added"] = map[string]any{"k": []any{"on"}}
			return value, []string{"added"}
		default:
			delete(value, name)
		}
		return value, append([]string{name}, steps...)
	case []any:
		if len(value) == 0 {
			break
		}
		i := int(choices[0]) % len(value)
		if value[i], steps = descend(value[i]); steps == nil && adds {
			break
		} else if steps == nil {
			value = slices.Delete(value, i, i+1)
		}
		return value, append([]string{strconv.Itoa(i)}, steps...)
	}
	return value, nil
}

// FuzzEdits removes or adds any one value. The edit may be refused. If it is not, kubectl must read
// from the new text what the same change makes of the value that it reads from the old.
func FuzzEdits(f *testing.F) {
	for i, edit := range edits {
		f.Add(fixture(edit.text), []byte{byte(i), 1}, i%3 == 0)
	}
	f.Add("a: &a {x: 1, ? y : [b: c, ]}\nm: !!map\n  <<: [*a, {z: 2}]\n  ? k\n  : - - 'q'\n  t: >-\n    u\n", []byte{1, 2, 0}, false)
	f.Fuzz(func(t *testing.T, input string, choices []byte, adds bool) {
		trees := treesOf(string(manifest.NewSource("", []byte(input)).Text))
		if len(trees) != 1 || trees[0].Root == nil || finding.HasErrors(trees[0].Faults()) || len(choices) == 0 {
			return
		}
		tree := trees[0]
		before, err := kubectlsValue(tree.Document)
		var ours any
		if err != nil || json.Unmarshal(tree.Root.JSON(), &ours) != nil || !reflect.DeepEqual(ours, before) {
			return // the reader's own fuzz target is for that
		}
		want, steps := changed(before, choices, adds)
		var path finding.Path
		for _, step := range steps {
			path = path.Step(step)
		}
		// A path cannot tell every key from every other.
		if steps == nil || !slices.Equal(path.Steps(), steps) || !adds && !slices.Equal(tree.Top().Find(path).Steps, steps) {
			return
		}
		plan := NewPlan(tree)
		if !adds {
			plan.Remove(path)
		} else if err := plan.Add(path.Parent(), "added", []byte(addedJSON)); err != nil {
			t.Fatal(err)
		}
		text, err := plan.Text()
		if err != nil {
			return
		}
		after := treesOf(string(text))
		if len(after) != 1 {
			t.Fatalf("changing %s gave %d documents: %q", path, len(after), text)
		}
		if got, err := kubectlsValue(after[0].Document); !reflect.DeepEqual(got, want) {
			t.Errorf("changing %s gave %q, of which kubectl reads %v, %v; want %v", path, text, got, err, want)
		}
	})
}
