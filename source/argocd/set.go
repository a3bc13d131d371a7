package argocd

import (
	"context"
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// set is the expansion of one ApplicationSet.
type set struct {
	*Renderer
	render.Deployment
	out *render.Output
}

func (s *set) isGo() bool { return s.Is("spec.goTemplate") }

// Expand returns the Applications that an ApplicationSet generates. What it reads, and what it cannot follow, goes to out.
func (r *Renderer) Expand(ctx context.Context, d render.Deployment, out *render.Output) []render.Deployment {
	s := &set{r, d, out}
	var all []parameters
	for generator := range d.Spec("generators").Items() {
		all = append(all, s.generate(ctx, generator)...)
	}
	var applications []render.Deployment
	names := map[string]bool{}
	for _, document := range s.fill(ctx, d.Spec("template"), all, asApplication) {
		for object := range document.Objects() {
			object.Object.Assume(APIVersion, "Application")
			object.Object.Namespace = d.Namespace()
			application := render.Deployment{Field: object, Parent: d.Parent}
			if s.hasSoundName(ctx, application, names) {
				applications = append(applications, application)
			}
		}
	}
	return applications
}

// hasSoundName notes an error for an Application that the controller cannot create.
func (s *set) hasSoundName(ctx context.Context, application render.Deployment, taken map[string]bool) bool {
	name, field := application.Object.Name, application.At("metadata.name")
	isSound := func(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }
	switch {
	case application.IsUnknown(field):
		return true
	case !isSound(name):
		f := render.Errorf("the generated Application's name %q is not valid: %s", name, strings.Join(validation.IsDNS1123Subdomain(name), "; "))
		s.out.Fail(field.Trace(ctx, render.Query{IsMendedBy: isSound}), f)
	case taken[name]:
		s.out.Fail(field.Where(ctx), render.Errorf("%s generates two Applications with the name %s", s.Label(), name))
	default:
		taken[name] = true
		return true
	}
	return false
}

// fill renders each string below a field, once for each set of parameters. It returns nothing, and notes why, if one fails.
func (s *set) fill(ctx context.Context, field render.Field, all []parameters, use templateUse) []*render.Document {
	if len(all) == 0 || !field.Value().Is(manifest.Map) {
		return nil
	}
	q := filling{Template: field.Node.JSON(), IsGo: s.isGo(), Use: use}
	for option := range s.Spec("goTemplateOptions").Items() {
		q.Options = append(q.Options, option.String(""))
	}
	for _, p := range all {
		values, _ := json.Marshal(p.values) // they came from JSON
		one := oneFilling{Values: values}
		if use == asApplication && p.template.IsSet() {
			one.Override = p.template.Node.JSON()
		}
		q.Each = append(q.Each, one)
	}
	if use == asApplication {
		q.Patch = s.String("spec.templatePatch")
	}
	result, err := fillTask.Run(ctx, s.Session.Pool, worker.Call{Time: s.Session.ChartTime}, q)
	if err != nil {
		s.out.Fail(field.Where(ctx), s.Session.WorkerFailure(err, "rendering the template", "max-render-time"))
		return nil
	}
	if result.Failure != "" {
		at, _ := s.At("spec").Search(func(text string) bool { return text == result.FailedText })
		trail := at.Where(ctx)
		for _, written := range all[len(result.Filled)].written {
			trail = trail.Through(finding.Variable, written.Where(ctx))
		}
		s.out.Fail(trail, render.Errorf("the template cannot be rendered: %s", result.Failure))
		return nil
	}
	documents := make([]*render.Document, len(all))
	for i, one := range result.Filled {
		origin := &filled{template: field, parameters: all[i]}
		if one.Patch != nil {
			origin.patch, origin.patched = s.Spec("templatePatch"), s.Document.Derive(one.Patch, nil).Top()
		}
		documents[i] = s.Document.Derive(one.JSON, origin)
	}
	return documents
}
