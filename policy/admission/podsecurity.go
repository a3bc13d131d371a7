package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	psapolicy "k8s.io/pod-security-admission/policy"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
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

// Stricter returns the stricter of two Pod Security levels. An empty one is privileged.
func Stricter(a, b string) string {
	if isPrivileged(a) || !isPrivileged(b) && psa.CompareLevels(psa.Level(a), psa.Level(b)) < 0 {
		return cmp.Or(b, a)
	}
	return a
}

func isPrivileged(level string) bool { return level == "" || level == string(psa.LevelPrivileged) }

func (c *Cluster) podSecurityLabels() psa.Policy {
	if c.namespace == nil {
		return defaultPolicy
	}
	policy, _ := psa.PolicyToEvaluate(c.namespace.Decoded.(*corev1.Namespace).Labels, defaultPolicy) // the Namespace is valid
	return policy
}

func (c *Cluster) checkPodSecurity(r Request) []finding.Finding {
	switch {
	case r.Subresource != "":
	case r.Object.Kind.Is("Namespace"):
		_, errs := psa.PolicyToEvaluate(r.Object.Meta().GetLabels(), defaultPolicy)
		return apiserver.FromErrors(finding.APIServer, errs)
	case r.Object.Kind.Is("Pod") && (r.Old == nil || changesImages(r)):
		return c.checkPod(r)
	}
	return nil
}

// changesImages is all that isSignificantPodUpdate can find in a valid update.
func changesImages(r Request) bool {
	images := func(pod *apiserver.Object) (all []string) {
		for container := range podspec.Containers(&pod.Versioned().(*corev1.Pod).Spec) {
			all = append(all, container.Image)
		}
		return all
	}
	return !slices.Equal(images(r.Object), images(r.Old))
}

func (c *Cluster) checkPod(r Request) []finding.Finding {
	var found []finding.Finding
	reported := map[string]bool{}
	check := func(level psa.LevelVersion, by *ContextObject, warning bool) {
		if isPrivileged(string(level.Level)) {
			return
		}
		pod := r.Object.Versioned().(*corev1.Pod)
		for _, result := range evaluator().EvaluatePod(level, &pod.ObjectMeta, &pod.Spec) {
			if result.Allowed || reported[result.ForbiddenReason] {
				continue
			}
			reported[result.ForbiddenReason] = true
			f := finding.PodSecurity.New(violationPath(pod, result), "violates PodSecurity %q", level)
			if by != nil {
				f = by.relate(f)
				f.Message += " of " + by.String()
			}
			f.Warning, f.Message = warning, fmt.Sprintf("%s: %s (%s)", f.Message, result.ForbiddenReason, result.ForbiddenDetail)
			found = append(found, f.WithHint("Change the fields that the message names, or run the pod in a namespace with a lower level."))
		}
	}
	labelled := c.podSecurityLabels()
	check(labelled.Enforce, c.namespace, false)
	check(psa.LevelVersion{Level: psa.Level(r.PodSecurity), Version: psa.LatestVersion()}, nil, false)
	check(labelled.Warn, c.namespace, true)
	check(labelled.Audit, c.namespace, true)
	return found
}

// violationFields say where to look for each of upstream's reasons, which name no path.
var violationFields = []struct {
	words string
	field finding.Path
}{
	{"allowPrivilegeEscalation", "securityContext.allowPrivilegeEscalation"},
	{"privileged", "securityContext.privileged"},
	{"non-default capabilities", "securityContext.capabilities.add"},
	{"capabilities", "securityContext.capabilities"},
	{"runAsNonRoot", "securityContext.runAsNonRoot"},
	{"runAsUser", "securityContext.runAsUser"},
	{"seccomp", "securityContext.seccompProfile"},
	{"seLinux", "securityContext.seLinuxOptions"},
	{"AppArmor", "securityContext.appArmorProfile"},
	{"procMount", "securityContext.procMount"},
	{"sysctls", "securityContext.sysctls"},
	{"hostProcess", "securityContext.windowsOptions"},
	{"hostPort", "ports"},
}

var firstNamed = lazy.Regexp(`(container|volume)s? "([^"]+)"`)

func violationPath(pod *corev1.Pod, result psapolicy.CheckResult) finding.Path {
	path := finding.Path("spec")
	if result.ForbiddenReason == "host namespaces" {
		name, _, _ := strings.Cut(result.ForbiddenDetail, "=")
		return path.Child(name)
	}
	if named := firstNamed().FindStringSubmatch(result.ForbiddenDetail); named != nil {
		if named[1] == "volume" {
			return path.Child("volumes").Index(slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == named[2] }))
		}
		for container := range podspec.Containers(&pod.Spec) {
			if container.Name == named[2] {
				path = container.Path("")
			}
		}
	}
	for _, known := range violationFields {
		if strings.Contains(result.ForbiddenReason, known.words) {
			return path.Join(known.field)
		}
	}
	return path
}
