// Package hint adds advice to the findings that people meet most. The message stays Kubernetes' own.
package hint

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// advice applies to findings whose message holds the words. It may also narrow their place.
type advice struct {
	words string
	give  func(o *manifest.Object, f *finding.Finding) string
}

var catalog = []advice{
	{"Unsupported value", allowedValue},
	{"its Pods would be refused", longStatefulSetName},
	{"must be less than or equal to ", requestAboveLimit},
	{"`selector` does not match template `labels`", selectorMismatch},
	{"fractional byte value", millibytes},
	{"must be of type ", schemaType},
	{`" must `, quotedPath},
	{"Not found", missingVolume},
	{"a lowercase RFC 1123", dnsName},
	{"a DNS-1035 label", dnsName},
	{"must be a number between 0 and 0777", fixed("Write the mode in octal with a leading zero, such as 0644. In JSON, write 420.")},
	{`valid values: "OnFailure", "Never"`, fixed("Set restartPolicy to Never or OnFailure. A Job cannot use the default, Always.")},
	{"expected exactly 5 fields", fixed("A schedule has five fields: minute, hour, day of month, month, day of week.")},
	{"unknown time zone", fixed("Use a name from the IANA database, such as Europe/Berlin.")},
	{"Limit must be set for non overcommitable", fixed("Set a limit equal to the request.")},
	{"may not be used when `type` is 'ClusterIP'", fixed("Set type: NodePort or LoadBalancer, or remove nodePort.")},
	{"leading or trailing whitespace", fixed("Remove the spaces or the line break around the value.")},
	{"Pod QOS Class may not change", fixed("Keep the pod's class, or replace the pod.")},
	{"pod updates may not change fields", fixed("Replace the pod. To change only cpu and memory in place, use the resize subresource.")},
	{"updates to statefulset spec", fixed("Undo the change, or delete the StatefulSet with --cascade=orphan and create it again.")},
	{"violates PodSecurity", fixed("Change the fields that the message names, or run the pod in a namespace with a lower level.")},
	{"immutable", fixed("Undo the change, or delete the object and create it again.")},
	{"feature flag", fixed("If your autoscaler has the gate on, pass it with --feature-gates.")},
	{"feature gate", fixed("If your cluster has the gate on, pass it with --feature-gates.")},
}

// Add gives a finding that has no hint the one that fits it, if any does.
func Add(o *manifest.Object, f *finding.Finding) {
	for _, advice := range catalog {
		if f.Hint == "" && f.Span == nil && strings.Contains(f.Message, advice.words) {
			f.Hint = advice.give(o, f)
		}
	}
}

func fixed(hint string) func(*manifest.Object, *finding.Finding) string {
	return func(*manifest.Object, *finding.Finding) string { return hint }
}

func allowedValue(o *manifest.Object, f *finding.Finding) string {
	// A bare Off is a boolean by now, but its text is still what the author meant.
	if written := o.Written(f.Path()); slices.Contains(f.Allowed, written) && o.Literal(o.Segments(f.Path())...) != "" {
		f.Fix.Quote = true
		return "Quote it. YAML reads the bare value as a boolean or a number."
	}
	value := fmt.Sprint(f.Value)
	closest := finding.Closest(value, f.Allowed)
	if closest != "" && strings.EqualFold(closest, value) && o.Text(o.Segments(f.Path())...) == value {
		f.Fix.Value = closest
	}
	return finding.DidYouMean(value, f.Allowed)
}

var aboveLimit = finding.LazyRegexp(`^Invalid value: "([^"]+)": must be less than or equal to (\S+) limit of (\S+)$`)

func requestAboveLimit(_ *manifest.Object, f *finding.Finding) string {
	parts := aboveLimit().FindStringSubmatch(f.Message)
	if parts == nil {
		return ""
	}
	request, resource, limit := parts[1], parts[2], parts[3]
	f.At, f.Value = f.Path()+"["+resource+"]", nil
	return fmt.Sprintf("Lower the %s request to %s, or raise the limit to %s.", resource, limit, request)
}

