package judge

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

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

// explainKeptFields gives a hint to the errors on fields that the manifest does not have.
func (d *deployment) explainKeptFields(found []finding.Finding) {
	written := sync.OnceValue(func() *manifest.Node { return manifest.ParseValue(d.Content.JSON, manifest.NoLimits).Root })
	for i, f := range found {
		isForbidden := f.Type == field.ErrorTypeForbidden && f.Hint == "" && f.Cause == ""
		if isForbidden && !written().Has(f.Field) {
			found[i] = withApplyHint(f)
		}
	}
}

// withApplyHint explains an error that only server-side apply meets.
func withApplyHint(f finding.Finding) finding.Finding {
	if isNull(f) {
		return f.WithHint("Leave the field out. Server-side apply keeps a null, and makes one of a map that loses all its entries.")
	}
	return f.WithHint("Server-side apply keeps what the server has filled in. Set the field in one change and remove it in the next, or apply this change on the client.")
}

func isNull(f finding.Finding) bool { return f.Cause == finding.SchemaType && f.Details[1] == "null" }
