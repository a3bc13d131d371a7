package sanitize_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
	"github.com/kubevet/kubevet/test/sample"
)

var allSteps = []api.Step{api.StepTpu, api.StepGkeTpu, api.StepAffinity, api.StepExport, api.StepDefaults}

func valueOf(t *testing.T, text string) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// leaves flattens a value to its field paths.
func leaves(value any, path string, into map[string]any) map[string]any {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if strings.ContainsAny(key, "./") {
				leaves(item, path+"["+key+"]", into)
			} else {
				leaves(item, strings.TrimPrefix(path+"."+key, "."), into)
			}
		}
	case []any:
		for i, item := range value {
			leaves(item, path+"["+strconv.Itoa(i)+"]", into)
		}
	default:
		into[path] = value
	}
	return into
}

func TestExactlyTheListedFieldsChangeAndTheObjectStaysValid(t *testing.T) {
	additions := [][2]string{
		{"  name:", "  uid: u # from the cluster\n  name:"},
		{"  labels:", "  annotations:\n    deployment.kubernetes.io/revision: \"2\"\n  labels:"},
		{"  labels:", "  annotations: {scheduler.alpha.kubernetes.io/affinity: '{\"podAffinity\": {}}'}\n  labels:"},
		{"cpu: ", "cloud-tpus.google.com/v3: 8\n%scpu: "},
		{"containerPort:", "protocol: TCP\n%scontainerPort:"},
	}
	rapid.Check(t, func(r *rapid.T) {
		text := string(sample.Stream(rapid.Uint64Max(999).Draw(r, "seed"), 1, false, rapid.SampledFrom(append([]sample.Maker{sample.Pod, sample.Exported}, sample.Mixed...)).Draw(r, "maker")))
		for _, addition := range rapid.SliceOfDistinct(rapid.SampledFrom(additions), func(a [2]string) string { return a[0] }).Draw(r, "additions") {
			lines := strings.SplitAfter(text, "\n")
			for i, line := range lines {
				if indent := len(line) - len(strings.TrimLeft(line, " ")); strings.HasPrefix(line, addition[0]) || strings.HasPrefix(line[indent:], addition[0]) {
					lines[i] = strings.Replace(line, addition[0], strings.ReplaceAll(addition[1], "%s", line[:indent]), 1)
				}
			}
			text = strings.Join(lines, "")
		}
		if rapid.Bool().Draw(r, "as JSON") {
			indented, _ := json.MarshalIndent(valueOf(t, text), "", "    ")
			text = string(indented)
		}
		steps, input := rapid.SliceOf(rapid.SampledFrom(allSteps)).Draw(r, "steps"), policytest.Files(text)
		result, err := policytest.Checker().Sanitize(t.Context(), input[0], steps)
		if err != nil || len(result.Errors) > 0 || string(input[0].Text) != text || json.Valid([]byte(result.Manifest)) != json.Valid([]byte(text)) {
			r.Fatalf("got %+v, %v from\n%s", result, err, input[0].Text)
		}
		if again := sanitized(t, result.Manifest, steps...); again.Manifest != result.Manifest || len(again.Changes) > 0 {
			r.Fatalf("a second run changed %+v", again.Changes)
		}
		if !policytest.Check(t, policy.Request{Files: input}).Valid || !policytest.Check(t, policy.Request{Files: policytest.Files(result.Manifest)}).Valid {
			r.Fatalf("not valid before or after:\n%s\n%s", text, result.Manifest)
		}
		before, after := leaves(valueOf(t, text), "", map[string]any{}), leaves(valueOf(t, result.Manifest), "", map[string]any{})
		for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			listed := slices.ContainsFunc(result.Changes, func(c api.Change) bool { return finding.Path(path).Within(finding.Path(c.Field)) })
			if listed == reflect.DeepEqual(before[path], after[path]) {
				r.Fatalf("%s went from %v to %v, and the changes are %+v", path, before[path], after[path], result.Changes)
			}
		}
	})
}

// FuzzSanitize checks that a second run changes nothing, and that a run with no changes keeps every byte.
func FuzzSanitize(f *testing.F) {
	f.Add(string(sample.Stream(1, 2, false, sample.Exported, sample.Service)))
	f.Add(pod(container("resources: &r\n  limits:\n    cloud-tpus.google.com/v3: 8") + "initContainers:\n- resources: *r\nrestartPolicy: Always"))
	f.Add(`{"kind": "List", "items": [{"apiVersion": "v1", "kind": "Service", "metadata": {"uid": "u"}, "spec": {"clusterIP": "10.0.0.1"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := policytest.Files(text)[0]
		first, err := policytest.Checker().Sanitize(t.Context(), file, allSteps)
		if err != nil {
			return
		}
		if (len(first.Changes) == 0) != (first.Manifest == string(file.Text)) {
			t.Fatalf("%+v does not account for the text", first.Changes)
		}
		if again := sanitized(t, "\ufeff"+first.Manifest, allSteps...); len(again.Changes) > 0 {
			t.Errorf("a second run on %q changed %+v", first.Manifest, again.Changes)
		}
	})
}
