package qos

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

var fromLowest = []api.QoSClass{api.QoSClassBestEffort, api.QoSClassBurstable, api.QoSClassGuaranteed}

// Require reports a class below the required one, at the first thing to change.
func (e *Explanation) Require(required api.QoSClass) []finding.Finding {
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
	if required == api.QoSClassBurstable {
		f.Hint = "Give a container a cpu or memory request."
	}
	return []finding.Finding{f}
}

// CompareStored reports a status.qosClass that is not the class that the spec gives.
func (e *Explanation) CompareStored(stored api.QoSClass) []finding.Finding {
	if stored == "" || stored == e.Class {
		return nil
	}
	if stored.Valid() {
		e.StoredClass = stored
	}
	return []finding.Finding{finding.QoSStored.New("status.qosClass", "the stored class is %q, but the spec gives %s", stored, e.Class).
		WithHint("%s", finding.QoSStored.Help)}
}

var (
	resourcePath  = finding.LazyRegexp(`(^|\.)spec\.((containers|initContainers)\[\d+\]\.)?(resources|overhead)($|[.\[])`)
	containerPath = finding.LazyRegexp(`(^|\.)(spec|template|jobTemplate|(containers|initContainers)(\[\d+\])?)$`)
)

// Downgrade turns the errors that have no bearing on the class into warnings.
func Downgrade(found []finding.Finding) []finding.Finding {
	for i := range found {
		f := &found[i]
		if f.Warning || f.Rule == finding.Limit {
			continue
		}
		lostContainers := f.Rule == finding.WrongType && containerPath().MatchString(f.Field)
		f.Warning = !lostContainers && (!resourcePath().MatchString(f.Field) || strings.Contains(f.Field, ".claims"))
	}
	return found
}
