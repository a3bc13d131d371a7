package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	psapolicy "k8s.io/pod-security-admission/policy"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

var (
	privileged    = psa.LevelVersion{Level: psa.LevelPrivileged, Version: psa.LatestVersion()}
	defaultPolicy = psa.Policy{Enforce: privileged, Warn: privileged, Audit: privileged}

	evaluator = sync.OnceValue(func() psapolicy.Evaluator {
		target := psa.MajorMinorVersion(1, apiserver.Minor())
		evaluator, err := psapolicy.NewEvaluator(psapolicy.DefaultChecks(), &target)
		if err != nil {
			panic(err) // these are upstream's own checks
		}
		return evaluator
	})
)

// Stricter returns the stricter of two levels. An empty one is privileged.
func Stricter(a, b api.PodSecurityLevel) api.PodSecurityLevel {
	if psa.CompareLevels(psa.Level(cmp.Or(a, api.PodSecurityLevelPrivileged)), psa.Level(cmp.Or(b, api.PodSecurityLevelPrivileged))) < 0 {
		return b
	}
	return a
}

func (c *Cluster) podSecurity(r Request) []finding.Finding {
	if r.Object.Kind.Custom != nil || r.Subresource != "" {
		return nil
	}
	switch r.Object.Kind.Kind {
	case "Namespace":
		_, errs := psa.PolicyToEvaluate(r.Object.Object().(*corev1.Namespace).Labels, defaultPolicy)
		return finding.APIServer.FromErrors(errs)
	case "Pod":
		if r.Old == nil || changesImages(r) {
			return c.checkPod(r)
		}
	}
	return nil
}

// changesImages is all that isSignificantPodUpdate can find in a valid update.
func changesImages(r Request) bool {
	pod, old := r.Object.Object().(*corev1.Pod).Spec, r.Old.Object().(*corev1.Pod).Spec
	same := func(a, b corev1.Container) bool { return a.Image == b.Image }
	return !slices.EqualFunc(pod.Containers, old.Containers, same) || !slices.EqualFunc(pod.InitContainers, old.InitContainers, same)
}

func (c *Cluster) checkPod(r Request) []finding.Finding {
	var found []finding.Finding
	reported := map[string]bool{}
	check := func(level psa.LevelVersion, by string, warning bool) {
		if level.Level == psa.LevelPrivileged || level.Level == "" {
			return
		}
		pod := r.Object.Object().(*corev1.Pod)
		for _, result := range evaluator().EvaluatePod(level, &pod.ObjectMeta, &pod.Spec) {
			if result.Allowed || reported[result.ForbiddenReason] {
				continue
			}
			reported[result.ForbiddenReason] = true
			f := finding.PodSecurity.New(violationPath(pod, result), "violates PodSecurity %q %s: %s (%s)", level, by, result.ForbiddenReason, result.ForbiddenDetail)
			f.Warning = warning
			found = append(found, f)
		}
	}
	labelled, by := defaultPolicy, ""
	if namespace := c.byID[ID{Kind: "Namespace", Name: r.Namespace}]; namespace != nil {
		labelled, _ = psa.PolicyToEvaluate(namespace.stored.(*corev1.Namespace).Labels, defaultPolicy)
		by = "of " + namespace.name()
	}
	check(labelled.Enforce, by, false)
	check(psa.LevelVersion{Level: psa.Level(r.PodSecurity), Version: psa.LatestVersion()}, "from --pod-security", false)
	check(labelled.Warn, by, true)
	check(labelled.Audit, by, true)
	return found
}

// violationFields say where to look for each of upstream's reasons, which name no path.
var violationFields = [][2]string{
	{"allowPrivilegeEscalation", "securityContext.allowPrivilegeEscalation"}, {"privileged", "securityContext.privileged"},
	{"non-default capabilities", "securityContext.capabilities.add"}, {"capabilities", "securityContext.capabilities"},
	{"runAsNonRoot", "securityContext.runAsNonRoot"}, {"runAsUser", "securityContext.runAsUser"},
	{"seccomp", "securityContext.seccompProfile"}, {"seLinux", "securityContext.seLinuxOptions"},
	{"AppArmor", "securityContext.appArmorProfile"}, {"procMount", "securityContext.procMount"},
	{"sysctls", "securityContext.sysctls"}, {"hostProcess", "securityContext.windowsOptions"}, {"hostPort", "ports"},
}

var firstNamed = finding.LazyRegexp(`(container|volume)s? "([^"]+)"`)

func violationPath(pod *corev1.Pod, result psapolicy.CheckResult) string {
	if result.ForbiddenReason == "host namespaces" {
		name, _, _ := strings.Cut(result.ForbiddenDetail, "=")
		return "spec." + name
	}
	path := "spec"
	if named := firstNamed().FindStringSubmatch(result.ForbiddenDetail); named != nil {
		hasName := func(c corev1.Container) bool { return c.Name == named[2] }
		if named[1] == "volume" {
			return fmt.Sprintf("spec.volumes[%d]", slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == named[2] }))
		} else if i := slices.IndexFunc(pod.Spec.InitContainers, hasName); i >= 0 {
			path = fmt.Sprintf("spec.initContainers[%d]", i)
		} else {
			path = fmt.Sprintf("spec.containers[%d]", slices.IndexFunc(pod.Spec.Containers, hasName))
		}
	}
	for _, known := range violationFields {
		if strings.Contains(result.ForbiddenReason, known[0]) {
			return path + "." + known[1]
		}
	}
	return path
}