func selectorMismatch(o *manifest.Object, f *finding.Finding) string {
	selector := []string{"spec", "selector", "matchLabels"}
	if o.Kind == "ReplicationController" {
		selector = selector[:2]
	}
	for _, key := range o.Names(selector...) {
		want := o.Text(append(slices.Clip(selector), key)...)
		label := []string{"spec", "template", "metadata", "labels", key}
		if !o.Has(label...) {
			return fmt.Sprintf("The selector asks for %s: %s. Add that label to the template.", key, want)
		} else if got := o.Text(label...); got != want {
			f.At = "spec.template.metadata.labels[" + key + "]"
			return fmt.Sprintf("The selector asks for %s: %s, and the template has %s: %s. Make them the same.", key, want, key, got)
		}
	}
	return "Give the template labels that the selector matches."
}

func longStatefulSetName(o *manifest.Object, f *finding.Finding) string {
	if value, _ := f.Value.(string); o.Kind != "StatefulSet" || !strings.HasPrefix(value, o.Name+"-") || !strings.Contains(f.Message, "no more than 63") {
		return ""
	}
	f.At, f.Value = "metadata.name", nil
	return "Use a name of at most 52 characters. The controller adds a hash to it for a label."
}

func millibytes(o *manifest.Object, f *finding.Finding) string {
	// A request that is not written was copied from the limit.
	if written := o.Segments(f.Path()); o.IsMap(written...) {
		f.At = strings.Replace(f.Path(), ".requests[", ".limits[", 1)
	}
	if amount, ok := strings.CutSuffix(o.Text(o.Segments(f.Path())...), "m"); ok {
		return fmt.Sprintf("The suffix m means thousandths of a byte. Did you mean %sMi?", amount)
	}
	return "Use a whole number of bytes, such as 300Mi."
}

var wantedType = finding.LazyRegexp(`must be of type ([\w,]+): "(\w+)"`)

func schemaType(o *manifest.Object, f *finding.Finding) string {
	parts := wantedType().FindStringSubmatch(f.Message)
	switch {
	case parts == nil:
	case strings.Contains(parts[1], "string") && slices.Contains([]string{"boolean", "integer", "number"}, parts[2]):
		f.Fix.Quote = true
		return "Quote it. YAML reads the bare value as a boolean or a number."
	case parts[1] == "array":
		return `Start each item with "- ".`
	case parts[1] == "object" && parts[2] == "array":
		return `Remove the "- " before the keys.`
	case parts[2] == "string" && literal().MatchString(o.Text(o.Segments(f.Path())...)):
		return "Remove the quotes."
	}
	return ""
}

var combinedSchema = finding.LazyRegexp(`^Invalid value: "": "([^"]+)" must (not )?validate `)

// quotedPath places the errors of anyOf, oneOf, allOf and not, which have their path in the message alone.
func quotedPath(_ *manifest.Object, f *finding.Finding) string {
	if parts := combinedSchema().FindStringSubmatch(f.Message); parts != nil && f.Path() == "" {
		f.At = parts[1]
	}
	return ""
}

var (
	literal   = finding.LazyRegexp(`^(true|false|-?\d+(\.\d+)?)$`)
	mountPath = finding.LazyRegexp(`^(.*spec)\.\w+\[\d+\]\.volume(Mounts|Devices)\[\d+\]\.name$`)
)

func missingVolume(o *manifest.Object, f *finding.Finding) string {
	parts := mountPath().FindStringSubmatch(f.Path())
	if parts == nil || f.Type != field.ErrorTypeNotFound {
		return ""
	}
	volumes := append(strings.Split(parts[1], "."), "volumes")
	var names []string
	for _, index := range o.Names(volumes...) {
		names = append(names, o.Text(append(slices.Clip(volumes), index, "name")...))
	}
	if slices.Contains(names, fmt.Sprint(f.Value)) {
		return "The volume has an error of its own. Mend that first."
	}
	return strings.TrimSpace(finding.DidYouMean(fmt.Sprint(f.Value), names) + " A mount names an entry of " + parts[1] + ".volumes.")
}

var nameBreaks = finding.LazyRegexp(`[^a-z0-9]+`)

func dnsName(_ *manifest.Object, f *finding.Finding) string {
	name, ok := f.Value.(string)
	mended := strings.Trim(nameBreaks().ReplaceAllString(strings.ToLower(name), "-"), "-")
	if !ok || mended == "" || mended == name || strings.ContainsAny(name, ":/${") || strings.Contains(f.Field, "host") {
		return ""
	}
	return fmt.Sprintf("A name such as %q would pass.", mended)
}
