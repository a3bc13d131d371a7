package policy

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/bundle"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// assumed is the type that each job gives an object that names none.
var assumed = map[Job][2]string{
	ValidatePods: {"v1", "Pod"}, ExplainQoS: {"v1", "Pod"}, ValidateVPAs: {vpa.APIVersion, vpa.Kind}, ValidateLogOptions: {"v1", "PodLogOptions"},
}

func (r *run) judgeObject(d document, o *manifest.Object) entry {
	if own, ok := assumed[r.Job]; ok && (r.Job == ValidateLogOptions || o.Has("spec")) {
		o.Assume(own[0], own[1])
	}
	e := entry{Result: api.Result{
		Source: d.file.Name, Template: d.Template, Line: o.Line(), Status: api.StatusValid,
		APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name,
	}}
	var found []finding.Finding
	switch reason := o.SkipReason(); {
	case o.Unreadable:
		found = o.Faults()
	case reason != "":
		e.skip(reason)
	case r.ignoresKind(o):
		e.skip("its kind is ignored")
		e.Ignored = true
	case o.Kind == "" || o.APIVersion == "":
		found = append(o.Faults(), o.MissingType()...)
	default:
		found = survive(o, func() []finding.Finding { return r.judgeTyped(&e, o) })
	}
	// Its name, namespace and labels may yet change, so it proves nothing about other objects.
	if d.file.Origin >= manifest.Kustomized {
		e.object = nil
	}
	if reason := unfinished(d.file.Origin, o, found); reason != "" {
		e.skip(reason)
		e.object = nil
		return e
	}
	r.record(&e, o, found)
	return e
}

// survive turns a panic in Kubernetes' code into a finding on that one object.
func survive(o *manifest.Object, work func() []finding.Finding) (found []finding.Finding) {
	defer func() {
		if problem := recover(); problem != nil {
			if _, safe := problem.(runtime.Error); !safe && o.IsSecret() {
				problem = "the cause is withheld for a Secret"
			}
			found = []finding.Finding{finding.Internal.New("", "the check failed on this object: %v", problem)}
		}
	}()
	return work()
}

func (r *run) judgeTyped(e *entry, o *manifest.Object) []finding.Finding {
	isLogOptions := o.APIVersion == "v1" && o.Kind == "PodLogOptions"
	if isLogOptions && (r.Job == Validate || r.Job == ValidateLogOptions) {
		return append(o.Faults(), apiserver.CheckLogOptions(apiserver.Input(o))...)
	} else if r.Job == ValidateLogOptions {
		return []finding.Finding{finding.TypeMeta.New("kind", "expected v1 PodLogOptions, not %s %s", o.APIVersion, o.Kind)}
	}
	if reason := r.otherKind(o); reason != "" {
		e.skip(reason)
		if kind := apiserver.Lookup(o.APIVersion, o.Kind); kind != nil && r.Job == ValidateVPAs {
			r.learn(e, o, kind.Decode(apiserver.Input(o)))
			e.isContext = true
		}
		return nil
	}
	found := r.judgeIn(r.whole, e, o)
	// What a request brings may add to the checker's own context, and never loosen it.
	if r.whole != r.cluster && !r.cluster.Empty() {
		stricter := r.judgeIn(r.cluster, &entry{}, o)
		found = append(found, slices.DeleteFunc(stricter, func(f finding.Finding) bool { return f.Warning })...)
	}
	return found
}

// otherKind says why the job has no use for the object, or is "". A misspelt kind is still an error.
func (r *run) otherKind(o *manifest.Object) string {
	wanted := "a Pod or a workload"
	switch _, hasPod := apiserver.TemplatePath(o.APIVersion, o.Kind); {
	case r.Job == Validate, r.Job == ValidateVPAs && vpa.Is(o.APIVersion, o.Kind), r.Job != ValidateVPAs && hasPod:
		return ""
	case r.Job == ValidateVPAs:
		wanted = "a " + vpa.Kind
	}
	if apiserver.Lookup(o.APIVersion, o.Kind) == nil {
		_, found, _ := r.whole.Kind(o)
		if len(found) > 0 && (found[0].Rule == finding.UnknownKind || apiserver.IsWorkloadName(o.Kind)) {
			return ""
		}
	}
	return fmt.Sprintf("%s is not %s", o.Kind, wanted)
}

func (r *run) learn(e *entry, o *manifest.Object, draft *apiserver.Draft) {
	e.object = &bundle.Object{ID: cluster.IDOf(o, draft.Kind, r.Namespace), Place: o.Place()}
	if draft.Sound() {
		e.object.Learn(o, draft.Kind, draft.Object)
	}
}

