package podspec

import (
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/decode"
)

func TestEachWorkloadsPodIsAtItsPathAndIsCounted(t *testing.T) {
	tests := []struct {
		group, kind string
		object      runtime.Object
		text        string
		count       int
	}{
		{"", "Pod", &corev1.Pod{}, "", 1},
		{"", "PodTemplate", &corev1.PodTemplate{}, "", 0},
		{"", "ReplicationController", &corev1.ReplicationController{}, "spec:\n  replicas: 2\n  template: {}", 2},
		{"apps", "Deployment", &appsv1.Deployment{}, "", 1},
		{"apps", "Deployment", &appsv1.Deployment{}, "spec:\n  replicas: -3", 0},
		{"apps", "ReplicaSet", &appsv1.ReplicaSet{}, "spec:\n  replicas: 0", 0},
		{"apps", "StatefulSet", &appsv1.StatefulSet{}, "spec:\n  replicas: 3", 3},
		{"apps", "DaemonSet", &appsv1.DaemonSet{}, "", 1},
		{"batch", "Job", &batchv1.Job{}, "spec:\n  parallelism: 5\n  completions: 2", 2},
		{"batch", "CronJob", &batchv1.CronJob{}, "spec:\n  jobTemplate:\n    spec:\n      parallelism: 4", 4},
	}
	for _, tt := range tests {
		t.Run(tt.kind, func(t *testing.T) {
			if err := yaml.UnmarshalStrict([]byte(tt.text), tt.object); err != nil {
				t.Fatal(err)
			}
			template, hasPod := Of(tt.object)
			path, hasPath := TemplatePath(tt.group, tt.kind)
			if !hasPod || !hasPath || template.Path != path || template.Count != tt.count {
				t.Fatalf("got %d pods at %q, and the path %q", template.Count, template.Path, path)
			}
			template.Spec.Hostname = "marked"
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(tt.object)
			if got := decode.At(content, path.Join("spec.hostname")); got != "marked" {
				t.Errorf("the path leads to %v, %v", got, err)
			}
		})
	}
}

func TestWhatHasNoPod(t *testing.T) {
	for _, object := range []runtime.Object{&corev1.Service{}, &corev1.ReplicationController{}} {
		if _, hasPod := Of(object); hasPod {
			t.Errorf("%T has one", object)
		}
	}
	if _, hasPath := TemplatePath("batch.volcano.sh", "Job"); hasPath {
		t.Error("another group's Job has one")
	}
}

func TestContainersComeInTheOrderInWhichTheyStart(t *testing.T) {
	spec := corev1.PodSpec{
		Containers:     []corev1.Container{{Name: "app"}},
		InitContainers: []corev1.Container{{Name: "setup"}, {Name: "proxy", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}},
	}
	var got []string
	for c := range Containers(&spec) {
		got = append(got, fmt.Sprint(c.Name, " ", c.Path("template"), " ", c.IsSidecar(), c.KeepsRunning()))
	}
	want := []string{"setup template.spec.initContainers[0] false false", "proxy template.spec.initContainers[1] true true", "app template.spec.containers[0] false true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
