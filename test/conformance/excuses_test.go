package conformance

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevet/kubevet/api"
)

// excuse is a difference that docs/differences.md lists under the same ID.
type excuse struct {
	id     string
	covers func(d disagreement) bool
}

var excuses = []excuse{
	{"real-create", func(d disagreement) bool {
		return (d.aspect == falseAlarm && (d.update || d.forReal != nil && !d.forReal.ok()) || d.aspect == extraPath) &&
			d.says(`provided port is (not in the valid range|already allocated)`) ||
			d.aspect == missingPath && d.says(`^spec\.(healthCheckNodePort|ports\S*nodePort): .*must be between`) &&
				d.reports("provided port")
	}},
	{"cluster-state", func(d disagreement) bool {
		state := `metadata\.uid|ParseUint|has been modified|provided (port|IP) is already allocated|failed to allocate|admin access to devices requires`
		return d.isTaken || (d.aspect == miss || d.aspect == missingPath) && d.says(state) || d.aspect == extraPath && d.onlyCauses(state) ||
			d.aspect == miss && d.update && d.at("status") != nil && d.says("merge key") ||
			d.aspect == extraPath && d.update && d.text("kind") == "PersistentVolumeClaim" && d.says(`^metadata\.finalizers\[`)
	}},
	{"strict-patch", func(d disagreement) bool {
		return (d.update || d.way == api.ApplyWayServer) && (d.aspect == falseAlarm || d.aspect == extraPath) && d.says(`-bit integer.*\[wrong-type\]$|\.default: .*format int32|\[(unknown|newer)-field\]$`)
	}},
	{"every-error", func(d disagreement) bool {
		return d.aspect == extraPath && d.text("kind") == "Service" && d.onlyCauses(`^spec\.(clusterIP|ipFamil)`)
	}},
	{"echo", func(d disagreement) bool {
		field, _, _ := strings.Cut(d.detail, ": ")
		return d.aspect == missingPath && (d.says("some validation rules were not checked") ||
			d.says("invalid label selector") && d.reports("^"+regexp.QuoteMeta(field)+`\.`) ||
			d.says("does not match template") && d.reports(`^spec\.selector: Required`))
	}},
	{"later-wording", func(d disagreement) bool {
		switch {
		case *version == newest:
			return false
		case d.aspect == missingPath, d.aspect == extraPath:
			return d.says(`ownerReferences|^scheduling\.tolerations|^namespace: `) ||
				d.gvk().Group == "example.com" && strings.Contains(d.server.status.Message, "ownerReferences") ||
				d.update && (d.text("kind") == "VolumeAttachment" || d.text("kind") == "StatefulSet" && d.says("updates to statefulset spec|field is immutable"))
		}
		return (d.aspect == missingWarning || d.aspect == extraWarning) && d.says(`no more than \d+ (bytes|characters)|unrecognized format|non-standard IP|^spec\S*: Invalid value: `)
	}},
	{"later-device-gates", func(d disagreement) bool {
		changesGated := slices.ContainsFunc(d.changes, func(c change) bool {
			return gatedDeviceField.MatchString(string(must(json.Marshal(d.at(c.path...)))) + c.path.String())
		})
		return *version != newest && d.gvk().Group == "resource.k8s.io" &&
			(d.aspect == falseDrop && gatedDeviceField.MatchString(d.detail) || changesGated && (d.aspect == miss || d.aspect == falseAlarm && d.says("matchAttribute: Required")))
	}},
	{"later-rules", func(d disagreement) bool {
		return *version != newest && (d.text("kind") == "Binding" && d.says(`^target\.name: Invalid`) ||
			d.text("kind") == "ReplicationController" && d.onlyCauses(`^metadata\.generateName`) ||
			d.text("kind") == "Job" && d.update && (d.aspect == missingPath && d.says(generatedSelector) || d.aspect == miss && d.onlyCauses(generatedSelector)) ||
			d.says(`must be of type integer with format int32.*\[crd-schema\]$`))
	}},
}

const (
	newest            = "1.37"
	generatedSelector = `labels\[\S*(controller-uid|job-name)\]: |not auto-generated`
)

var gatedDeviceField = regexp.MustCompile("tolerations|distinctAttribute")

func (d disagreement) changesServiceAccount() bool {
	return d.text("spec", "serviceAccountName")+d.text("spec", "serviceAccount") != ""
}

func (d disagreement) says(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(d.detail)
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
