package decode

import (
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

func contentOf(t *testing.T, text string) manifest.Content {
	t.Helper()
	o := manifest.One("a.yaml", []byte(text)).Parse(manifest.DefaultLimits).Objects[0]
	if o.JSON == nil {
		t.Fatalf("cannot read the fixture: %v", o.Faults())
	}
	return o.Content
}

// inContainer is a pod whose one container has the given lines.
func inContainer(lines string) string {
	return "spec:\n  containers:\n  - name: web\n    " + strings.ReplaceAll(strings.TrimSpace(lines), "\n", "\n    ")
}

func onlyFinding(t *testing.T, into any, text string) finding.Finding {
	t.Helper()
	found := new(Decoder).Into(into, contentOf(t, text)).Findings
	if len(found) != 1 {
		t.Fatalf("got %+v, want one finding", found)
	}
	return found[0]
}

func TestAWrongTypeSaysWhatToWrite(t *testing.T) {
	tests := []struct {
		name, container string
		field           finding.Path
		says            string
	}{
		{"a number for a string", "args:\n- 8080", "args[0]", "must be a string. Quote it. YAML reads the bare value as a number."},
		{"a boolean for a string", "image: no", "image", "as a boolean"},
		{"a quoted number", "ports:\n- containerPort: '80'", "ports[0].containerPort", "must be a 32-bit integer. Remove the quotes."},
		{"a quoted boolean", "tty: 'true'", "tty", "must be true or false. Remove the quotes."},
		{"a number past 32 bits", "ports:\n- containerPort: 2147483648", "ports[0].containerPort", "must be a 32-bit integer"},
		{"a string for a list", "command: sh", "command", `Start each item with "- ".`},
		{"a map for a list", "env:\n  A: b", "env", `must be a list, not a map. Start each item`},
		{"a list for a map", "resources:\n- limits: {}", "resources", `Remove the "- "`},
		{"no space after the only key's colon", "resources:\n  limits:\n    cpu:1", "resources.limits", "with a colon and a space"},
		{"a no-break space after it", "resources:\n  limits:\n    cpu:\u00a01", "resources.limits", "no-break"},
		{"a no-break space after a dash", "args:\n  -\u00a0run", "args", "no-break"},
		{"megabytes", "resources:\n  limits:\n    memory: 512MB", "resources.limits[memory]", "Did you mean 512Mi?"},
		{"a space before the unit", "resources:\n  limits:\n    memory: 1.5 GiB", "resources.limits[memory]", "Did you mean 1.5Gi?"},
		{"a space before thousandths", "resources:\n  limits:\n    cpu: 100 m", "resources.limits[cpu]", "Did you mean 100m?"},
		{"a word for a quantity", "resources:\n  limits:\n    cpu: 2 cores", "resources.limits[cpu]", "Write a number with a unit"},
		{"a quantity too large to compare", "resources:\n  limits:\n    cpu: '1e999999999'", "resources.limits[cpu]", "too large an exponent"},
		{"a list for a port", "livenessProbe:\n  tcpSocket:\n    port: [80]", "livenessProbe.tcpSocket.port", "a 32-bit integer or a string"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := onlyFinding(t, &corev1.Pod{}, inContainer(tt.container))
			if f.Field != "spec.containers[0]."+tt.field || !strings.Contains(f.Message+". "+f.Hint, tt.says) {
				t.Errorf("got %s: %s. %s", f.Field, f.Message, f.Hint)
			}
		})
	}
}

func TestAnUnknownFieldSaysWhatWasMeant(t *testing.T) {
	tests := []struct {
		name, container, hint string
		cause                 finding.Cause
	}{
		{"a slip", "imgae: nginx", `Did you mean "image"?`, finding.FieldSlip},
		{"letter case", "imagepullpolicy: Always", "case-sensitive", finding.FieldSlip},
		{"indented too little", "limits: {}", `belongs under "resources". Indent it there`, finding.FieldSlip},
		{"indented too far", "nodeSelector: {}", "belongs in spec. Indent it less", finding.FieldSlip},
		{"further down", "drop: [ALL]", `belongs under "securityContext.capabilities"`, ""},
		{"in a neighbour", "fsGroup: 1", "belongs in spec.securityContext", ""},
		{"among few fields", "resources:\n  maximum: {}", "The fields here are claims, limits, requests.", ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := onlyFinding(t, &corev1.Pod{}, inContainer(tt.container))
			if f.Rule != finding.UnknownField || f.Cause != tt.cause || !strings.Contains(f.Hint, tt.hint) {
				t.Errorf("got %s, %q: %s", f.Rule, f.Cause, f.Hint)
			}
			// Only a difference in letter case is certain enough to be mended unasked.
			if (f.Fix.Key != "") != (tt.name == "letter case") {
				t.Errorf("got the fix %+v", f.Fix)
			}
		})
	}
}

