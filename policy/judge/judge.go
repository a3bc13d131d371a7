// Package judge takes one manifest down the path that a deployment would: decode, apply, admit, controllers.
// It does so in this process where that is safe, and else in a worker.
package judge

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
	"github.com/kubevet/kubevet/policy/qos"
)

// Request is one manifest, with all that its verdict depends on.
type Request struct {
	Content *manifest.Content
	// Previous is nil for a create.
	Previous *manifest.Content
	// Definition is the CRD of the manifest's kind, if one is at hand.
	Definition worker.Shared[kinds.Definition]
	// Context is what the cluster holds that bears on the manifest.
	Context worker.Shared[Context]
	Options
}

// Options are the rest of a request.
type Options struct {
	// Namespace is the one that the manifest goes to. It is "" for a cluster-scoped kind.
	Namespace string
	Way       apply.Way
	// MayRepeat is what apply.MayRepeat says of the manifest.
	MayRepeat   bool
	Subresource string
	PodSecurity string
	// ExplainQoS asks for the class of the manifest's pod.
	ExplainQoS bool
	NodeMemory int64
	// ListStored asks for the objects that the cluster would hold.
	ListStored bool
}

// Verdict is what a cluster would say. Its findings have fields, and no places yet.
type Verdict struct {
	Findings []finding.Finding
	Skip     finding.Skip
	// IsUpdate is set when the manifest was judged against its previous version.
	IsUpdate bool
	QoS      *qos.Explanation
	// Stored has the manifest's object as JSON, and then those that controllers make of it, as far as the registry accepts them.
	Stored [][]byte
}

// deployment is the path of one manifest.
type deployment struct {
	*Request
	ctx     context.Context
	cluster *admission.Cluster
	usage   *admission.Usage
	// pod is the manifest's own, or the one that its controllers make, once that has been admitted.
	pod    *corev1.Pod
	stored [][]byte
}

// verdict shows the whole path. decoded, if it is not nil, is the manifest's draft.
func (r *Request) verdict(ctx context.Context, kind kinds.Found, decoded *apiserver.Draft) (v Verdict) {
	defer survive(r.Content, &v)
	if kind.Kind == nil {
		return Verdict{Findings: kind.Findings, Skip: kind.Skip}
	}
	d := &deployment{Request: r, ctx: ctx, cluster: r.Context.Get().cluster(), usage: &admission.Usage{}}

	// Decode.
	draft := decoded
	if draft == nil {
		draft = kind.Kind.Decode(*r.Content)
	}
	v.Findings = slices.Clone(draft.Findings)
	if draft.Object == nil {
		return v
	}
	m := apply.Manifest{Draft: draft, Namespace: r.Namespace, Existing: d.existing(kind.Kind), MayRepeat: r.MayRepeat}
	v.IsUpdate = m.Existing != nil
	if r.Subresource != "" && (m.Existing == nil || kind.Kind.Subresources[r.Subresource] == nil) {
		v.Skip = finding.OtherKind.Because("it has no previous version, or no %s subresource that can be checked", r.Subresource)
		return v
	}

	// Apply.
	otherWays := d.otherWays(m)
	sent, found := r.Way.Send(m)
	v.Findings = append(v.Findings, found...)
	if sent == nil {
		return v
	}

	// Admit.
	request, refusals := d.send(sent, m.Existing, 1, false)
	if request == nil {
		v.Findings = append(v.Findings, refusals...)
		return v
	}
	found = d.inFileTerms(draft, request, refusals)
	if r.Way == apply.Server && m.Existing != nil {
		d.explainKeptFields(found)
	}
	isStored := draft.Sound() && !finding.HasErrors(refusals)
	if kind.Webhook != nil {
		found = append(found, kind.Webhook(ctx, request.Request, *r.Content, slices.Concat(v.Findings, found))...)
	}
	v.Findings = append(v.Findings, found...)
	if isStored {
		v.Findings = slices.Concat(v.Findings, otherWays, d.validate(request), request.Object.CheckStorageSize(len(sent.JSON)))

		// Controllers.
		v.Findings = append(v.Findings, d.runControllers(request)...)
	}
	if r.ExplainQoS {
		d.explainQoS(request.Object, &v)
	}
	v.Stored = d.stored
	return v
}

// send takes a draft through the mutating step and the registry. The request is nil if it got nowhere.
func (d *deployment) send(draft *apiserver.Draft, existing *apply.Existing, count int, repeats bool) (*admission.Request, []finding.Finding) {
	var old *apiserver.Object
	if existing != nil {
		old = existing.Object
	}
	received, found := draft.Receive(d.Namespace, old)
	if received == nil {
		return nil, found
	}
	if old != nil {
		received.Subresource = d.Subresource
	}
	received.Repeats = repeats
	request := d.admissionRequest(received, count)
	return request, d.store(request)
}

