package handlers

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/rs/zerolog"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/sample"
)

const (
	goodPod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - {name: a, image: a}\n"
	badPod  = goodPod + "  hostname: Not_A_Name\n"
)

func newServer(tb testing.TB, config Config) *Server {
	tb.Helper()
	checker, err := policy.New(policy.Config{})
	if err != nil {
		tb.Fatal(err)
	}
	return New(checker, config)
}

func init() {
	openapi3filter.RegisterBodyDecoder("application/sarif+json", openapi3filter.JSONBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/vnd.codeclimate+json", openapi3filter.JSONBodyDecoder)
	openapi3filter.RegisterBodyDecoder("text/markdown", openapi3filter.PlainBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/xml", openapi3filter.PlainBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/yaml", openapi3filter.PlainBodyDecoder)
}

// send checks each response against the contract. The headers are names and values by turns.
func send(t *testing.T, s *Server, method, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	request, response := httptest.NewRequestWithContext(t.Context(), method, target, body), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	s.ServeHTTP(response, request)
	if item := s.contract.Paths.Value(request.URL.Path); item != nil && item.GetOperation(method) != nil {
		input := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: &routers.Route{Spec: s.contract.T, Operation: item.GetOperation(method)}},
			Status:                 response.Code, Header: response.Header(), Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}
		if err := openapi3filter.ValidateResponse(t.Context(), input.SetBodyBytes(response.Body.Bytes())); err != nil {
			t.Errorf("%s %s breaks the contract: %v", method, target, err)
		}
	}
	return response
}

// form takes field, file name and text by turns.
func form(parts ...string) (body string, headers []string) {
	var out strings.Builder
	writer := multipart.NewWriter(&out)
	for i := 0; i < len(parts); i += 3 {
		part, _ := writer.CreateFormFile(parts[i], parts[i+1])
		_, _ = io.WriteString(part, parts[i+2])
	}
	_ = writer.Close()
	return out.String(), []string{"Content-Type", writer.FormDataContentType()}
}

func zipped(text string) string {
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return out.String()
}