func TestASelectorWrittenAsAServicesIsSentToMatchLabels(t *testing.T) {
	if f := onlyFinding(t, &appsv1.Deployment{}, "spec:\n  selector:\n    app: web\n"); !strings.Contains(f.Hint, `under "matchLabels"`) {
		t.Errorf("got %s", f.Hint)
	}
}

func TestEveryFaultIsReportedAndTheRestIsKept(t *testing.T) {
	var pod corev1.Pod
	result := new(Decoder).Into(&pod, contentOf(t, inContainer(`
args:
- 8080
imgae: nginx
resources:
  limits:
    memory: 512MB
    cpu: 1
    ephemeral-storage: lots
`)))
	c := pod.Spec.Containers[0]
	// A quantity that was not read must not stay as a zero.
	if len(result.Findings) != 4 || c.Args[0] != "8080" || len(c.Resources.Limits) != 1 || c.Resources.Limits.Cpu().Value() != 1 {
		t.Errorf("got %+v, and %+v", result.Findings, c)
	}
}

func TestASecretsValueIsInNoMessage(t *testing.T) {
	found := new(Decoder).Into(&corev1.Secret{}, contentOf(t, `
kind: Secret
data:
  password: hunter2!
stringData:
  pin: 8675309
`)).Findings
	for _, f := range found {
		if words := f.Message + f.Hint + f.Value; strings.Contains(words, "hunter2") || strings.Contains(words, "8675309") {
			t.Errorf("got %+v", f)
		}
	}
	if len(found) != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestTheTargetsDifferences(t *testing.T) {
	const spec = "k8s.io/api/core/v1.PodSpec"
	decoder := New(map[Field]Difference{{spec, "hostname"}: {Since: "1.99"}, {spec, "priority"}: {Gate: "Some"}, {spec, "gone"}: {Removed: true}})
	tests := []struct{ name, field, rule, gate string }{
		{"a field that is the same", "subdomain: a", "", ""},
		{"a newer field", "hostname: a", "newer-field", ""},
		{"a newer field that is null", "hostname: null", "newer-field", ""},
		{"a newer field that is empty", "hostname: ''", "newer-field", ""},
		{"a gated field that is zero", "priority: 0", "", "Some"},
		{"a gated field that is null", "priority: null", "", ""},
		{"a field that the linked version has lost", "gone: 1", "feature-gate", ""},
	}
	for _, tt := range tests {
		result, rule, gate := decoder.Into(&corev1.Pod{}, contentOf(t, "spec:\n  "+tt.field)), "", ""
		for _, f := range result.Findings {
			rule += string(f.Rule)
		}
		for _, gated := range result.Gated {
			gate += gated.Gate
		}
		if rule != tt.rule || gate != tt.gate {
			t.Errorf("%s: got rule %q and gate %q", tt.name, rule, gate)
		}
	}
}

func TestGenericKeepsTheMetadataApart(t *testing.T) {
	content, metadata := Generic(contentOf(t, "metadata:\n  name: a\nspec:\n  sizes:\n  - 1\n  - 1.5\n").JSON)
	if string(metadata) != `{"metadata":{"name":"a"}}` || len(content) != 1 {
		t.Errorf("got %s and %v", metadata, content)
	}
	for path, want := range map[finding.Path]any{"spec.sizes[0]": int64(1), "spec.sizes[1]": 1.5, "spec.sizes[2]": nil, "spec.sizes[0].a": nil} {
		if got := At(content, path); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v", path, got)
		}
	}
}
