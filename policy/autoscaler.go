package policy

import (
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// judgeVPA adds the webhook's findings and the warnings to what the schema has found.
func (r *run) judgeVPA(e *entry, o *manifest.Object, request cluster.Request, known []finding.Finding) []finding.Finding {
	autoscaler, sent, found := vpa.Decode(apiserver.Input(o))
	if len(found) > 0 {
		return found
	}
	if e.object.LearnVPA(autoscaler); r.Job == ValidateVPAs {
		e.VPA = vpa.Ranges(autoscaler)
	}
	var old []byte
	if request.Old != nil && request.Object != nil {
		_, old, _ = vpa.Decode(request.Old.Input())
		_, sent, _ = vpa.Decode(request.Object.Input())
	}
	// The webhook is not registered for the status.
	if r.Subresource == "" {
		found = vpa.Webhook(r.ctx, sent, old, known)
	}
	return append(found, vpa.NoEffect(autoscaler)...)
}