func TestResponses(t *testing.T) {
	s := newServer(t, Config{MaxBodyBytes: 3 << 20})
	two, twoHeaders := form("file", "deploy/a.yaml", goodPod, "skipped", "chart/b.yaml", "a template", "context", "c.yaml", sample.RouteCRD)
	update, updateHeaders := form("previous", "a", goodPod, "current", "b", goodPod+"  hostname: b\n")
	odd, oddHeaders := form("files", "a", goodPod)
	gzipped := []string{"Content-Encoding", "gzip"}
	tests := []struct {
		target, body string
		headers      []string
		status       int
		holds        string
	}{
		{"/validate", goodPod, []string{"Content-Type", "application/x-www-form-urlencoded"}, 200, `"valid": true`},
		{"/validate?filename=web.yaml&format=text", badPod, nil, 422, "web.yaml:7:13: error: Pod a: spec.hostname"},
		{"/validate?format=sarif", badPod, nil, 422, `"ruleId": "apiserver"`},
		{"/validate?format=junit", badPod, nil, 422, "<failure"},
		{"/validate?format=github", badPod, nil, 422, "::error file=body,line=7,col=13"},
		{"/validate?format=gitlab", badPod, nil, 422, `"check_name": "apiserver"`},
		{"/validate?ignoreRule=unknown-field&kubernetesVersion=v1.37.1&namespace=", goodPod + "a: 1\n", nil, 200, `"ignored": 1`},
		{"/validate?format=markdown", badPod, nil, 422, "### kubevet failed"},
		{"/validate?kubernetesVersion=1.36", goodPod, nil, 200, `"kubernetesVersion": "1.36"`},
		{"/validate?kubernetesVersion=1.36,1.37&format=text", goodPod, nil, 200, "An upgrade from 1.36 to 1.37 breaks nothing."},
		{"/sanitize?kubernetesVersion=1.36&steps=defaults", goodPod + "  restartPolicy: Always\n", nil, 200, `"field": "spec.restartPolicy"`},
		{"/sanitize", "hello world", nil, 200, `"objects": 0`},
		{"/validate?podSecurity=restricted", goodPod, nil, 422, "pod-security"},
		{"/validate", two, twoHeaders, 200, `"source": "deploy/a.yaml"`},
		{"/validate?failOn=warning,skipped", two, twoHeaders, 422, `"reason": "a template"`},
		{"/validate", zipped(goodPod + strings.Repeat("# padding\n", 250_000)), gzipped, 200, `"valid": true`},
		{"/validate", "\x00\x01", nil, 422, "not text"},
		{"/validate/pod", "apiVersion: v1\nkind: Namespace\n", nil, 422, "Namespace is not a Pod or a workload"},
		{"/validate/vpa", string(sample.Stream(1, 1, false, sample.VPA)), nil, 200, `"minAllowed"`},
		{"/validate/log-options", `{"tailLines": -1}`, nil, 422, `"field": "tailLines"`},
		{"/validate/update", update, updateHeaders, 422, "pod updates may not change fields"},
		{"/qos?require=Burstable&nodeMemory=1Gi", goodPod, nil, 422, `"qosClass": "BestEffort"`},
		{"/sanitize?diff=true", goodPod + "status: {}\n", nil, 200, `-status: {}`},
		{"/sanitize?steps=tpu,export", goodPod + "status: {}\n", []string{"Accept", "application/yaml"}, 200, "image: a}\n"},
		{"/sanitize", "a: [", []string{"Accept", "application/yaml"}, 422, `"rule": "syntax"`},

		{"/validate", "", nil, 400, "holds no documents"},
		{"/validate?kubernetesVersion=1.20", goodPod, nil, 400, "is not supported"},
		{"/sanitize?steps=", goodPod, nil, 400, "names no step"},
		{"/validate?failon=warning", goodPod, nil, 400, `Did you mean \"failOn\"`},
		{"/validate?format=xml", goodPod, nil, 400, "the parameter format is wrong"},
		{"/validate?format=json&format=text", goodPod, nil, 400, "more than once"},
		{"/validate?failOn=error&failOn=never", goodPod, nil, 400, "never"},
		{"/qos?nodeMemory=1e999999999", goodPod, nil, 400, "node memory"},
		{"/validate", odd, oddHeaders, 400, `a part is named \"files\"`},
		{"/validate", two[:len(two)-20], twoHeaders, 400, "multipart body is malformed"},
		{"/validate", zipped(goodPod)[:30], gzipped, 400, "cannot be read"},
		{"/validate/update", goodPod, nil, 400, "previous and current"},
		{"/validate", strings.Repeat("#", 3<<20+1), nil, 413, "limit of 3145728 bytes"},
		{"/validate", zipped(strings.Repeat("#", 3<<20+1)), gzipped, 413, "limit of 3145728 bytes"},
		{"/validate", goodPod, []string{"Content-Encoding", "br"}, 415, "gzip"},
		{"/healthz", "", nil, 405, "GET"},
		{"/nothing", "", nil, 404, "/openapi.yaml"},
	}
	for _, tt := range tests {
		response := send(t, s, http.MethodPost, tt.target, strings.NewReader(tt.body), tt.headers...)
		if response.Code != tt.status || !strings.Contains(response.Body.String(), tt.holds) {
			t.Errorf("%s: got %d, want %d with %q:\n%.1000s", tt.target, response.Code, tt.status, tt.holds, response.Body)
		}
	}
	if metrics := send(t, s, http.MethodGet, "/metrics", nil).Body.String(); !strings.Contains(metrics, "kubevet_admitted_bytes 0\n") ||
		!strings.Contains(metrics, `kubevet_requests_total{code="404",route="other"} 1`) {
		t.Errorf("room is still held, or a label came from a request:\n%s", metrics)
	}
}

func TestAFullLaneHoldsUpOnlyItsOwnSize(t *testing.T) {
	s := newServer(t, Config{QueueTimeout: time.Millisecond})
	hog := ticket{server: s}
	if err := hog.reserve(t.Context(), DefaultMaxBodyBytes); err != nil {
		t.Fatal(err)
	}
	large := goodPod + strings.Repeat("# padding\n", 250_000)
	if response := send(t, s, http.MethodPost, "/validate", strings.NewReader(large)); response.Code != 503 || response.Header().Get("Retry-After") == "" {
		t.Errorf("a large body got %d", response.Code)
	}
	if response := send(t, s, http.MethodPost, "/validate", strings.NewReader(goodPod)); response.Code != 200 {
		t.Errorf("a small body got %d", response.Code)
	}
	hog.release()
	if response := send(t, s, http.MethodPost, "/validate", strings.NewReader(large)); response.Code != 200 {
		t.Errorf("a large body got %d once there was room", response.Code)
	}
}

