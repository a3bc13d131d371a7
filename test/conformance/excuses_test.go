package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/finding"
)

// excuse is a difference that docs/differences.md lists under the same ID.
type excuse struct {
	id     string
	covers func(d disagreement) bool
}

var excuses = []excuse{
	{"real-create", needsRealCreate},
	{"cluster-state", dependsOnClusterState},
	{"strict-patch", isLostInPatch},
	{"duplicate-key", func(d disagreement) bool { return d.way == api.ApplyWayClient && d.hasRule("duplicate-key") }},
	{"every-error", func(d disagreement) bool {
		return d.aspect == extraPath && d.is("Service") && d.onlyCauses(`^spec\.(clusterIP|ipFamil)`)
	}},
	{"echo", isEcho},
	{"generated-hash", func(d disagreement) bool {
		return d.aspect == falseAlarm && d.made != nil && d.says(`-`+controller.Hash+`": must be no more than 63`)
	}},
	{"statefulset-templates", isUncheckedTemplate},
	{"later-wording", isReworded},
	{"later-device-paths", hasOtherDevicePath},
	{"later-device-gates", usesGatedDeviceField},
	{"later-rules", meetsChangedRule},
}

func needsRealCreate(d disagreement) bool {
	switch d.aspect {
	case falseAlarm:
		return d.says(badPort) && (d.update || d.forReal != nil && !d.forReal.ok())
	case extraPath:
		return d.says(badPort)
	}
	return d.aspect == missingPath && d.says(`^spec\.(healthCheckNodePort|ports\S*nodePort): .*must be between`) && d.reports(badPort)
}

const badPort = `provided port is (not in the valid range|already allocated)`

func dependsOnClusterState(d disagreement) bool {
	const state = `metadata\.uid|ParseUint|has been modified|provided (port|IP) is already allocated|failed to allocate|admin access to devices requires`
	switch {
	case d.isTaken:
		return true
	case d.aspect == miss && d.child != nil && d.says("priority admission controller computed"):
		// The test has made up the class that the pod names, and kubevet was not given it.
		return !slices.ContainsFunc(classes, func(class object) bool {
			return bytes.Contains(d.json(), []byte(`"priorityClassName":"`+class.text("metadata", "name")+`"`))
		}) && bytes.Contains(d.json(), []byte(`"priorityClassName"`))
	case d.aspect == extraPath:
		return d.onlyCauses(state)
	case d.aspect == miss && d.update && d.at("status") != nil && d.says("merge key"):
		return true
	}
	return (d.aspect == miss || d.aspect == missingPath) && d.says(state)
}

func isLostInPatch(d disagreement) bool {
	isPatch := d.update || d.way != api.ApplyWayAny
	// A number that overflows is left as a null in its list.
	if isPatch && d.aspect == falseAlarm && d.says("explicit null") {
		return d.reports(`-bit integer.*\[wrong-type\]$`)
	}
	return isPatch && (d.aspect == falseAlarm || d.aspect == extraPath) && d.says(`(-bit integer|^metadata\.(managedFields|\w+Timestamp)).*\[wrong-type\]$|\.default: .*format int32|\[(unknown|newer)-field\]$`)
}

func isEcho(d disagreement) bool {
	switch {
	case d.aspect != missingPath:
		return false
	case d.says("invalid label selector"):
		return d.reports("^" + regexp.QuoteMeta(d.field()) + `\.`)
	case d.says("does not match template"):
		return d.reports(`^spec\.selector: Required`)
	case d.says("Checked value must be of type"):
		return d.reports("in body must be of type")
	case d.says("Found none valid"):
		return d.reports("Required value")
	}
	return d.says("some validation rules were not checked")
}

// isUncheckedTemplate holds where an older server leaves a StatefulSet's templates to the pod and the claims.
func isUncheckedTemplate(d disagreement) bool {
	const templates = `^spec\.(template\.|volumeClaimTemplates\[|serviceName)`
	if minor() >= 34 || !d.is("StatefulSet") {
		return false
	}
	return d.aspect == extraPath && d.says(templates) || d.aspect == missingPath && d.child != nil && d.reports(templates) ||
		d.aspect == falseAlarm && d.says(`^spec\.volumeClaimTemplates\S*\.dataSource\.`)
}

// rewordings are the paths and warnings that a later release changed. Each matches what only one side has.
var rewordings = []struct {
	// since is the first minor version that has kubevet's wording.
	since         int
	kind, pattern string
}{
	{33, "", `will be invalid in a future|RFC 5952|is ambiguous in this context`},
	{33, "CSINode", `^(spec\.drivers|CSINodeDriver): .*immutable`},
	{33, "Node", `^spec\.podCIDRs\[1\]: Duplicate`},
	{33, "ResourceQuota", `unsupported scope applied to resource`},
	{34, "", `^metadata\.annotations\S*: .*container\.apparmor|^metadata\.annotations\[container\.apparmor|ephemeralContainers\S*\.restartPolicy: `},
	{34, "", `overlapping paths: `},
	{35, "Route", `: a prefix starts with a slash`},
	{37, "", `ownerReferences|no more than \d+ (bytes|characters)|unrecognized format|non-standard IP`},
	{37, "RuntimeClass", `^scheduling\.tolerations`},
	{37, "PriorityLevelConfiguration", `^spec\.limited\S*: (Forbidden|Required)`},
	{37, "Event", `^namespace: `},
	{37, "VolumeAttachment", `^spec\.(attacher|source)|field is immutable`},
	{37, "StatefulSet", `updates to statefulset spec|field is immutable`},
}

