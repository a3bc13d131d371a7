package apiserver

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

// internalPath turns a path of the server's internal types into the one that a file has.
type internalPath struct {
	pattern func() *regexp.Regexp
	written string
}

func moved(pattern, written string) internalPath {
	return internalPath{lazy.Regexp(pattern), written}
}

// sharedPaths hold for any kind. The marker spares most paths the pattern.
var sharedPaths = []struct {
	marker string
	internalPath
}{
	{"emplate.", moved(`([tT]emplate)\.(labels|annotations)`, "$1.metadata.$2")},
	{"resources[", moved(`resources\[storage\]`, "resources.requests[storage]")},
	{"securityContext.", moved(`securityContext\.(hostNetwork|hostPID|hostIPC|hostUsers|shareProcessNamespace)`, "$1")},
}

// ownPaths are by group, version and kind.
var ownPaths = map[[3]string][]internalPath{
	{"apiextensions.k8s.io", "v1", "CustomResourceDefinition"}: {
		moved(`^spec\.validation\.`, "spec.versions[0].schema."),
		moved(`^spec\.(subresources|additionalPrinterColumns|selectableFields)`, "spec.versions[0].$1"),
		moved(`^spec\.version$`, "spec.versions[0].name"),
		moved(`^status\.storedVersions.*`, "spec.versions"),
		moved(`^spec\.conversion\.webhookClientConfig`, "spec.conversion.webhook.clientConfig"),
		moved(`^spec\.conversion\.conversionReviewVersions`, "spec.conversion.webhook.conversionReviewVersions"),
	},
	{"autoscaling", "v1", "HorizontalPodAutoscaler"}: {moved(`^spec\.metrics.*`, "spec.targetCPUUtilizationPercentage")},
	{"events.k8s.io", "v1", "Event"}: {
		moved(`^involvedObject`, "regarding"), moved(`^message`, "note"), moved(`^count`, "deprecatedCount"), moved(`^source`, "deprecatedSource"),
		moved(`^firstTimestamp`, "deprecatedFirstTimestamp"), moved(`^lastTimestamp`, "deprecatedLastTimestamp"),
	},
	{"storage.k8s.io", "v1", "CSIDriver"}: {moved(`^spec\.attachedRequired`, "spec.attachRequired")},
	{"", "v1", "PersistentVolume"}:        {moved(`^(nodeAffinity|volumeMode)`, "spec.$1"), moved(`^spec\.persistentvolumesource$`, "spec")},
	{"", "v1", "Event"}:                   {moved(`^reportingController`, "reportingComponent")},
	{"", "v1", "Node"}:                    {moved(`^metadata\.taints`, "spec.taints"), moved(`^metadata\.nodeSwapStatus`, "status.nodeInfo.swap")},
	{"", "v1", "Service"}:                 {moved(`^spec\.clusterIPs\[0\]$`, "spec.clusterIP"), moved(`^spec\.LoadBalancer`, "spec.loadBalancer")},
}

// writtenPath returns "" when a file has the path as it is.
func (d *Draft) writtenPath(f finding.Finding) finding.Path {
	k, path := d.Kind, string(f.Field)
	if k.Custom != nil {
		return ""
	}
	switch object := d.Object.(type) {
	case *appsv1.StatefulSet:
		// Warnings are given on the volumes as they were written.
		if !f.Warning {
			path = writtenVolume(object, path)
		}
	case *batchv1.Job:
		// The server copies a Job's name into its pods' labels.
		if path == "spec.template.labels" && f.Value == object.Name && f.Value != "" {
			path = "metadata.name"
		}
	case *corev1.Secret:
		if f.Cause == finding.NotPEM {
			path = map[string]string{"certificate": "data[tls.crt]", "key": "data[tls.key]"}[f.Details[0]]
		}
		key, isData := strings.CutPrefix(path, "data[")
		if _, isText := object.StringData[strings.TrimSuffix(key, "]")]; isData && isText {
			path = "stringData[" + key
		}
	}
	for _, shared := range sharedPaths {
		if strings.Contains(path, shared.marker) {
			path = shared.pattern().ReplaceAllString(path, shared.written)
		}
	}
	for _, own := range ownPaths[[3]string{k.Group, k.Version, k.Kind}] {
		path = own.pattern().ReplaceAllString(path, own.written)
	}
	if path == string(f.Field) {
		return ""
	}
	return finding.Path(path)
}

// writtenVolume undoes ValidateStatefulSetSpec, which puts a volume for each claim first.
func writtenVolume(set *appsv1.StatefulSet, path string) string {
	const volumes = "spec.template.spec.volumes["
	rest, isVolume := strings.CutPrefix(path, volumes)
	if !isVolume {
		return path
	}
	number, rest, _ := strings.Cut(rest, "]")
	index, _ := strconv.Atoi(number)
	claims := map[string]bool{}
	for _, claim := range set.Spec.VolumeClaimTemplates {
		claims[claim.Name] = true
	}
	if index -= len(claims); index < 0 {
		return "spec.volumeClaimTemplates"
	}
	written := slices.IndexFunc(set.Spec.Template.Spec.Volumes, func(volume corev1.Volume) bool {
		if !claims[volume.Name] {
			index--
		}
		return index < 0
	})
	return volumes + strconv.Itoa(written) + "]" + rest
}
