package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// existing returns the object that the manifest would update, or nil.
func (d *deployment) existing(kind *apiserver.Kind) *apply.Existing {
	if d.Previous == nil {
		return nil
	}
	// A previous object in a version that is no longer served cannot be read.
	if kind.Custom == nil {
		kind = apiserver.Lookup(d.Previous.APIVersion, d.Previous.Kind)
	}
	if kind == nil {
		return nil
	}
	previous := kind.Decode(*d.Previous)
	// A CRD without a conversion webhook changes nothing but the version.
	if kind.Custom != nil && previous.Object != nil {
		previous.Object.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
	}
	before := &deployment{Request: d.Request, ctx: d.ctx, cluster: d.cluster, usage: &admission.Usage{}}
	d.usage.Before = before.usage
	return apply.NewExisting(previous, d.Namespace, func(received *apiserver.Request) []finding.Finding {
		request := before.admissionRequest(received, 1)
		// It was admitted by the rules of its day, so only the registry can say that it never existed.
		d.cluster.Mutate(d.ctx, *request)
		refusals := received.Validate(d.ctx)
		if d.cluster.HasQuotas() && !finding.HasErrors(refusals) {
			before.validate(request)
			before.runControllers(request)
		}
		return refusals
	})
}

// otherWays warns of what the ways that may be meant would refuse, when the way is not known.
func (d *deployment) otherWays(m apply.Manifest) []finding.Finding {
	if d.Subresource != "" {
		return nil
	}
	merged, found := d.Way.Others(m)
	if merged != nil {
		_, refusals := d.send(merged, m.Existing, 1, false)
		for _, f := range slices.DeleteFunc(refusals, func(f finding.Finding) bool { return f.Warning }) {
			if f.Cause != finding.RulesNotEvaluated {
				f.Rule, f.Message = finding.ServerSideApply, "what server-side apply makes of it is refused: "+f.Message
				found = append(found, withApplyHint(f))
			}
		}
	}
	for i := range found {
		found[i].Warning = true
	}
	return found
}

// withApplyHint explains an error that only server-side apply meets.
func withApplyHint(f finding.Finding) finding.Finding {
	if isNull(f) {
		return f.WithHint("Leave the field out. Server-side apply keeps a null, and makes one of a map that loses all its entries.")
	}
	return f.WithHint("Server-side apply keeps what the server has filled in. Set the field in one change and remove it in the next, or apply this change on the client.")
}

func isNull(f finding.Finding) bool { return f.Cause == finding.SchemaType && f.Details[1] == "null" }

// podMutable are the fields of a pod that an update may change, by their last step.
var podMutable = []string{"image", "activeDeadlineSeconds", "tolerations", "terminationGracePeriodSeconds", "schedulingGates"}

// explainChange says what changed below an immutable field, and points at the first such value.
func explainChange(f *finding.Finding, r *apiserver.Request, isSecret bool) {
	read := func(object *apiserver.Object) *manifest.Node {
		return manifest.ParseValue(apiserver.Encode(object.As(r.Object.Kind)), manifest.NoLimits).Root.At(f.Path())
	}
	changes := differences(f.Path(), read(r.Old), read(r.Object))
	if f.Cause == finding.PodUpdate {
		changes = slices.DeleteFunc(changes, func(c change) bool {
			return slices.ContainsFunc(c.path.Steps(), func(step string) bool { return slices.Contains(podMutable, step) })
		})
	}
	if len(changes) == 0 || f.Cause == finding.QoSChange {
		return
	}
	const mostNamed = 3
	var parts []string
	for _, c := range changes[:min(len(changes), mostNamed)] {
		parts = append(parts, c.describe(f.Path(), isSecret))
	}
	if more := len(changes) - mostNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	f.Explanation = "cannot be changed once the object exists: " + strings.Join(parts, "; ")
	f.At, f.Value = changes[0].path, ""
}

// change is one value that differs. old or now is nil where the value is absent.
type change struct {
	path     finding.Path
	old, now *manifest.Node
}

func differences(path finding.Path, old, now *manifest.Node) []change {
	if !old.IsCollection() || !now.Is(old.Kind) {
		if string(old.JSON()) == string(now.JSON()) {
			return nil
		}
		return []change{{path, old, now}}
	}
	var changes []change
	for name, value := range now.All() {
		changes = append(changes, differences(path.Step(name), old.Child(name), value)...)
	}
	for name, value := range old.All() {
		if now.Child(name) == nil {
			changes = append(changes, change{path.Step(name), value, nil})
		}
	}
	return changes
}

func (c change) describe(within finding.Path, isSecret bool) string {
	name := "it"
	if below, _ := c.path.Below(within); below != "" {
		name = string(below)
	}
	show := func(n *manifest.Node) string {
		const longest = 60
		text := []rune(string(n.JSON()))
		if len(text) > longest {
			return string(text[:longest]) + "…"
		}
		return string(text)
	}
	switch {
	case isSecret && c.path != "type":
		return name + " differs"
	case c.old == nil:
		return fmt.Sprintf("%s was not set, and is now %s", name, show(c.now))
	case c.now == nil:
		return fmt.Sprintf("%s was %s, and is now not set", name, show(c.old))
	}
	return fmt.Sprintf("%s was %s, and is now %s", name, show(c.old), show(c.now))
}
