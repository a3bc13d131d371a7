package lint

import (
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// horizontalTargetKind lets a kind pass that is all in lower case. The controller asks discovery, which knows that spelling too.
func horizontalTargetKind(t target) []finding.Finding {
	if t.kind == strings.ToLower(t.kind) {
		return nil
	}
	return targetKind("spec.scaleTargetRef.kind", t)
}

// verticalTargetKind lets no other spelling pass. The autoscaler compares it with the kind of each pod's owner.
func verticalTargetKind(t target) []finding.Finding { return targetKind("spec.targetRef.kind", t) }

func targetKind(path finding.Path, t target) []finding.Finding {
	group := (&manifest.Content{APIVersion: t.apiVersion}).Group()
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob"} {
		if kind != t.kind && strings.EqualFold(kind, t.kind) && !strings.Contains(group, ".") {
			f := finding.TargetKind.New(path, "there is no kind %q, so the autoscaler finds no pods", t.kind).WithHint("Did you mean %q?", kind)
			f.Fix.Value = kind
			return []finding.Finding{f}
		}
	}
	return nil
}
