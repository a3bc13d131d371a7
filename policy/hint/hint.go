// Package hint adds advice to the findings that people meet most. The message stays Kubernetes' own.
package hint

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// fixed are the hints that depend on the cause alone.
var fixed = map[finding.Cause]string{
	finding.EmptySelector:    "Put the labels of the pod template under matchLabels.",
	finding.BadFileMode:      "Write the mode in octal with a leading zero, such as 0644. In JSON, write 420.",
	finding.JobRestartPolicy: "Set restartPolicy to Never or OnFailure. A Job cannot use the default, Always.",
	finding.BadSchedule:      "A schedule has five fields: minute, hour, day of month, month, day of week.",
	finding.UnknownTimeZone:  "Use a name from the IANA database, such as Europe/Berlin.",
	finding.LimitRequired:    "Set a limit equal to the request.",
	finding.NodePortType:     "Set type: NodePort or LoadBalancer, or remove nodePort.",
	finding.OuterWhitespace:  "Remove the spaces or the line break around the value.",
	finding.NotPEM:           "Put the content of a PEM file here, with a key that matches the certificate.",
	finding.QoSChange:        "Keep the pod's class, or replace the pod.",
	finding.PodUpdate:        "Replace the pod. To change only cpu and memory in place, use the resize subresource.",
}

// worked are the hints that look at what was written. They may also narrow the finding's place, or give it a fix.
var worked = map[finding.Cause]func(*manifest.Object, *finding.Finding) string{
	finding.UnsupportedValue:  allowedValue,
	finding.TooLongForLabel:   longStatefulSetName,
	finding.RequestAboveLimit: requestAboveLimit,
	finding.SelectorMismatch:  selectorMismatch,
	finding.FractionalBytes:   millibytes,
	finding.SchemaType:        schemaType,
	finding.NotQuantity:       notQuantity,
	finding.NotDNSName:        dnsName,
	finding.Immutable:         immutable,
}

// Add gives a finding that has no hint the one that fits it, if any does.
func Add(o *manifest.Object, f *finding.Finding) {
	switch {
	case f.Hint != "" || f.Span != nil || o.Root == nil:
	case worked[f.Cause] != nil:
		f.Hint = worked[f.Cause](o, f)
	case f.Cause == finding.GateIsOff:
		f.Option = finding.Option{Name: finding.FeatureGates}
	case f.Type == field.ErrorTypeNotFound:
		f.Hint = missingVolume(o, f)
	case f.Type == field.ErrorTypeRequired && f.Field == "spec.selector":
		f.Hint = addSelector
	default:
		f.Hint = fixed[f.Cause]
	}
}

const (
	quoteIt     = "Quote it. YAML reads the bare value as a boolean or a number."
	addSelector = "Add spec.selector.matchLabels, with the labels of the pod template."
)

func allowedValue(o *manifest.Object, f *finding.Finding) string {
	spot := o.Top().Find(f.Path())
	// Some rules name a whole strategy, of which only the type can be wrong.
	if inner := spot.Child("type"); inner.Exact && inner.Node.IsScalar() {
		spot, f.At, f.Value = inner, f.Path().Child("type"), inner.Node.Value
	}
	// A bare Off is a boolean by now, but its text is still what the author meant.
	if spot.Node.Is(manifest.Literal) && slices.Contains(f.Details, spot.Written()) {
		f.Fix.Quote = true
		return quoteIt
	}
	closest := suggest.Closest(f.Value, f.Details)
	if closest != "" && strings.EqualFold(closest, f.Value) && spot.Node.Text("") == f.Value {
		f.Fix.Value = closest
	}
	return suggest.DidYouMean(f.Value, f.Details)
}

func requestAboveLimit(_ *manifest.Object, f *finding.Finding) string {
	request, resource, limit := f.Value, f.Details[0], f.Details[1]
	*f = f.WithOtherField(f.Path().Parent().Child("limits").Key(resource))
	f.At, f.Value = f.Path().Key(resource), ""
	return fmt.Sprintf("Lower the %s request to %s, or raise the limit to %s.", resource, limit, request)
}

