package conformance

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubevet/kubevet/api"
)

// trial is one mutant, with what the server and kubevet said of it.
type trial struct {
	mutant
	way    api.ApplyWay
	server answer
	// child is the server's refusal of what a controller makes of an object that it accepts.
	child *answer
	// forReal is the answer to a real create of a Service that only the dry run accepts.
	forReal *answer
	// isTaken is set when an apply that stands for a create has met an object of its name.
	isTaken bool
	result  api.Result

	// made is the object and its descendants as a cluster with controllers has them, and foreseen as kubevet does.
	made, foreseen []object
	// isIdle is set when the controller had no cause to make a pod.
	isIdle bool
}

// accepted takes a clash with another object, or a Binding's pod that could exist, as a pass: both come after validation.
func accepted(o object, a answer) bool {
	if o.text("kind") == "Binding" && a.code == http.StatusNotFound {
		return len(validation.IsDNS1123Subdomain(o.text("metadata", "name"))) == 0 && len(validation.IsDNS1123Label(namespaceOf(o))) == 0
	}
	return a.ok() || a.status.Reason == metav1.StatusReasonAlreadyExists
}

func (t *trial) accepted() bool { return accepted(t.object, t.server) }

// The aspects in which kubevet can disagree.
const (
	falseAlarm     = "valid object rejected"
	miss           = "invalid object passed"
	missingPath    = "error path missing"
	extraPath      = "error path added"
	missingWarning = "warning missing"
	extraWarning   = "warning added"
	silentDrop     = "dropped field not warned of"
	falseDrop      = "kept field warned of"
	otherChild     = "child differs"
)

// disagreement is one difference. detail is the error or warning that only one side has.
type disagreement struct {
	*trial
	aspect, detail string
}

func (d disagreement) isVerdict() bool { return d.aspect == falseAlarm || d.aspect == miss }

// admissionRules gives kubevet's rule for each admission plugin, by words that the plugin's messages have.
var admissionRules = map[string]*regexp.Regexp{
	"pod-security":     regexp.MustCompile(`violates? PodSecurity`),
	"resource-quota":   regexp.MustCompile(`(exceeded|failed) quota`),
	"limit-range":      regexp.MustCompile(`(usage|ratio) per (Container|Pod|PersistentVolumeClaim)`),
	"admission-policy": regexp.MustCompile(`ValidatingAdmissionPolicy '|policy '.*' with binding`),
}

func admissionRule(message string) string {
	for _, rule := range slices.Sorted(maps.Keys(admissionRules)) {
		if admissionRules[rule].MatchString(message) {
			return rule
		}
	}
	return ""
}

func (t *trial) hasRule(rule string) bool {
	return slices.ContainsFunc(slices.Concat(t.result.Errors, t.result.Warnings), func(f api.Finding) bool { return f.Rule == rule })
}

func describe(f api.Finding) string { return fmt.Sprintf("%s: %s [%s]", f.Field, f.Message, f.Rule) }

func (t *trial) disagreements() (found []disagreement) {
	report := func(aspect, detail string) { found = append(found, disagreement{t, aspect, detail}) }
	switch passed := t.result.Status != api.StatusInvalid && t.result.Status != api.StatusUnreadable; {
	case t.child != nil && !passed:
		if rule := admissionRule(t.child.status.Message); rule != "" && !t.hasRule(rule) {
			report(missingPath, t.child.status.Message)
		}
	case t.accepted() && !passed:
		for _, f := range t.result.Errors {
			report(falseAlarm, describe(f))
		}
	case t.child != nil:
		report(miss, "its child: "+t.child.status.Message)
	case t.accepted():
		t.compareWarnings(report)
		t.compareDropped(report)
		t.compareChildren(report)
	case passed:
		report(miss, t.server.status.Message)
	default:
		t.comparePaths(report)
	}
	return found
}

var unknownField = regexp.MustCompile(`(?:unknown|duplicate) field "([^"]*)"`)

func (t *trial) comparePaths(report func(aspect, detail string)) {
	status, ours := t.server.status, map[string]api.Finding{}
	for _, f := range t.result.Errors {
		ours[t.pathKey(f.Field)] = f
	}
	_, strict, isStrict := strings.Cut(status.Message, "strict decoding error: ")
	switch rule := admissionRule(status.Message); {
	case t.hasRule("internal"), t.result.Omitted > 0:
		// Kubernetes' code has panicked on it, or kubevet lists only its first errors.
	case rule != "":
		if !t.hasRule(rule) && !t.hasRule("wrong-type") {
			report(missingPath, status.Message)
		}
	case isStrict:
		// The server stops here, where kubevet goes on to validate. A patch has its own list indexes,
		// and kubevet reads only the last of two equal keys.
		for _, match := range unknownField.FindAllStringSubmatch(strict, -1) {
			if _, ok := ours[t.pathKey(match[1])]; !ok && !t.update && !t.hasRule("duplicate-key") {
				report(missingPath, match[0])
			}
		}
	case status.Reason == metav1.StatusReasonInvalid && status.Details != nil && !t.hasRule("wrong-type"):
		theirs := map[string]bool{}
		for _, cause := range status.Details.Causes {
			// Of two errors that say the same of one written place, kubevet keeps one.
			isTwin := func(other metav1.StatusCause) bool {
				return other.Message == cause.Message && ours[t.pathKey(other.Field)].Rule != ""
			}
			if theirs[t.pathKey(cause.Field)] = true; !slices.ContainsFunc(status.Details.Causes, isTwin) {
				report(missingPath, cause.Field+": "+cause.Message)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(ours)) {
			if !theirs[key] {
				report(extraPath, describe(ours[key]))
			}
		}
	}
}

// pathKey leaves out the indexes of a StatefulSet with several claims, whose volumes upstream numbers in a map's order.
func (t *trial) pathKey(field string) string {
	if t.at("spec", "volumeClaimTemplates", 1) != nil && strings.HasPrefix(field, "spec.template.spec.volumes[") {
		return indexes.ReplaceAllString(looseKey(field), "")
	}
	return looseKey(field)
}

var brackets = strings.NewReplacer("[", ".", "]", "", "<nil>", "")

// looseKey spells a[b] as a.b, since the decoder and validation write a map's keys differently.
func looseKey(field string) string { return strings.Trim(brackets.Replace(field), ".") }

func (t *trial) compareWarnings(report func(aspect, detail string)) {
	// The server cuts its warnings short once they come to 4,096 characters.
	if len(strings.Join(t.server.warnings, "")) > 3500 || slices.ContainsFunc(t.server.warnings, func(text string) bool { return len(text) == 256 }) {
		return
	}
	same := func(text string, f api.Finding) bool {
		return text == f.Message || strings.TrimPrefix(text, ".") == f.Field+": "+f.Message || admissionRule(text) == f.Rule
	}
	for _, text := range t.server.warnings {
		if !slices.ContainsFunc(t.result.Warnings, func(f api.Finding) bool { return same(text, f) }) && t.result.Omitted == 0 {
			report(missingWarning, text)
		}
	}
	for _, f := range t.result.Warnings {
		_, isAdmission := admissionRules[f.Rule]
		if (f.Rule == "apiserver-warning" || isAdmission) && !slices.ContainsFunc(t.server.warnings, func(text string) bool { return same(text, f) }) {
			report(extraWarning, describe(f))
		}
	}
}