func (d *deployment) admissionRequest(received *apiserver.Request, count int) *admission.Request {
	// An update is merged into what the plugins have added.
	received.Observed = d.Previous != nil || d.ListStored
	return &admission.Request{Request: received, PodSecurity: d.PodSecurity, Count: count, Usage: d.usage}
}

func (d *deployment) store(request *admission.Request) []finding.Finding {
	return append(d.cluster.Mutate(d.ctx, *request), request.Validate(d.ctx)...)
}

// validate is the validating step, for an object that the registry has accepted.
func (d *deployment) validate(request *admission.Request) []finding.Finding {
	if d.ExplainQoS && request.Object.Kind.Is("Pod") {
		d.pod = request.Object.Versioned().(*corev1.Pod)
	}
	if d.ListStored {
		d.stored = append(d.stored, apiserver.Encode(request.Object.ReadBack()))
	}
	return d.cluster.Validate(d.ctx, *request)
}

// runControllers sends what the object's controller would create down the same path, and so on for theirs.
func (d *deployment) runControllers(owner *admission.Request) []finding.Finding {
	if owner.Object.Kind.Custom != nil || owner.Subresource != "" {
		return nil
	}
	stored := owner.Object.Versioned()
	if !controller.HasChildren(stored) {
		return nil
	}
	if !d.ListStored && d.cluster.IsPermissive(d.PodSecurity) && controller.IsPlain(stored) {
		if d.ExplainQoS {
			template, _ := podspec.Of(stored)
			d.pod = apiserver.Lookup("v1", "Pod").DraftOf(&corev1.Pod{Spec: *template.Spec}).Object.(*corev1.Pod)
		}
		return nil
	}
	var found []finding.Finding
	for _, child := range controller.Children(owner.Object.ReadBack()) {
		request, refusals := d.send(child.Draft, nil, owner.Count*child.Count, true)
		if finding.HasErrors(refusals) {
			found = append(found, child.Rebase(d.asChildRefusals(child.Kind, refusals))...)
			continue
		}
		own := d.asChildRefusals(child.Kind, append(refusals, d.validate(request)...))
		found = append(found, child.Rebase(append(own, d.runControllers(request)...))...)
	}
	return found
}

// asChildRefusals says whose errors these are. The server's warnings were given on the template.
func (d *deployment) asChildRefusals(kind *apiserver.Kind, found []finding.Finding) []finding.Finding {
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Rule == finding.APIServerWarning })
	for i, f := range found {
		if f.Rule == finding.APIServer {
			f, clause := d.cluster.BlameDefaults(f)
			f.Rule, f.Message = finding.PodTemplate, fmt.Sprintf("its %ss would be refused%s: %s", kind.Kind, clause, f.Message)
			found[i] = f
		}
	}
	return found
}

func (d *deployment) inFileTerms(draft *apiserver.Draft, request *admission.Request, found []finding.Finding) []finding.Finding {
	found = draft.InFileTerms(request.Object, found)
	for i := range found {
		f := &found[i]
		if f.Cause.IsForbiddenChange() && request.Old != nil {
			explainChange(f, request.Request, d.Content.Secret)
		}
		if d.Way == apply.Server && isNull(*f) {
			*f = withApplyHint(*f)
		}
		// Any other string may be a name, for which quoting a number would only hide the fault.
		if f.Cause == finding.SchemaType && f.Details[0] == "string" {
			f.Fix.Quote = slices.Contains([]string{"boolean", "integer", "number"}, f.Details[1]) && draft.Kind.Custom.IsInStringMap(f.Path())
		}
	}
	return found
}

// survive turns a panic in Kubernetes' code into a finding on that one object.
func survive(content *manifest.Content, v *Verdict) {
	if problem := recover(); problem != nil {
		*v = Verdict{Findings: []finding.Finding{Failure(content, problem)}}
	}
}

// Failure is the finding for a panic on an object.
func Failure(content *manifest.Content, problem any) finding.Finding {
	if _, safe := problem.(runtime.Error); !safe && content.Secret {
		problem = "the cause is withheld for a Secret"
	}
	return finding.Internal.New("", "the check failed on this object: %v", problem)
}

// Decode returns nil unless the process's own target has the object's kind built in, and a worker need not decode it again.
func Decode(content *manifest.Content) (draft *apiserver.Draft) {
	// The verdict will meet the same panic, and report it.
	defer func() { _ = recover() }()
	if kind := apiserver.Lookup(content.APIVersion, content.Kind); kind != nil && !kinds.HoldsCEL(content) {
		return kind.Decode(*content)
	}
	return nil
}