func TestWorkStops(t *testing.T) {
	if response := send(t, newServer(t, Config{RequestTimeout: time.Nanosecond}), http.MethodPost, "/validate", strings.NewReader(goodPod)); response.Code != 503 {
		t.Errorf("past its deadline, a request got %d", response.Code)
	}
	gone, leave := context.WithCancel(t.Context())
	leave()
	response := httptest.NewRecorder()
	newServer(t, Config{}).ServeHTTP(response, httptest.NewRequestWithContext(gone, http.MethodPost, "/validate", strings.NewReader(goodPod)))
	if response.Code != statusClientGone {
		t.Errorf("with no client, a request got %d", response.Code)
	}
}

func TestTheDeadlineHoldsForWorkThatCannotBeStopped(t *testing.T) {
	release := make(chan struct{})
	server := httptest.NewServer(handler(func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithTimeout(r.Context(), time.Millisecond)
		defer cancel()
		_, _ = inTime(ctx, &exchange{ResponseWriter: w}, func() (struct{}, error) { return <-release, nil })
		return nil
	}))
	defer server.Close()
	defer close(release)
	response, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusServiceUnavailable || !bytes.Contains(body, []byte("ran out of time")) {
		t.Errorf("got %d, %s, %v", response.StatusCode, body, err)
	}
}

func TestTokenAndOrigins(t *testing.T) {
	s := newServer(t, Config{Token: "right", CORSOrigins: []string{"https://a.example"}})
	for header, want := range map[string]int{"": 401, "Bearer wrong": 401, "Basic right": 401, "bearer right": 200} {
		if got := send(t, s, http.MethodPost, "/validate", strings.NewReader(goodPod), "Authorization", header).Code; got != want {
			t.Errorf("%q got %d", header, got)
		}
	}
	allowed := func(s *Server, origin string) bool {
		return send(t, s, http.MethodGet, "/version", nil, "Origin", origin).Header().Get("Access-Control-Allow-Origin") != ""
	}
	if !allowed(s, "https://a.example") || allowed(s, "https://b.example") || allowed(newServer(t, Config{}), "https://a.example") {
		t.Error("CORS does not follow the list of origins")
	}
}

func TestAccessLines(t *testing.T) {
	var log bytes.Buffer
	s := newServer(t, Config{Log: zerolog.New(&log)})
	kept := send(t, s, http.MethodPost, "/validate?filename=private", strings.NewReader(badPod), requestIDHeader, "abc-1")
	var line map[string]any
	if err := json.Unmarshal(log.Bytes(), &line); err != nil || line["id"] != "abc-1" || line["route"] != "/validate" || line["status"] != 422.0 ||
		kept.Header().Get(requestIDHeader) != "abc-1" || strings.Contains(log.String(), "private") || strings.Contains(log.String(), "Not_A_Name") {
		t.Errorf("got %s", &log)
	}
	if id := send(t, s, http.MethodGet, "/version", nil, requestIDHeader, `a"<b>c`).Header().Get(requestIDHeader); len(id) != 16 {
		t.Errorf("an id that is not plain came back as %q", id)
	}
}

// FuzzRequests sends any body to any endpoint. The answer must fit the contract, and nothing may panic.
func FuzzRequests(f *testing.F) {
	for i, maker := range append(sample.Mixed, sample.VPA, sample.Pod, sample.Exported, sample.Route) {
		f.Add(uint8(i), "", string(sample.Stream(1, 1, i%2 == 0, maker)))
	}
	f.Add(uint8(0), "podSecurity=restricted&format=sarif", sample.RouteCRD+string(sample.Stream(1, 2, false, sample.Route, sample.Pod)))
	f.Add(uint8(5), "steps=tpu,affinity,export,defaults&diff=true", "a: &a {status: 1}\n<<: *a\n"+goodPod)
	f.Add(uint8(0), "rendered=true", string(sample.Archive(sample.Chart("0")...)))
	s := newServer(f, Config{})
	paths := []string{"/validate", "/validate/pod", "/validate/vpa", "/validate/log-options", "/qos", "/sanitize", "/validate/update"}
	f.Fuzz(func(t *testing.T, endpoint uint8, query, body string) {
		path, headers := paths[int(endpoint)%len(paths)], []string(nil)
		if path == "/validate/update" {
			body, headers = form("previous", "a", goodPod+"---\n"+body, "current", "b", body)
		}
		if strings.ContainsFunc(query, func(r rune) bool { return r <= ' ' || r > '~' }) {
			query = ""
		}
		response := send(t, s, http.MethodPost, path+"?"+query, strings.NewReader(body), headers...)
		if response.Code >= 500 || strings.Contains(response.Body.String(), "the check failed on this object") {
			t.Errorf("got %d: %s", response.Code, response.Body)
		}
	})
}
