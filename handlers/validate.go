package handlers

import (
	"cmp"
	"context"
	"net/http"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/policy"
)

// check serves each endpoint that answers one job with a report.
func (s *Server) check(job policy.Job) work {
	return func(ctx context.Context, w http.ResponseWriter, c call) error {
		files, aside, err := c.parts.sorted("file", "context")
		if err != nil {
			return err
		}
		return s.respond(ctx, w, c, policy.Request{Job: job, Files: files, Context: aside["context"]})
	}
}

func (s *Server) update(ctx context.Context, w http.ResponseWriter, c call) error {
	files, aside, err := c.parts.sorted("current", "previous", "context")
	if !c.parts.multipart || err == nil && (len(files) == 0 || len(aside["previous"]) == 0) {
		return refuse(http.StatusBadRequest, "send multipart/form-data with the parts previous and current: curl -F previous=@old.yaml -F current=@new.yaml")
	} else if err != nil {
		return err
	}
	return s.respond(ctx, w, c, policy.Request{Files: files, Context: aside["context"], Previous: aside["previous"]})
}

// respond sends a refused manifest as a report with 422. It is no error of the request.
func (s *Server) respond(ctx context.Context, w http.ResponseWriter, c call, request policy.Request) error {
	request.Options = policy.Options{
		Namespace: c.query.Get("namespace"), PodSecurity: api.PodSecurityLevel(c.query.Get("podSecurity")),
		FailOn: list[api.FailOn](c.query, "failOn"), AllowEmpty: isTrue(c.query, "allowEmpty"),
		IgnoreRules: list[string](c.query, "ignoreRule"), IgnoreKinds: list[string](c.query, "ignoreKind"), IgnorePaths: c.query["ignorePath"],
		Subresource: api.Subresource(c.query.Get("subresource")), Require: api.QoSClass(c.query.Get("require")), NodeMemory: c.query.Get("nodeMemory"),
	}
	result, err := inTime(ctx, w, func() (*api.Report, error) { return s.checker.Check(ctx, request) })
	if err != nil {
		return err
	}
	s.metrics.countObjects(result.Summary)
	format := cmp.Or(api.Format(c.query.Get("format")), api.FormatJSON)
	w.Header().Set("Content-Type", report.ContentType(format))
	w.WriteHeader(statusFor(result.Passed))
	return report.Write(w, format, result)
}

func statusFor(passed bool) int {
	if passed {
		return http.StatusOK
	}
	return http.StatusUnprocessableEntity
}
