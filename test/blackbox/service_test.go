// Package blackbox tests the built binary and the image from outside.
package blackbox

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/api/client"
	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/sample"
)

const (
	goodPod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - {name: a, image: a}\n"
	badPod  = goodPod + "  hostname: Not_A_Name\n"
)

func TestServiceInTheBinary(t *testing.T) { testService(t, product.Serve(t).URL) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func post(t *testing.T, url, body string) (status int, answer string) {
	t.Helper()
	response := must(http.Post(url, "application/octet-stream", strings.NewReader(body))) //nolint:bodyclose // it cannot see through must
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// testService holds for any running kubevet with default settings.
func testService(t *testing.T, url string) {
	t.Helper()
	c, ctx := must(client.NewClientWithResponses(url)), t.Context()

	t.Run("version and rules", func(t *testing.T) {
		if version := must(c.VersionWithResponse(ctx)).JSON200; version.KubernetesVersion != "1.37" || !strings.HasPrefix(version.KubernetesLibrary, "v1.37.") {
			t.Errorf("got %+v", version)
		}
		if rules := *must(c.RulesWithResponse(ctx)).JSON200; rules[0].ID == "" || rules[0].Help == "" {
			t.Errorf("got %+v", rules)
		}
	})
	t.Run("a finding has its place", func(t *testing.T) {
		result := must(c.ValidateWithTextBodyWithResponse(ctx, &api.ValidateParams{Filename: "a.yaml"}, badPod)).JSON422.Results[0]
		if f := result.Errors[0]; result.Source != "a.yaml" || f.Field != "spec.hostname" || f.Line != 7 || f.Column != 13 {
			t.Errorf("got %+v", result)
		}
	})
	t.Run("time zones need no files", func(t *testing.T) {
		text := strings.Replace(string(sample.Stream(1, 1, false, sample.CronJob)), "spec:\n", "spec:\n  timeZone: Asia/Tokyo\n", 1)
		if response := must(c.ValidateWithTextBodyWithResponse(ctx, nil, text)); response.JSON200 == nil {
			t.Errorf("got %s", response.Body)
		}
	})
	t.Run("the other jobs", func(t *testing.T) {
		qos := must(c.QosWithBodyWithResponse(ctx, nil, "application/yaml", strings.NewReader(goodPod))).JSON200
		clean := must(c.SanitizeWithTextBodyWithResponse(ctx, nil, goodPod+"status: {}\n")).JSON200
		vpa := must(c.ValidateVPAWithResponse(ctx, nil, api.Object{"metadata": api.Object{"name": "a"}, "spec": api.Object{}})).JSON422
		options := must(c.ValidateLogOptionsWithResponse(ctx, nil, api.Object{"tailLines": 1})).JSON200
		if qos.Results[0].QosClass != api.QoSClassBestEffort || clean.Manifest != goodPod || vpa.Results[0].Errors[0].Field != "spec.targetRef" || !options.Valid {
			t.Errorf("got %+v, %+v, %+v, %+v", qos, clean, vpa, options)
		}
	})
	t.Run("an archive on another version", func(t *testing.T) {
		chart := bytes.NewReader(sample.Archive(sample.Chart("0")...))
		report := must(c.ValidateWithBodyWithResponse(ctx, &api.ValidateParams{KubernetesVersion: "1.35"}, "application/octet-stream", chart)).JSON422
		if report.KubernetesVersion != "1.35" || !strings.HasSuffix(report.Results[0].Errors[0].Related[0].Source, ".yaml") {
			t.Errorf("got %+v", report)
		}
	})
	for _, hostile := range sample.Hostiles() {
		t.Run(hostile.Name, func(t *testing.T) {
			encoding := func(_ context.Context, r *http.Request) error {
				if hostile.Zipped {
					r.Header.Set("Content-Encoding", "gzip")
				}
				return nil
			}
			response := must(c.ValidateWithBodyWithResponse(ctx, nil, "application/yaml", hostile.Body(), encoding))
			if response.StatusCode() != hostile.Status || !strings.Contains(string(response.Body), hostile.Mention) {
				t.Errorf("got %d: %.500s", response.StatusCode(), response.Body)
			}
			if must(c.ValidateWithTextBodyWithResponse(ctx, nil, goodPod)).JSON200 == nil {
				t.Error("the server does not go on serving")
			}
		})
	}
}
