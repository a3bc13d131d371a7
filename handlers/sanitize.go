package handlers

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/upload"
	"github.com/kubevet/kubevet/internal/wording"
	"github.com/kubevet/kubevet/policy"
)

func (s *Server) sanitize(ctx context.Context, w http.ResponseWriter, c call) error {
	if err := c.parts.allow(upload.File); err != nil {
		return err
	}
	files := c.parts.sources(upload.File)
	if len(files) != 1 || len(c.parts.all) != 1 {
		return refuse(http.StatusBadRequest, "/sanitize takes one file, which may hold many documents, and no archive")
	}
	request := policy.Request{Files: files, Options: c.options(), Wording: wording.For(c.wording())}
	result, err := inTime(ctx, w, func() (*api.Sanitized, error) {
		return s.checker.SanitizeRequest(ctx, request, list[api.Step](c.query, "steps"))
	})
	if err != nil {
		return err
	}
	whole := len(result.Errors) == 0
	if accept := c.Header.Get("Accept"); whole && strings.Contains(accept, "yaml") && !strings.HasPrefix(accept, "application/json") {
		w.Header().Set("Content-Type", "application/yaml")
		// The bare text has no other way to say what was not looked at.
		if len(result.Skipped) > 0 {
			w.Header().Set("Kubevet-Skipped", strconv.Itoa(len(result.Skipped)))
		}
		_, err := io.WriteString(w, result.Manifest)
		return err
	}
	if isTrue(c.query, "diff") {
		result.Diff = policy.Diff(files[0], []byte(result.Manifest), s.checker.Limits())
	}
	return writeJSON(w, statusFor(whole), result)
}
