package policy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
	"github.com/kubevet/kubevet/policy/vpa"
)

// assumeType gives the job's own type to an object that names none.
func (job Job) assumeType(o *manifest.Object) {
	switch {
	case job == Validate || o.Root == nil:
	case job == ValidateLogOptions:
		o.Assume("v1", "PodLogOptions")
	case !o.Root.Has("spec"):
	case job == ValidateVPAs:
		o.Assume(vpa.APIVersion, vpa.Kind)
	default:
		o.Assume("v1", "Pod")
	}
}

// judgesItself settles an object that no API server would be asked to store for this job, and reports whether it has.
func (r *run) judgesItself(t *trial) bool {
	o := t.object
	isLogOptions := o.APIVersion == "v1" && o.Kind == "PodLogOptions"
	switch {
	case isLogOptions && (r.Job == Validate || r.Job == ValidateLogOptions):
		t.found = slices.Concat(o.faults, apiserver.CheckLogOptions(o.Content))
	case r.Job == ValidateLogOptions:
		t.found = []finding.Finding{finding.TypeMeta.New("kind", "expected v1 PodLogOptions, not %s %s", o.APIVersion, o.Kind)}
	case r.Job.wants(&o.Content):
		return false
	default:
		wanted := "a Pod or a workload"
		if r.Job == ValidateVPAs {
			wanted = "a " + vpa.Kind
		}
		o.entry.skip = finding.OtherKind.Because("%s is not %s", o.Kind, wanted)
		if r.Job != ValidatePods {
			o.facts, o.onlyLends = r.placeFacts(o, factsOf(o.subject, judge.Decode(&o.Content))), true
		}
	}
	return true
}

// wants reports whether the job is about an object. A misspelt kind is an error in any job.
func (job Job) wants(o *manifest.Content) bool {
	_, hasPod := podspec.TemplatePath(o.Group(), o.Kind)
	switch {
	case job == Validate, job == ValidateVPAs && vpa.Is(o), job != ValidateVPAs && hasPod:
		return true
	case isBuiltInHere(o) || kinds.IsAddOn(o):
		return false
	}
	found := kinds.Find(o, nil).Findings
	if len(found) == 0 {
		return false
	}
	meant := kinds.ByName(o.Group(), o.Kind)
	if meant != nil {
		_, hasPod = podspec.TemplatePath(meant.Group, meant.Kind)
	}
	return found[0].Rule == finding.UnknownKind || hasPod
}

// addForJob adds what only some jobs report. warnings are kubevet's own, on the object alone.
func (r *run) addForJob(o *object, found, warnings []finding.Finding) []finding.Finding {
	if r.Job == ValidateVPAs && vpa.Is(&o.Content) {
		if autoscaler, result := vpa.Decode(o.Content); !finding.HasRule(result.Findings, finding.WrongType) {
			o.entry.ranges = vpa.Ranges(autoscaler)
		}
	}
	if o.entry.qos != nil {
		found = append(found, o.entry.qos.Require(corev1.PodQOSClass(o.unit().folder.Require))...)
	}
	if r.Job == ExplainQoS {
		return found
	}
	for _, warning := range warnings {
		// An error on the same field says more.
		if !slices.ContainsFunc(found, func(f finding.Finding) bool { return !f.Warning && f.Path() == warning.Path() }) {
			found = append(found, warning)
		}
	}
	return found
}
