// Package lint holds kubevet's own warnings, one rule a file. A rule warns only where the objects
// at hand prove the fault: an object that is merely absent is no finding.
package lint

import (
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

var podRules = []func(podspec.Template) []finding.Finding{rootUser, imageName, probePort, envOrder}

// Alone returns the warnings that need nothing but the decoded object.
func Alone(object runtime.Object) []finding.Finding {
	var found []finding.Finding
	switch object := object.(type) {
	case *appsv1.Deployment:
		found = templateHash(object)
	case *rbacv1.Role:
		found = rbacGroup(object.Rules)
	case *rbacv1.ClusterRole:
		found = rbacGroup(object.Rules)
	}
	if pod, ok := podspec.Of(object); ok {
		for _, rule := range podRules {
			found = append(found, rule(pod)...)
		}
	}
	return found
}

// Between returns the warnings about one of the index's objects that the others prove.
func (x *Index) Between(o *Object) []finding.Finding {
	found := x.duplicateObject(o)
	add := func(more ...[]finding.Finding) {
		for _, some := range more {
			found = append(found, some...)
		}
	}
	switch facts := o.facts.(type) {
	case *workload:
		add(x.hostPortConflict(o, facts), x.missingKey(o, facts), x.subPath(o, facts), x.secretNewline(o, facts), x.hookOrder(o, facts))
	case *service:
		if x.knowsAllPods(o.Namespace) {
			add(x.serviceTargetPort(o, facts), x.serviceSelector(o, facts))
		}
	case *ingress:
		add(x.ingressPort(o, facts))
	case *route:
		add(x.routePort(o, facts))
	case *monitor:
		add(x.monitorPort(o, facts))
	case *budget:
		add(x.disruptionBudget(o, facts))
	case *horizontal:
		add(horizontalTargetKind(facts.target), x.hpaRequest(o, facts))
	case *vertical:
		add(verticalTargetKind(facts.target), x.vpaAndHPA(o, facts), x.vpaSharedTarget(o, facts), x.vpaContainer(o, facts), vpaLimitRange(o, facts))
	}
	return found
}

func warn(rule finding.Rule, path finding.Path, format string, args ...any) finding.Finding {
	return rule.New(path, format, args...).WithHelp()
}