func isReworded(d disagreement) bool {
	if d.isVerdict() || d.aspect == otherChild {
		return false
	}
	// A later release leaves a custom resource's rules out when its owner lacks a field.
	if minor() < 37 && d.gvk().Group == "example.com" && d.hasCause("metadata.ownerReferences") {
		return true
	}
	for _, r := range rewordings {
		if minor() < r.since && (r.kind == "" || d.is(r.kind)) && d.says(r.pattern) {
			return true
		}
	}
	return false
}

func (d disagreement) isOlderDeviceObject() bool {
	return minor() < apiserver.NewestMinor && d.gvk().Group == "resource.k8s.io"
}

// hasOtherDevicePath holds where one side names a field, and the other names what is within it.
func hasOtherDevicePath(d disagreement) bool {
	const keyedMap = `\.(attributes|capacity|counters)`
	if !d.isOlderDeviceObject() {
		return false
	}
	if d.aspect == extraPath {
		request := regexp.MustCompile(`^.*?requests\[\d+\]`).FindString(d.field())
		return request != "" && strings.Contains(d.server.status.Message, request+": Invalid value: null: exactly one of") ||
			d.says(`\]: Duplicate value`) && d.hasCause(d.field()+".name") || d.says(keyedMap+": ") && d.hasCause(d.field()+"[")
	}
	stopsThere := regexp.MustCompile(`: (Too many|Duplicate value)|field is immutable|multiple fields are set|` + keyedMap + ": ")
	return d.aspect == missingPath && slices.ContainsFunc(d.result.Errors, func(f api.Finding) bool {
		return finding.Path(d.field()).Within(finding.Path(f.Field)) && stopsThere.MatchString(describe(f))
	})
}

var gatedDeviceField = regexp.MustCompile("tolerations|distinctAttribute")

func usesGatedDeviceField(d disagreement) bool {
	if !d.isOlderDeviceObject() {
		return false
	}
	if d.aspect == falseDrop || d.aspect == missingPath {
		return gatedDeviceField.MatchString(d.field())
	}
	changesGated := slices.ContainsFunc(d.changes, func(c change) bool {
		return gatedDeviceField.MatchString(string(must(json.Marshal(d.at(c.path...)))) + c.path.String())
	})
	return changesGated && (d.aspect == miss || d.says("matchAttribute: Required"))
}

func meetsChangedRule(d disagreement) bool {
	// concerns holds where the pattern is all that the two sides differ in.
	concerns := func(pattern string) bool {
		return d.aspect != miss && d.says(pattern) || d.aspect == miss && d.onlyCauses(pattern)
	}
	switch {
	case minor() == apiserver.NewestMinor:
		return false
	case d.aspect == otherChild:
		return minor() < 34 && d.says(`^Pod metadata\.annotations\S* is .*(container\.apparmor|"unconfined"|"runtime/default"|"localhost/)`)
	case d.is("CustomResourceDefinition") && d.says(`\.default: .*than or equal to -?9\.223372036854776e\+18`):
		return true
	case d.is("Binding"):
		return concerns(`^target\.name: Invalid`)
	case d.is("ReplicationController"), d.is("DeviceClass"):
		return concerns(`^metadata\.generateName`)
	case d.is("Pod") && d.update && minor() < 34:
		return d.aspect == missingPath && d.says("^spec: Forbidden") && d.reports("restartPolicy: ")
	case d.way == api.ApplyWayServer && d.says(`^status\S*: server-side apply refuses it`):
		return true
	case d.is("Job") && d.update:
		return concerns(`labels\[\S*(controller-uid|job-name)\]: |not auto-generated`)
	}
	return d.says(`must be of type integer with format int32.*\[(crd-schema|apiserver)\]$`)
}

func (d disagreement) is(kind string) bool { return d.text("kind") == kind }

func (d disagreement) says(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(d.detail)
}

// field is the path of the error that only one side has.
func (d disagreement) field() string {
	field, _, _ := strings.Cut(d.detail, ": ")
	return field
}

// hasCause reports whether the path of one of the server's errors starts like this.
func (d disagreement) hasCause(prefix string) bool {
	details := d.server.status.Details
	return details != nil && slices.ContainsFunc(details.Causes, func(cause metav1.StatusCause) bool { return strings.HasPrefix(cause.Field, prefix) })
}

// reports tells whether one of kubevet's errors matches.
func (d disagreement) reports(pattern string) bool {
	return slices.ContainsFunc(d.result.Errors, func(f api.Finding) bool { return regexp.MustCompile(pattern).MatchString(describe(f)) })
}

// onlyCauses reports whether the server refused the object, or its child, for no other reason than these.
func (d disagreement) onlyCauses(pattern string) bool {
	details := d.server.status.Details
	if d.child != nil {
		details = d.child.status.Details
	}
	return details != nil && len(details.Causes) > 0 && !slices.ContainsFunc(details.Causes, func(cause metav1.StatusCause) bool {
		return !regexp.MustCompile(pattern).MatchString(cause.Field + ": " + cause.Message)
	})
}

func excuseFor(d disagreement) string {
	for _, e := range excuses {
		if e.covers(d) {
			return e.id
		}
	}
	return ""
}

var listedExcuse = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|.*\\| \\d+ / \\d+ \\| \\d+ / \\d+ \\|$")

func TestTheDocsListEveryExcuse(t *testing.T) {
	var listed, coded []string
	for _, row := range listedExcuse.FindAllStringSubmatch(string(must(os.ReadFile("../../docs/differences.md"))), -1) {
		listed = append(listed, row[1])
	}
	for _, e := range excuses {
		coded = append(coded, e.id)
	}
	if !slices.Equal(listed, coded) {
		t.Errorf("docs/differences.md lists %v with their counts, and the tests excuse %v", listed, coded)
	}
}