// judgeIn takes an object through the API server of one cluster.
func (r *run) judgeIn(c *cluster.Cluster, e *entry, o *manifest.Object) []finding.Finding {
	kind, found, reason := c.Kind(o)
	if found = append(o.Faults(), found...); reason != "" {
		e.skip(reason)
	}
	if kind == nil {
		return found
	}
	draft, id := kind.Decode(apiserver.Input(o)), cluster.IDOf(o, kind, r.Namespace)
	found = append(found, draft.Findings...)
	if refusal := cluster.Refuse(draft.Object); draft.Object == nil || refusal != nil {
		return append(found, refusal...)
	}
	setting := c.Setting(id.Namespace)
	if r.Job == ExplainQoS {
		return r.explain(e, o, draft, setting, found)
	}
	r.learn(e, o, draft)
	request := cluster.Request{Namespace: id.Namespace, Subresource: r.Subresource, Count: 1, PodSecurity: r.PodSecurity}
	var verdict []finding.Finding
	if live := r.live(kind, id, setting); r.Subresource != "" && (live == nil || kind.Subresources[r.Subresource] == nil) {
		e.skip(fmt.Sprintf("it has no previous version, or no %s subresource that can be checked", r.Subresource))
		return found
	} else if live != nil {
		request.Old = live.Stored
		request.Object, verdict = draft.Update(r.ctx, setting, live, r.Subresource)
	} else {
		request.Object, verdict = draft.Create(r.ctx, setting)
	}
	found = append(found, slices.DeleteFunc(slices.Clone(verdict), isAside)...)
	if vpa.Is(o.APIVersion, o.Kind) {
		found = append(found, r.judgeVPA(e, o, request, found)...)
	}
	if finding.HasErrors(verdict) || !draft.Sound() || request.Object == nil {
		return append(found, applySize(o)...)
	}
	return slices.Concat(found, applySize(o), r.admit(c, request, setting))
}

// isAside picks out the server's note that CEL rules wait for other errors. It is no fault of its own.
func isAside(f finding.Finding) bool {
	return f.Field == "" && strings.Contains(f.Message, "some validation rules were not checked")
}

// live returns the object that the draft would update, or nil.
func (r *run) live(kind *apiserver.Kind, id cluster.ID, setting apiserver.Setting) *apiserver.Live {
	old, ok := r.previous[id]
	if !ok {
		return nil
	}
	if kind.Custom != nil {
		return kind.Decode(old.input).InVersion().Live(r.ctx, setting)
	}
	// A previous object in a version that is no longer served cannot be read.
	if kind = apiserver.Lookup(old.apiVersion, id.Kind); kind == nil {
		return nil
	}
	return kind.Decode(old.input).Live(r.ctx, setting)
}

// admit runs admission on a valid object, and then creates what its controller would.
func (r *run) admit(c *cluster.Cluster, request cluster.Request, setting apiserver.Setting) []finding.Finding {
	found := c.Admit(r.ctx, request)
	for _, child := range request.Object.Children() {
		if c.Empty() && r.PodSecurity == "" && child.IsPlain() {
			continue
		}
		stored, verdict := child.Create(r.ctx, setting)
		verdict = slices.DeleteFunc(verdict, func(f finding.Finding) bool { return f.Warning })
		for i := range verdict {
			f := &verdict[i]
			f.Rule, f.Message = finding.PodTemplate, fmt.Sprintf("its %ss would be refused%s: %s", child.Kind.Kind, c.DefaultsFrom(request.Namespace, f.Field), f.Message)
		}
		if len(verdict) == 0 {
			verdict = c.Admit(r.ctx, cluster.Request{Object: stored, Namespace: request.Namespace, Count: child.Count, PodSecurity: r.PodSecurity})
		}
		found = append(found, child.Rebase(verdict)...)
	}
	return found
}

// applySize warns when the copy that kubectl apply keeps in an annotation would be refused.
func applySize(o *manifest.Object) []finding.Finding {
	const annotationsLimit = 256 << 10
	if size := len(o.JSON); size > annotationsLimit {
		f := finding.ApplySize.New("metadata.name", "the object has %d bytes, and client-side kubectl apply keeps a copy in an annotation of at most %d", size, annotationsLimit)
		return []finding.Finding{f.WithHint("%s", finding.ApplySize.Help)}
	}
	return nil
}
