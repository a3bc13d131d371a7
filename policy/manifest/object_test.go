package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
)

const configMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
`

func TestListsAreTakenApart(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"a List", `
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
- apiVersion: apps/v1
  kind: Deployment
`, "v1 Pod:4 apps/v1 Deployment:6"},
		{"a typed List lends its items their type", `
apiVersion: apps/v1
kind: DeploymentList
items:
- metadata:
    name: web
`, "apps/v1 Deployment:4"},
		{"a JSON array", `[{"apiVersion": "v1", "kind": "Pod"}]`, "v1 Pod:1"},
		{"an empty List", "apiVersion: v1\nkind: List\nitems: []\n", ""},
		{"a custom kind that only ends in List", "apiVersion: example.com/v1\nkind: AllowList\nspec: {}\n", "example.com/v1 AllowList:1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			for _, o := range read(fixture(tt.text)) {
				got = append(got, fmt.Sprintf("%s %s:%d", o.APIVersion, o.Kind, o.Line()))
				if typed := ParseValue(o.JSON, DefaultLimits).Root; typed.Text("kind") != o.Kind {
					t.Errorf("the JSON lacks its kind: %s", o.JSON)
				}
			}
			if strings.Join(got, " ") != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestRepeatedKeys(t *testing.T) {
	o := read(fixture(`
a: &a
  x: 1
overridden:
  x: 2
  <<: *a
overriding:
  <<: *a
  x: 3
twice:
  k: 1
  k: 2
`))[0]
	var got []string
	for _, f := range o.Faults() {
		spot := o.Locate(&f)
		got = append(got, fmt.Sprint(f.Rule, " ", spot.Path(), " ", spot.Place().Line))
	}
	if want := "merge-override overridden.x 4; duplicate-key twice.k 11"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARepeatedKeyBelongsToItsOwnItem(t *testing.T) {
	objects := read(fixture(`
kind: List
items:
- kind: Pod
- kind: Pod
  kind: Pod
- kind: Pod
`))
	if got := fmt.Sprint(len(objects[0].Faults()), len(objects[1].Faults()), len(objects[2].Faults())); got != "0 1 0" {
		t.Errorf("got %s faults", got)
	}
}

func TestOnlyWhatIsNoManifestIsSkipped(t *testing.T) {
	tests := []struct {
		name, text string
		want       finding.SkipCode
	}{
		{"Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n", finding.NotManifest},
		{"values with a kind", "kind: Deployment\nreplicas: 2\n", finding.NotManifest},
		{"another tool's resource", "metadata:\n  type: Clusters.omni.sidero.dev\n  id: home\nspec: {}\n", finding.NotManifest},
		{"an object that lacks its type", "metadata:\n  name: web\nspec: {}\n", ""},
		{"a playbook", "- hosts: all\n", finding.NotManifest},
		{"two documents of settings", "a: 1\n---\nb: 2\n", finding.NotManifest},
		{"settings that hold a manifest further in", "extra:\n  kind: Pod\n  spec: {}\n---\nb: 2\n", finding.NotManifest},
		{"JSON that holds a manifest further in", `{"extra": {"kind": "Pod", "spec": {}}}`, finding.NotManifest},
		{"a lone kind after a manifest", configMap + "---\nkind: Namespace\n", ""},
		{"text that a separator has cut off", configMap + "---\nthe rest of a note\n", ""},
		{"a SOPS file", configMap + "sops:\n  mac: abc\n", finding.Encrypted},
		{"a kind with only data", "kind: ConfigMap\ndata:\n  a: b\n", ""},
		{"a kind with only rules", "kind: Role\nrules: []\n", ""},
		{"a kind with only a provisioner", "kind: StorageClass\nprovisioner: example.com/disk\n", ""},
		{"a kind with only data, in JSON", `{"kind": "ConfigMap", "data": {}}`, ""},
		{"keys in the wrong case", "apiversion: v1\nKind: Pod\n", ""},
		{"a List's item", "kind: List\nitems:\n- a: 1\n", ""},
		{"a map that a separator has cut off", configMap + "---\ndata:\n  a: b\n", ""},
		{"items that a separator has cut off", configMap + "  finalizers:\n---\n  - example.com/a\n", ""},
		{"a reference that a separator has cut off", configMap + "---\n    kind: Deployment\n    name: web\n", ""},
		{"a second piece that a separator has cut off", configMap + "---\na: 1\n---\nb: 2\n", ""},
		{"a piece with CRLF", strings.ReplaceAll(configMap+"---\n  labels: {}\n", "\n", "\r\n"), ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			objects := read(tt.text)
			o := objects[len(objects)-1]
			if got := o.Skip().Code; got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
			if tt.want == "" && (len(o.MissingType()) == 0 || !MayHoldObjects([]byte(tt.text)) && o.Path == "") {
				t.Error("a walk would pass over it")
			}
		})
	}
}

func TestAPieceAboveAManifestIsNotSkippedEither(t *testing.T) {
	if o := read("immutable: true\n---\n" + configMap)[0]; o.Skip().IsSet() || o.Tree.Document.StandsAlone() {
		t.Errorf("got %+v", o.Skip())
	}
}

func TestMissingTypeNamesTheSlip(t *testing.T) {
	cutOff := read(configMap + "---\ndata:\n  a: b\n")[1].MissingType()
	if len(cutOff) != 1 || !strings.Contains(cutOff[0].Hint, "remove the ---") {
		t.Errorf("after a stray separator, got %+v", cutOff)
	}
	wrongCase := read("apiversion: v1\nkind: Pod\n")[0].MissingType()
	if len(wrongCase) != 1 || wrongCase[0].At != "apiversion" || wrongCase[0].Fix.Key != "apiVersion" {
		t.Errorf("for a key in the wrong case, got %+v", wrongCase)
	}
}

func TestWhatCountsAsASecret(t *testing.T) {
	for text, want := range map[string]bool{
		"kind: Secret\nmetadata: {}\n":                        true,
		"kind: secret\n":                                      true,
		"kind: Secert\ndata: {}\n":                            true,
		"stringdata: {}\n":                                    true,
		"kind: Secret\ndata: {}\nkind: ConfigMap\ndata: {}\n": true,
		"kind: ConfigMap\ndata: {}\n":                         false,
		"kind: Secret\nname: only-a-reference\n":              false,
	} {
		if got := read(text)[0].Root.IsSecret(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