func selectorMismatch(o *manifest.Object, f *finding.Finding) string {
	selector, labels := finding.Path("spec.selector.matchLabels"), finding.Path("spec.template.metadata.labels")
	if o.Kind == "ReplicationController" {
		selector = selector.Parent()
	}
	// For a DaemonSet, this is all that Kubernetes says of a missing selector.
	if o.Kind == "DaemonSet" && !o.Root.At("spec.selector").Is(manifest.Map) {
		f.At, f.Value, f.Explanation = "spec.selector", "", "there is no spec.selector to match them"
		return addSelector
	}
	for key, wanted := range o.Root.At(selector).All() {
		got := o.Root.At(labels).Child(key)
		if got != nil && got.Value == wanted.Value {
			continue
		}
		*f = f.WithOtherField(selector.Key(key))
		if got == nil {
			return fmt.Sprintf("The selector asks for %s: %s. Add that label to the template.", key, wanted.Value)
		}
		f.At = labels.Key(key)
		return fmt.Sprintf("The selector asks for %s: %s, and the template has %s: %s. Make them the same.", key, wanted.Value, key, got.Value)
	}
	return "Give the template labels that the selector matches."
}

func longStatefulSetName(o *manifest.Object, f *finding.Finding) string {
	if o.Kind != "StatefulSet" || f.Rule != finding.PodTemplate || !strings.HasPrefix(f.Value, o.Name+"-") {
		return ""
	}
	f.At, f.Value = "metadata.name", ""
	return "Use a name of at most 52 characters. The controller adds a hash to it for a label."
}

func millibytes(o *manifest.Object, f *finding.Finding) string {
	// A request that is not written was copied from the limit.
	if path := f.Path(); !o.Root.Has(path) && path.Parent().Last() == "requests" {
		f.At = path.Parent().Parent().Child("limits").Key(path.Last())
	}
	if amount, ok := strings.CutSuffix(o.Root.Text(f.Path()), "m"); ok {
		return fmt.Sprintf("The suffix m means thousandths of a byte. Did you mean %sMi?", amount)
	}
	return "Use a whole number of bytes, such as 300Mi."
}

var literal = lazy.Regexp(`^(true|false|-?\d+(\.\d+)?)$`)

func schemaType(o *manifest.Object, f *finding.Finding) string {
	wanted, got := strings.Split(f.Details[0], ","), f.Details[1]
	isLiteral := got == "boolean" || got == "integer" || got == "number"
	switch {
	case f.Fix.Quote:
		return quoteIt
	case got == "number" && slices.Contains(wanted, "string") && slices.Contains(wanted, "integer"):
		return `A fraction must be a string here. Quote it, or for cpu write thousandths, as in 500m.`
	case isLiteral && slices.Equal(wanted, []string{"string"}):
		return "This field takes a string. See what it is for before you quote the value: a port's name, for one, is not its number."
	case slices.Contains(wanted, "array"):
		return decode.ListHint(o.Root.Text(f.Path()))
	case slices.Contains(wanted, "object") && got == "array":
		return `Remove the "- " before the keys.`
	case slices.Contains(wanted, "object") && got == "string":
		return decode.MapHint(o.Root.Text(f.Path()))
	case got == "string" && literal().MatchString(o.Root.Text(f.Path())):
		return "Remove the quotes."
	}
	return ""
}

func notQuantity(_ *manifest.Object, f *finding.Finding) string {
	f.Explanation = fmt.Sprintf("Invalid value: %q: must be a quantity, such as 500m or 128Mi", f.Value)
	return decode.QuantityHint(f.Value)
}

func missingVolume(o *manifest.Object, f *finding.Finding) string {
	mounts := f.Path().Parent().Parent()
	if list := mounts.Last(); f.Path().Last() != "name" || list != "volumeMounts" && list != "volumeDevices" {
		return ""
	}
	volumes := mounts.Parent().Parent().Parent().Child("volumes")
	var names []string
	for _, volume := range o.Root.At(volumes).All() {
		names = append(names, volume.Text("name"))
	}
	if slices.Contains(names, f.Value) {
		return "The volume has an error of its own. Mend that first."
	}
	return strings.TrimSpace(fmt.Sprintf("%s A mount names an entry of %s.", suggest.DidYouMean(f.Value, names), volumes))
}

var nameBreaks = lazy.Regexp(`[^a-z0-9]+`)

func dnsName(_ *manifest.Object, f *finding.Finding) string {
	name := strings.Trim(nameBreaks().ReplaceAllString(strings.ToLower(f.Value), "-"), "-")
	if name == "" || name == f.Value || strings.ContainsAny(f.Value, ":/${") || strings.Contains(string(f.Field), "host") {
		return ""
	}
	return fmt.Sprintf("A name such as %q would pass.", name)
}

func immutable(o *manifest.Object, _ *finding.Finding) string {
	if o.Kind == "StatefulSet" {
		return "Undo the change, or delete the StatefulSet with kubectl delete --cascade=orphan and create it again."
	}
	return "Undo the change, or delete the object and create it again."
}
