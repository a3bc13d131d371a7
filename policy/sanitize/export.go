package sanitize

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const setByServer = "set by the API server"

// cleanExport goes by exact paths, never by key names: a ConfigMap may have a key called status.
func cleanExport(e *edit) {
	metadata := path{"metadata"}
	// Without one of these, no cluster has had the object, and its author chose the node or the address.
	e.exported = e.Text("metadata", "uid")+e.Text("metadata", "resourceVersion")+e.Text("metadata", "creationTimestamp") != "" ||
		len(e.Names("status"))+len(e.Names("metadata", "managedFields")) > 0 || e.Has("metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	for _, name := range []string{"managedFields", "uid", "resourceVersion", "creationTimestamp", "generation", "selfLink"} {
		e.remove(metadata.to(name), setByServer)
	}
	e.remove(metadata.to("ownerReferences"), "in another cluster, the garbage collector would delete the object")
	e.remove(metadata.to("annotations", corev1.LastAppliedConfigAnnotation), "set by kubectl")
	e.remove(metadata.to("annotations", "deployment.kubernetes.io/revision"), "set by the Deployment controller")
	e.remove(path{"status"}, "written by the cluster")
	if len(e.template) > 0 {
		e.remove(e.template.to("metadata", "creationTimestamp"), setByServer)
	}
	for _, tie := range []path{
		{"spec", "claimRef", "uid"}, metadata.to("annotations", "volume.kubernetes.io/selected-node"), metadata.to("annotations", corev1.ServiceAccountUIDKey),
	} {
		if e.APIVersion == "v1" && e.Has(tie...) {
			e.warn(tie, "this was kept, and names an object of the cluster that it came from")
		}
	}
	switch e.APIVersion + " " + e.Kind {
	case "v1 Pod":
		e.cleanPod()
	case "v1 Service":
		e.cleanService()
	case "v1 PersistentVolumeClaim":
		e.cleanClaim()
	case "batch/v1 Job":
		e.cleanJob()
	case "batch/v1 CronJob":
		e.remove(path{"spec", "jobTemplate", "metadata", "creationTimestamp"}, setByServer)
	case "apps/v1 StatefulSet":
		for _, claim := range e.items(path{"spec", "volumeClaimTemplates"}) {
			e.remove(claim.to("metadata", "creationTimestamp"), setByServer)
		}
	}
}

func (e *edit) cleanPod() {
	spec := path{"spec"}
	// A mirror pod is valid only with its node.
	if e.exported && !e.Has("metadata", "annotations", corev1.MirrorPodAnnotationKey) {
		e.remove(spec.to("nodeName"), "set by the scheduler")
	}
	e.remove(spec.to("ephemeralContainers"), "a create refuses them")
	const token = "the service account's token, added by admission"
	tokens := map[string]bool{}
	for _, volume := range e.items(spec.to("volumes")) {
		if name := e.Text(volume.to("name")...); strings.HasPrefix(name, "kube-api-access-") && e.Has(volume.to("projected")...) {
			tokens[name] = true
			e.remove(volume, token)
		}
	}
	for _, container := range e.containers() {
		for _, mount := range e.items(container.to("volumeMounts")) {
			if tokens[e.Text(mount.to("name")...)] {
				e.remove(mount, token)
			}
		}
	}
	for _, toleration := range e.items(spec.to("tolerations")) {
		if slices.Contains([]string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable}, e.Text(toleration.to("key")...)) &&
			e.Text(toleration.to("operator")...) == "Exists" && e.Text(toleration.to("effect")...) == "NoExecute" &&
			e.Literal(toleration.to("tolerationSeconds")...) == "300" {
			e.remove(toleration, "a default toleration, added by admission")
		}
	}
}

func (e *edit) cleanService() {
	if !e.exported {
		return
	}
	if e.Text("spec", "clusterIP") != corev1.ClusterIPNone && e.Text("spec", "clusterIPs", "0") != corev1.ClusterIPNone {
		e.remove(path{"spec", "clusterIP"}, "allocated by the cluster")
		e.remove(path{"spec", "clusterIPs"}, "allocated by the cluster")
	}
	ports := []path{{"spec", "healthCheckNodePort"}}
	for _, port := range e.items(path{"spec", "ports"}) {
		ports = append(ports, port.to("nodePort"))
	}
	for _, port := range ports {
		if number := e.Literal(port...); number != "" && number != "null" {
			e.warn(port, "node port %s was kept, and may be taken in another cluster", number)
		}
	}
}

func (e *edit) cleanClaim() {
	const reason = "set by the volume controller"
	annotations := path{"metadata", "annotations"}
	if e.Has(annotations.to("pv.kubernetes.io/bound-by-controller")...) {
		e.remove(path{"spec", "volumeName"}, reason)
	}
	e.remove(annotations.to("pv.kubernetes.io/bind-completed"), reason)
	e.remove(annotations.to("pv.kubernetes.io/bound-by-controller"), reason)
}

func (e *edit) cleanJob() {
	if e.Literal("spec", "manualSelector") == "true" {
		return
	}
	for _, labels := range []path{{"metadata", "labels"}, {"spec", "selector", "matchLabels"}, {"spec", "template", "metadata", "labels"}} {
		for _, label := range []string{"controller-uid", "batch.kubernetes.io/controller-uid"} {
			e.remove(labels.to(label), "holds the old Job's uid")
		}
	}
}
