// Package remote has a kubevet server do a check, through the generated client.
package remote

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strconv"
	"time"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/api/client"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Server is a kubevet service.
type Server struct {
	URL, Token string
	// KubernetesVersion, if set, must be the server's target.
	KubernetesVersion string
}

const (
	attempts = 5
	timeout  = 5 * time.Minute
)

// Check gives the answer that policy.Checker.Check would. It tries again while the server is busy.
func (s Server) Check(ctx context.Context, request policy.Request) (*api.Report, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	body, contentType, err := upload(request)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		response, err := s.send(ctx, request, contentType, bytes.NewReader(body))
		if err != nil {
			return nil, fmt.Errorf("cannot reach the server: %w", err)
		}
		report, err := readReport(response)
		if response.StatusCode != http.StatusServiceUnavailable || attempt == attempts {
			return report, err
		}
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // without one, the least wait holds
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(min(max(seconds, 1), 10)) * time.Second):
		}
	}
}

// Ready returns nil if the server takes requests.
func (s Server) Ready(ctx context.Context) error {
	c, err := s.client()
	if err != nil {
		return err
	}
	response, err := c.Ready(ctx)
	if err != nil {
		return fmt.Errorf("cannot reach the server: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}

func (s Server) client() (*client.Client, error) {
	return client.NewClient(s.URL, client.WithHTTPClient(&http.Client{Timeout: timeout}))
}

func (s Server) send(ctx context.Context, r policy.Request, contentType string, body io.Reader) (*http.Response, error) {
	c, err := s.client()
	if err != nil {
		return nil, err
	}
	headers := func(_ context.Context, request *http.Request) error {
		if request.Header.Set("Content-Encoding", "gzip"); s.Token != "" {
			request.Header.Set("Authorization", "Bearer "+s.Token)
		}
		return nil
	}
	common := api.ValidateParams{
		KubernetesVersion: s.KubernetesVersion, Namespace: r.Namespace, PodSecurity: r.PodSecurity, FailOn: r.FailOn, AllowEmpty: r.AllowEmpty,
		IgnoreRule: r.IgnoreRules, IgnoreKind: r.IgnoreKinds, IgnorePath: r.IgnorePaths,
	}
	switch {
	case len(r.Previous) > 0 || r.Subresource != "" && r.Subresource != api.SubresourceNone:
		return c.ValidateUpdateWithBody(ctx, &api.ValidateUpdateParams{
			KubernetesVersion: s.KubernetesVersion, Namespace: r.Namespace, PodSecurity: r.PodSecurity, FailOn: r.FailOn, AllowEmpty: r.AllowEmpty,
			IgnoreRule: r.IgnoreRules, IgnoreKind: r.IgnoreKinds, IgnorePath: r.IgnorePaths, Subresource: r.Subresource,
		}, contentType, body, headers)
	case r.Job == policy.ExplainQoS:
		return c.QosWithBody(ctx, &api.QosParams{
			KubernetesVersion: s.KubernetesVersion, Namespace: r.Namespace, AllowEmpty: r.AllowEmpty, Require: r.Require, NodeMemory: r.NodeMemory,
		}, contentType, body, headers)
	case r.Job == policy.ValidatePods:
		return c.ValidatePodWithBody(ctx, (*api.ValidatePodParams)(&common), contentType, body, headers)
	case r.Job == policy.ValidateVPAs:
		return c.ValidateVPAWithBody(ctx, (*api.ValidateVPAParams)(&common), contentType, body, headers)
	case r.Job == policy.ValidateLogOptions:
		return c.ValidateLogOptionsWithBody(ctx, (*api.ValidateLogOptionsParams)(&common), contentType, body, headers)
	}
	return c.ValidateWithBody(ctx, &common, contentType, body, headers)
}

// upload makes a gzipped multipart body.
func upload(r policy.Request) (body []byte, contentType string, err error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is a valid one
	form := multipart.NewWriter(zipper)
	add := func(field string, file manifest.Source, content []byte) {
		// This escapes every name, line breaks included, which CreateFormFile does not undo.
		disposition := mime.FormatMediaType("form-data", map[string]string{"name": field, "filename": file.Name})
		part, failure := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, manifest.OriginHeader: {manifest.OriginNames[file.Origin]}})
		if failure == nil {
			_, failure = part.Write(content)
		}
		err = errors.Join(err, failure)
	}
	for _, file := range r.Files {
		switch {
		case file.Skip != "":
			add("skipped", file, []byte(file.Skip))
		case len(r.Previous) > 0:
			add("current", file, file.Text)
		default:
			add("file", file, file.Text)
		}
	}
	for field, files := range map[string][]manifest.Source{"context": r.Context, "previous": r.Previous} {
		for _, file := range files {
			if file.Skip != "" {
				file.Text = []byte("no manifest")
			}
			add(field, file, file.Text)
		}
	}
	err = errors.Join(err, form.Close(), zipper.Close())
	return packed.Bytes(), form.FormDataContentType(), err
}

// readReport trusts only a whole report: a proxy's login page also comes with 200.
func readReport(response *http.Response) (*api.Report, error) {
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusUnprocessableEntity {
		var problem api.Problem
		_ = decoder.Decode(&problem) // a proxy's error has only its status
		return nil, fmt.Errorf("the server answered %s: %s", response.Status, cmp.Or(problem.Detail, "it gave no reason"))
	}
	var report api.Report
	if err := decoder.Decode(&report); err != nil || report.KubernetesVersion == "" || report.Results == nil {
		return nil, fmt.Errorf("the server answered %s, but not with a kubevet report", response.Status)
	}
	return &report, nil
}
