package oldest

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

func TestOldestTarget(t *testing.T) {
	checker, err := policy.New(policy.Config{KubernetesVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	const pod = "apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: a"
	tests := []struct{ name, fields, want string }{
		{"a later error is not given", pod + "}], initContainers: [{name: b, image: b, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}", ""},
		{"later warnings are not given", "apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], externalIPs: [192.0.2.1], trafficDistribution: PreferClose}", ""},
		{"a container's restart policy is dropped", pod + ", restartPolicy: Never}]}", "feature-gate spec.containers[0].restartPolicy"},
		{"a sidecar's is kept", pod + "}], initContainers: [{name: b, image: b, restartPolicy: Always}]}", ""},
		{"a pod certificate is dropped", pod + "}], volumes: [{name: a, projected: {sources: [{podCertificate: {}}]}}]}",
			"feature-gate spec.volumes[0].projected.sources[0].podCertificate"},
		{"a newer field that is zero", "apiVersion: storage.k8s.io/v1, kind: CSINode, spec: {drivers: []}, status: {storageHealth: null}", "newer-field status"},
		{"a newer number that is zero", `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, status: {observedGeneration: 0}`,
			"newer-field status.observedGeneration"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			source := manifest.NewSource("a.yaml", []byte("{metadata: {name: a}, "+tt.fields+"}"))
			report, err := checker.Check(t.Context(), policy.Request{Files: []manifest.Source{source}})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range append(report.Results[0].Errors, report.Results[0].Warnings...) {
				got = append(got, f.Rule+" "+f.Field)
			}
			if all := strings.Join(got, "; "); !strings.Contains(all, tt.want) || tt.want == "" && all != "" {
				t.Errorf("got %q, want %q", all, tt.want)
			}
		})
	}
}

func TestPatchForADroppedVolumeIsRefused(t *testing.T) {
	checker, err := policy.New(policy.Config{KubernetesVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	with := func(image string) []manifest.Source {
		return []manifest.Source{manifest.NewSource("a.yaml", []byte(`{apiVersion: v1, kind: PodTemplate, metadata: {name: a},
  template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, image: `+image+`}, {name: b}]}}}`))}
	}
	report, err := checker.Check(t.Context(), policy.Request{Files: with("{reference: a}"), Previous: with("{reference: a, pullPolicy: Never}")})
	if err != nil {
		t.Fatal(err)
	}
	if errs := report.Results[0].Errors; len(errs) != 1 || !strings.Contains(errs[0].Message, "$retainKeys") {
		t.Errorf("got %+v, want an error on $retainKeys", errs)
	}
}
