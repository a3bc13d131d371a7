package policy_test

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
	"github.com/kubevet/kubevet/test/sample"
)

var allSteps = []api.Step{api.StepTpu, api.StepGkeTpu, api.StepAffinity, api.StepExport, api.StepDefaults}

func sanitized(t *testing.T, text string, steps ...api.Step) *api.Sanitized {
	t.Helper()
	result, err := checker.Sanitize(t.Context(), files(text)[0], steps)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func valueOf(t *testing.T, text string) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestSanitizeSteps(t *testing.T) {
	affinity := func(annotation, spec string) string {
		return strings.Replace(podOf("", spec), "name: web", "name: web, annotations: {scheduler.alpha.kubernetes.io/affinity: '"+annotation+"'}", 1)
	}
	claim := func(annotation string) string {
		return doc("v1", "PersistentVolumeClaim", "a, annotations: {pv.kubernetes.io/"+annotation+": 'yes'}", "spec: {volumeName: v, volumeMode: Block}")
	}
	tests := []struct {
		name, text string
		step       api.Step
		want       string
	}{
		{"today's TPU, on request", podOf("resources: {limits: {google.com/tpu: 4, cpu: 1}}", ""), "gke-tpu", "spec.containers[0].resources.limits[google.com/tpu]"},
		{"a step that is not chosen", affinity(`{"podAffinity": {}}`, ""), "tpu", ""},
		{"an empty section wins", affinity(`{"podAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": []}}`, "affinity: {podAffinity: {}}"), "affinity",
			"metadata.annotations[scheduler.alpha.kubernetes.io/affinity] metadata.annotations ?spec.affinity.podAffinity"},
		{"an annotation with an unknown field stays", affinity(`{"nodeAfinity": {}}`, ""), "affinity", "?metadata.annotations[scheduler.alpha.kubernetes.io/affinity]"},
		{"owners and debug containers", strings.Replace(podOf("", "ephemeralContainers: [{name: d}]"), "name: web", "name: web, finalizers: [a/b], ownerReferences: [{uid: u}]", 1),
			"export", "metadata.ownerReferences spec.ephemeralContainers"},
		{"a volume that the controller chose", claim("bound-by-controller"), "export", "spec.volumeName metadata.annotations[pv.kubernetes.io/bound-by-controller] metadata.annotations"},
		{"a volume that the author chose", claim("bind-completed"), "export", "metadata.annotations[pv.kubernetes.io/bind-completed] metadata.annotations"},
		{"an address and a node that the author chose", doc("v1", "Service", "a", "spec: {clusterIP: 10.0.0.1}") + podOf("", "nodeName: a"), "export", ""},
		{"what has no apiVersion", "{kind: pipeline, metadata: {generation: 3}, status: active}", "export", ""},
		{"a volume's old claim", doc("v1", "PersistentVolume", "a", "spec: {claimRef: {uid: u}}"), "export", "?spec.claimRef.uid"},
		{"a node port may be taken", doc("v1", "Service", "a, uid: u", "spec: {clusterIP: 10.0.0.1, ports: [{nodePort: 30000}]}"), "export", "metadata.uid spec.clusterIP ?spec.ports[0].nodePort"},
		{"a manual selector", doc("batch/v1", "Job", "a", "spec: {manualSelector: true, selector: {matchLabels: {controller-uid: u}}}"), "export", ""},
		{"only true defaults", podOf("imagePullPolicy: IfNotPresent, terminationMessagePolicy: File", "restartPolicy: Always, dnsPolicy: Default"), "defaults",
			"spec.containers[0].terminationMessagePolicy spec.restartPolicy"},
		{"a default that hangs on another field", doc("v1", "Service", "a", "spec: {type: NodePort, externalTrafficPolicy: Cluster, ports: [{port: 80, targetPort: 80}]}"),
			"defaults", "spec.externalTrafficPolicy spec.ports[0].targetPort"},
	}
	for _, tt := range tests {
		result, got := sanitized(t, tt.text, tt.step), []string{}
		for _, change := range result.Changes {
			got = append(got, change.Field)
		}
		for _, warning := range result.Warnings {
			got = append(got, "?"+warning.Field)
		}
		if strings.Join(got, " ") != tt.want || len(result.Errors) > 0 || len(result.Changes) == 0 && result.Manifest != tt.text {
			t.Errorf("%s: got %q, want %q, in %+v", tt.name, got, tt.want, result)
		}
	}
}

func TestSanitizeTouchesNothingElse(t *testing.T) {
	const before = "# top\nkind: 'Pod'  # why\napiVersion: v1\n%sodd: {b: 0644, a: yes}\n---\n\n# no manifest\nstatus:   kept\n---\nbroken: [\n"
	result := sanitized(t, strings.Replace(before, "%s", "status:\n  phase: Running\n", 1))
	if result.Manifest != strings.Replace(before, "%s", "", 1) || len(result.Errors) != 1 || result.Changes[0].Line != 4 {
		t.Errorf("got %+v", result)
	}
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

func TestSanitizeProperties(t *testing.T) {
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
		steps, input := rapid.SliceOf(rapid.SampledFrom(allSteps)).Draw(r, "steps"), files(text)
		result, err := checker.Sanitize(t.Context(), input[0], steps)
		if err != nil || len(result.Errors) > 0 || string(input[0].Text) != text || json.Valid([]byte(result.Manifest)) != json.Valid([]byte(text)) {
			r.Fatalf("got %+v, %v from\n%s", result, err, input[0].Text)
		}
		if again := sanitized(t, result.Manifest, steps...); again.Manifest != result.Manifest || len(again.Changes) > 0 {
			r.Fatalf("a second run changed %+v", again.Changes)
		}
		if !check(t, policy.Request{Files: input}).Valid || !check(t, policy.Request{Files: files(result.Manifest)}).Valid {
			r.Fatalf("not valid before or after:\n%s\n%s", text, result.Manifest)
		}
		before, after := leaves(valueOf(t, text), "", map[string]any{}), leaves(valueOf(t, result.Manifest), "", map[string]any{})
		for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			listed := slices.ContainsFunc(result.Changes, func(c api.Change) bool { return finding.Within(path, c.Field) })
			if listed == reflect.DeepEqual(before[path], after[path]) {
				r.Fatalf("%s went from %v to %v, and the changes are %+v", path, before[path], after[path], result.Changes)
			}
		}
	})
}

// FuzzSanitize checks that a second run changes nothing, and that a run with no changes keeps every byte.
func FuzzSanitize(f *testing.F) {
	f.Add(string(sample.Stream(1, 2, false, sample.Exported, sample.Service)))
	f.Add(podOf("resources: &r {limits: {cloud-tpus.google.com/v3: 8}}", "initContainers: [{resources: *r}], restartPolicy: Always"))
	f.Add(`{"kind": "List", "items": [{"apiVersion": "v1", "kind": "Service", "metadata": {"uid": "u"}, "spec": {"clusterIP": "10.0.0.1"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := files(text)[0]
		first, err := checker.Sanitize(t.Context(), file, allSteps)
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
