package handlers

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

func (s *Server) sanitize(ctx context.Context, w http.ResponseWriter, c call) error {
	files, _, err := c.parts.sorted("file")
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return refuse(http.StatusBadRequest, "/sanitize takes one file, which may hold many documents, and got %d", len(files))
	}
	result, err := inTime(ctx, w, func() (*api.Sanitized, error) {
		return s.checker.Sanitize(ctx, files[0], list[api.Step](c.query, "steps"))
	})
	if err != nil {
		return err
	}
	whole := len(result.Errors) == 0
	if accept := c.Header.Get("Accept"); whole && strings.Contains(accept, "yaml") && !strings.HasPrefix(accept, "application/json") {
		w.Header().Set("Content-Type", "application/yaml")
		_, err := io.WriteString(w, result.Manifest)
		return err
	}
	if isTrue(c.query, "diff") {
		result.Diff = policy.Diff(files[0], []byte(result.Manifest), s.checker.Limits())
	}
	return writeJSON(w, statusFor(whole), result)
}
