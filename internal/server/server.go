// Package server has a kubevet server do a check, through the generated client.
package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/api/client"
	"github.com/kubevet/kubevet/internal/upload"
	"github.com/kubevet/kubevet/policy"
)

// Client calls a kubevet service.
type Client struct {
	URL, Token string
	// Local finds the files that a check needs. It judges nothing.
	Local *policy.Checker
}

const (
	attempts = 5
	timeout  = 5 * time.Minute
)

// passing are the answers of a busy server, or of a proxy in front of one that is being replaced.
var passing = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// Check gives the answer that policy.Checker.Check would, in the CLI's words. It tries again while the server is busy.
func (s Client) Check(ctx context.Context, request policy.Request) (*api.Report, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	body, contentType, err := upload.Form(ctx, s.Local, request)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		response, err := s.send(ctx, request, contentType, bytes.NewReader(body))
		if err != nil {
			return nil, fmt.Errorf("cannot reach the server: %w", err)
		}
		report, err := readReport(response)
		if !slices.Contains(passing, response.StatusCode) || attempt == attempts {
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
func (s Client) Ready(ctx context.Context) error {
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

func (s Client) client() (*client.Client, error) {
	return client.NewClient(s.URL, client.WithHTTPClient(&http.Client{Timeout: timeout, CheckRedirect: keepPost}))
}

// keepPost sends the body again after a 301 or a 302, which would turn a POST into a GET.
// The files go only to the host that the user has named, and never from HTTPS to HTTP.
func keepPost(next *http.Request, earlier []*http.Request) (err error) {
	const mostRedirects = 5
	first := earlier[0]
	switch {
	case len(earlier) > mostRedirects:
		return errors.New("it redirects too often")
	case first.Method != http.MethodPost:
		return nil
	case next.URL.Hostname() != first.URL.Hostname() || first.URL.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("it redirects to %s://%s; if that is right, give that address", next.URL.Scheme, next.URL.Host)
	}
	// A redirect that drops the query would drop the options.
	next.Method, next.Header, next.URL.RawQuery = http.MethodPost, first.Header.Clone(), first.URL.RawQuery
	next.ContentLength, next.GetBody = first.ContentLength, first.GetBody
	next.Body, err = first.GetBody()
	return err
}

func (s Client) send(ctx context.Context, r policy.Request, contentType string, body io.Reader) (*http.Response, error) {
	c, err := s.client()
	if err != nil {
		return nil, err
	}
	headers := func(_ context.Context, request *http.Request) error {
		request.Header.Set("Content-Encoding", "gzip")
		if s.Token != "" {
			request.Header.Set("Authorization", "Bearer "+s.Token)
		}
		return nil
	}
	common := api.ValidateParams{
		KubernetesVersion: r.KubernetesVersion, Namespace: r.Namespace, PodSecurity: r.PodSecurity, Apply: r.Apply, Subresource: r.Subresource,
		FailOn: r.FailOn, AllowEmpty: r.AllowEmpty, OnlyNew: r.OnlyNew, IgnoreRule: r.IgnoreRules, IgnoreKind: r.IgnoreKinds, IgnorePath: r.IgnorePaths,
		Exclude: r.Exclude, Set: r.Release.Set, Release: r.Release.Name, Wording: api.WordingCli,
	}
	switch r.Job {
	case policy.ExplainQoS:
		return c.QosWithBody(ctx, &api.QosParams{
			KubernetesVersion: r.KubernetesVersion, Namespace: r.Namespace, AllowEmpty: r.AllowEmpty, Require: r.Require, NodeMemory: r.NodeMemory,
			Exclude: r.Exclude, Set: r.Release.Set, Release: r.Release.Name, Wording: api.WordingCli,
		}, contentType, body, headers)
	case policy.ValidatePods:
		return c.ValidatePodWithBody(ctx, (*api.ValidatePodParams)(&common), contentType, body, headers)
	case policy.ValidateVPAs:
		return c.ValidateVPAWithBody(ctx, (*api.ValidateVPAParams)(&common), contentType, body, headers)
	case policy.ValidateLogOptions:
		return c.ValidateLogOptionsWithBody(ctx, (*api.ValidateLogOptionsParams)(&common), contentType, body, headers)
	default:
		return c.ValidateWithBody(ctx, &common, contentType, body, headers)
	}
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
