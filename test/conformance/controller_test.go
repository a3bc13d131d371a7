package conformance

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
)

var templatePaths = map[string]path{
	"PodTemplate": {"template"}, "CronJob": {"spec", "jobTemplate", "spec", "template"},
	"DaemonSet": {"spec", "template"}, "Deployment": {"spec", "template"}, "Job": {"spec", "template"},
	"ReplicaSet": {"spec", "template"}, "ReplicationController": {"spec", "template"}, "StatefulSet": {"spec", "template"},
}

// children returns what a controller would first create for a workload that the server has returned.
func children(workload object) []object {
	at, ok := templatePaths[workload.text("kind")]
	if !ok {
		return nil
	}
	child := func(kind string, template any, name string) object {
		o := object{"apiVersion": "v1", "kind": kind, "spec": path{"spec"}.in(template)}
		for _, copied := range []string{"labels", "annotations", "finalizers"} {
			o.set(path{"metadata", copied}.in(template), "metadata", copied)
		}
		o.set(name, "metadata", "name")
		o.set(namespaceOf(workload), "metadata", "namespace")
		return o
	}
	pod := child("Pod", workload.at(at...), "child")
	made := []object{pod}
	if workload.text("kind") != "StatefulSet" {
		return made
	}
	name := workload.text("metadata", "name")
	pod.set(name+"-0", "spec", "hostname")
	pod.set(workload.text("spec", "serviceName"), "spec", "subdomain")
	pod.set(name+"-0", "metadata", "labels", appsv1.StatefulSetPodNameLabel)
	pod.set(name+"-5d8f7c9b6d", "metadata", "labels", appsv1.ControllerRevisionHashLabelKey)
	templates, _ := workload.at("spec", "volumeClaimTemplates").([]any)
	volumes, _ := pod.at("spec", "volumes").([]any)
	for _, template := range templates {
		volume, _ := path{"metadata", "name"}.in(template).(string)
		claimName := fmt.Sprintf("%s-%s-0", volume, name)
		volumes = slices.DeleteFunc(volumes, func(v any) bool { return path{"name"}.in(v) == volume })
		volumes = append(volumes, map[string]any{"name": volume, "persistentVolumeClaim": map[string]any{"claimName": claimName}})
		claim := child("PersistentVolumeClaim", template, claimName)
		// The controller copies a claim's template whole.
		claim.set(path{"metadata"}.in(template), "metadata")
		claim.set(claimName, "metadata", "name")
		claim.set(namespaceOf(workload), "metadata", "namespace")
		made = append(made, claim)
	}
	pod.set(volumes, "spec", "volumes")
	return made
}
