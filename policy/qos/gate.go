package qos

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

var fromLowest = []corev1.PodQOSClass{corev1.PodQOSBestEffort, corev1.PodQOSBurstable, corev1.PodQOSGuaranteed}

// Require reports a class below the required one, at the first thing to change.
func (e *Explanation) Require(required corev1.PodQOSClass) []finding.Finding {
	if slices.Index(fromLowest, e.Class) >= slices.Index(fromLowest, required) {
		return nil
	}
	f := finding.QoSRequired.New("", "the QoS class is %s, and %s is required", e.Class, required)
	var steps []string
	for _, change := range e.ToGuaranteed {
		steps = append(steps, change.Description+".")
	}
	if len(steps) > 0 {
		f.Field, f.Hint = e.ToGuaranteed[0].Field, strings.Join(steps, " ")
	}
	if required == corev1.PodQOSBurstable {
		f.Hint = "Give a container a cpu or memory request."
	}
	return []finding.Finding{f}
}

// CompareStored reports a status.qosClass that is not the class that the spec gives.
func (e *Explanation) CompareStored(stored corev1.PodQOSClass) []finding.Finding {
	if stored == "" || stored == e.Class {
		return nil
	}
	if slices.Contains(fromLowest, stored) {
		e.StoredClass = stored
	}
	return []finding.Finding{finding.QoSStored.New("status.qosClass", "the stored class is %q, but the spec gives %s", stored, e.Class).WithHelp()}
}

var (
	resourcePath  = lazy.Regexp(`(^|\.)spec\.((containers|initContainers)\[\d+\]\.)?(resources|overhead)($|[.\[])`)
	containerPath = lazy.Regexp(`(^|\.)(spec|template|jobTemplate|(containers|initContainers)(\[\d+\])?)$`)
)

// Downgrade turns the errors that have no bearing on the class into warnings.
func Downgrade(found []finding.Finding) []finding.Finding {
	for i := range found {
		f := &found[i]
		if !f.Warning && !BearsOnClass(f) {
			f.Warning = true
		}
	}
	return found
}

// BearsOnClass reports whether an error leaves the pod with no class that could be trusted.
func BearsOnClass(f *finding.Finding) bool {
	switch f.Rule {
	case finding.Limit, finding.Internal:
		return true
	case finding.LimitRange, finding.ResourceQuota, finding.AdmissionPolicy:
		return false
	}
	lostContainers := f.Rule == finding.WrongType && containerPath().MatchString(string(f.Field))
	return lostContainers || resourcePath().MatchString(string(f.Field)) && !slices.Contains(f.Field.Steps(), "claims")
}
