package handlers

import (
	"cmp"
	"context"
	"net/http"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/upload"
	"github.com/kubevet/kubevet/internal/wording"
	"github.com/kubevet/kubevet/policy"
)

// check serves each endpoint that answers one job with a report.
func (s *Server) check(job policy.Job) work {
	return func(ctx context.Context, w http.ResponseWriter, c call) error {
		if err := c.parts.allow(upload.File, upload.Tree, upload.Context, upload.Previous, upload.Values, upload.Skipped, upload.LayoutPart); err != nil {
			return err
		}
		return s.respond(ctx, w, c, job)
	}
}

func (s *Server) update(ctx context.Context, w http.ResponseWriter, c call) error {
	if sides, isJSON := c.parts.sides(); isJSON {
		c.parts = sides
		return s.respond(ctx, w, c, policy.Validate)
	}
	err := c.parts.allow(upload.Current, upload.Previous, upload.Tree, upload.Context, upload.Values, upload.Skipped, upload.LayoutPart)
	isWhole := c.parts.has(upload.Current, upload.Tree, upload.Skipped) && c.parts.has(upload.Previous)
	if !c.parts.multipart || err == nil && !isWhole {
		return refuse(http.StatusBadRequest, "send multipart/form-data with the parts previous and current: curl -F previous=@old.yaml -F current=@new.yaml")
	} else if err != nil {
		return err
	}
	return s.respond(ctx, w, c, policy.Validate)
}

// respond sends a refused manifest as a report with 422. It is no error of the request.
func (s *Server) respond(ctx context.Context, w http.ResponseWriter, c call, job policy.Job) error {
	request := policy.Request{
		Job: job, Options: c.options(), Wording: wording.For(c.wording()),
		Files: c.parts.sources(upload.File, upload.Current, upload.Skipped), Context: c.parts.sources(upload.Context), Previous: c.parts.sources(upload.Previous),
		Release: policy.Release{Name: c.query.Get("release"), Values: c.parts.sources(upload.Values), Set: c.query["set"]},
	}
	if err := c.addTrees(&request); err != nil {
		return err
	}
	result, err := inTime(ctx, w, func() (*api.Report, error) { return s.checker.Check(ctx, request) })
	if err != nil {
		return err
	}
	s.metrics.countObjects(result.Summary)
	format := cmp.Or(api.Format(c.query.Get("format")), api.FormatJSON)
	w.Header().Set("Content-Type", report.ContentType(format))
	w.WriteHeader(statusFor(result.Passed))
	return report.Writer{ListAll: "format=json lists all."}.Write(w, format, result)
}

func (c call) options() policy.Options {
	query := c.query
	return policy.Options{
		KubernetesVersion: query.Get("kubernetesVersion"), Namespace: query.Get("namespace"),
		PodSecurity: api.PodSecurityLevel(query.Get("podSecurity")), Apply: api.ApplyWay(query.Get("apply")),
		FailOn: list[api.FailOn](query, "failOn"), AllowEmpty: isTrue(query, "allowEmpty"), OnlyNew: isTrue(query, "onlyNew"),
		IgnoreRules: list[string](query, "ignoreRule"), IgnoreKinds: list[string](query, "ignoreKind"), IgnorePaths: query["ignorePath"], Exclude: query["exclude"],
		Subresource: api.Subresource(query.Get("subresource")), Require: api.QoSClass(query.Get("require")), NodeMemory: query.Get("nodeMemory"),
		Rendered: isTrue(query, "rendered"),
	}
}

func (c call) wording() api.Wording { return api.Wording(c.query.Get("wording")) }

func statusFor(passed bool) int {
	if passed {
		return http.StatusOK
	}
	return http.StatusUnprocessableEntity
}
