package sanitize

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const setByServer = "set by the API server"

func annotation(key string) finding.Path { return finding.Path("metadata.annotations").Key(key) }

// isExported reports whether a cluster has had the object. If none has, its author chose its node, its address and its status.
func (c *cleaning) isExported() bool {
	for _, field := range []finding.Path{"metadata.uid", "metadata.resourceVersion", "metadata.creationTimestamp", "metadata.generation", "metadata.selfLink"} {
		if c.Scalar(field) != "" {
			return true
		}
	}
	// A create drops the status of a built-in kind, so only a cluster writes one. A Node keeps what it is given.
	isStatusSign := apiserver.Lookup(c.object.APIVersion, c.object.Kind) != nil && c.object.Kind != "Node" && !isBlank(c.At("status"))
	return c.At("metadata.managedFields").Len() > 0 || c.Has(annotation(corev1.LastAppliedConfigAnnotation)) || isStatusSign
}

// isBlank holds for the status that kubectl create --dry-run prints: nothing but empty maps and zeros.
func isBlank(n *manifest.Node) bool {
	for _, inner := range n.All() {
		if !isBlank(inner) {
			return false
		}
	}
	return n.Scalar("") == "" || n.Scalar("") == "0"
}

// cleanExport goes by exact paths, never by key names: a ConfigMap may have a key called status.
func cleanExport(c *cleaning) {
	exported := c.isExported()
	for _, name := range []string{"managedFields", "uid", "resourceVersion", "creationTimestamp", "generation", "selfLink"} {
		c.remove(finding.Path("metadata").Child(name), setByServer)
	}
	c.remove("metadata.ownerReferences", "in another cluster, the garbage collector would delete the object")
	c.remove(annotation(corev1.LastAppliedConfigAnnotation), "set by kubectl")
	c.remove(annotation("deployment.kubernetes.io/revision"), "set by the Deployment controller")
	if status := c.At("status"); exported || status.Is(manifest.Map) && isBlank(status) && apiserver.IsBuiltInGroup(c.object.Group()) {
		c.remove("status", "written by the cluster")
	}
	if c.template != "" {
		c.remove(c.template.Join("metadata.creationTimestamp"), setByServer)
	}
	for _, tie := range []finding.Path{annotation("volume.kubernetes.io/selected-node"), annotation(corev1.ServiceAccountUIDKey)} {
		if c.object.APIVersion == "v1" && c.Has(tie) {
			c.warn(tie, "this was kept, and names an object of the cluster that it came from")
		}
	}
	switch c.object.APIVersion + " " + c.object.Kind {
	case "v1 Pod":
		c.cleanPod(exported)
	case "v1 Service":
		if exported {
			c.cleanService()
		}
	case "v1 PersistentVolume":
		const reason = "a restored claim has another, and would never bind"
		c.remove("spec.claimRef.uid", reason)
		c.remove("spec.claimRef.resourceVersion", reason)
	case "v1 PersistentVolumeClaim":
		c.cleanClaim()
	case "batch/v1 Job":
		c.cleanJob()
	case "batch/v1 CronJob":
		c.remove("spec.jobTemplate.metadata.creationTimestamp", setByServer)
	case "apps/v1 StatefulSet":
		for _, claim := range c.items("spec.volumeClaimTemplates") {
			c.remove(claim.Join("metadata.creationTimestamp"), setByServer)
		}
	}
}

func (c *cleaning) cleanPod(exported bool) {
	// A mirror pod is valid only with its node.
	if exported && !c.Has(annotation(corev1.MirrorPodAnnotationKey)) {
		c.remove("spec.nodeName", "set by the scheduler")
	}
	c.remove("spec.ephemeralContainers", "a create refuses them")
	if exported && c.Scalar("spec.automountServiceAccountToken") != "false" {
		c.removeToken()
	}
	for _, path := range c.items("spec.tolerations") {
		toleration := c.At(path)
		isDefault := slices.Contains([]string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable}, toleration.Text("key")) &&
			toleration.Text("operator") == "Exists" && toleration.Text("effect") == "NoExecute" && toleration.Scalar("tolerationSeconds") == "300"
		if isDefault && exported {
			c.remove(path, "a default toleration, added by admission")
		}
	}
}

var (
	tokenName = lazy.Regexp(`^kube-api-access-[a-z0-9]{5}$`)
	// generatedName has the letters of rand.String, which has no vowels, and so spells no word.
	generatedName = lazy.Regexp(`-[bcdfghjklmnpqrstvwxz2456789]{5}$`)
)

// isAdmissionsToken reports whether a volume has the name and the source that the ServiceAccount plugin gives its own.
func isAdmissionsToken(volume *manifest.Node) bool {
	const pluginsLifetime = "3607"
	name, token := volume.Text("name"), volume.At("projected.sources[0].serviceAccountToken")
	if !tokenName().MatchString(name) || token == nil || token.Has("audience") {
		return false
	}
	return generatedName().MatchString(name) || token.Scalar("expirationSeconds") == pluginsLifetime
}

// removeToken takes out the volume that admission adds, which is mounted at one path.
func (c *cleaning) removeToken() {
	const reason, tokenPath = "the service account's token, added by admission", "/var/run/secrets/kubernetes.io/serviceaccount"
	mounts := map[string][]finding.Path{}
	for _, container := range c.containers() {
		for _, mount := range c.items(container.Child("volumeMounts")) {
			name := c.Text(mount.Child("name"))
			mounts[name] = append(mounts[name], mount)
		}
	}
	isElsewhere := func(mount finding.Path) bool { return c.Text(mount.Child("mountPath")) != tokenPath }
	for _, volume := range c.items("spec.volumes") {
		name := c.Text(volume.Child("name"))
		if !isAdmissionsToken(c.At(volume)) || slices.ContainsFunc(mounts[name], isElsewhere) {
			continue
		}
		c.remove(volume, reason)
		for _, mount := range mounts[name] {
			c.remove(mount, reason)
		}
	}
}

func (c *cleaning) cleanService() {
	if c.Text("spec.clusterIP") != corev1.ClusterIPNone && c.Text("spec.clusterIPs[0]") != corev1.ClusterIPNone {
		c.remove("spec.clusterIP", "allocated by the cluster")
		c.remove("spec.clusterIPs", "allocated by the cluster")
	}
	ports := []finding.Path{"spec.healthCheckNodePort"}
	for _, port := range c.items("spec.ports") {
		ports = append(ports, port.Child("nodePort"))
	}
	for _, port := range ports {
		if number := c.Scalar(port); number != "" {
			c.warn(port, "node port %s was kept, and may be taken in another cluster", number)
		}
	}
}

func (c *cleaning) cleanClaim() {
	const reason = "set by the volume controller"
	if c.Has(annotation("pv.kubernetes.io/bound-by-controller")) {
		c.remove("spec.volumeName", reason)
	}
	c.remove(annotation("pv.kubernetes.io/bind-completed"), reason)
	c.remove(annotation("pv.kubernetes.io/bound-by-controller"), reason)
}

func (c *cleaning) cleanJob() {
	if c.Scalar("spec.manualSelector") == "true" {
		return
	}
	for _, labels := range []finding.Path{"metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"} {
		for _, label := range []string{"controller-uid", batchv1.ControllerUidLabel} {
			c.remove(labels.Step(label), "holds the old Job's uid")
		}
	}
}
