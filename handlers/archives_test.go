package handlers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/sample"
)

func packed(files ...string) string { return string(sample.Archive(files...)) }

type exchangeTest struct {
	name, target, body string
	headers            []string
	status             int
	holds              string
}

func withParts(name, target string, status int, holds string, parts ...string) exchangeTest {
	body, headers := form(parts...)
	return exchangeTest{name, target, body, headers, status, holds}
}

func expectAnswers(t *testing.T, s *Server, tests []exchangeTest) {
	t.Helper()
	for _, tt := range tests {
		response := send(t, s, http.MethodPost, tt.target, strings.NewReader(tt.body), tt.headers...)
		if response.Code != tt.status || !strings.Contains(response.Body.String(), tt.holds) {
			t.Errorf("%s: got %d, want %d with %q:\n%.1000s", tt.name, response.Code, tt.status, tt.holds, response.Body)
		}
	}
	if metrics := send(t, s, http.MethodGet, "/metrics", nil).Body.String(); !strings.Contains(metrics, "kubevet_admitted_bytes 0\n") {
		t.Error("room is still held")
	}
}

func TestArchives(t *testing.T) {
	good, bad := packed(sample.Chart("80")...), packed(sample.Chart("0")...)
	repository := packed(append(sample.Chart("0"), "pods/a.yaml", goodPod)...)
	expectAnswers(t, newServer(t, Config{}), []exchangeTest{
		{"a repository", "/validate?format=text", repository, nil, 422, "web/values.yaml:1:7: error: Service release-name"},
		{"a part of it", "/validate?path=pods", repository, nil, 200, `"objects": 1`},
		{"less a part of it", "/validate?exclude=web", repository, nil, 200, `"objects": 1`},
		{"its classes", "/qos?path=pods", repository, nil, 200, `"qosTotals"`},
		{"its rendered text", "/validate?rendered=true", repository, nil, 422, `"rendered": "apiVersion: v1\nkind: Service`},
		{"a packaged chart", "/validate?filename=web-1.0.0.tgz&release=shop", good, nil, 200, `"unit": "web-1.0.0.tgz"`},
		{"with a value", "/validate?set=port=0", good, nil, 422, "The value comes from set=port."},
		withParts("with a values file", "/validate?format=text", 422, "prod.yaml:1:7: error", "file", "web.tgz", good, "values", "prod.yaml", "port: 0\n"),
		withParts("with a previous archive", "/validate?onlyNew=true", 200, `"old": 1`, "file", "web.tgz", bad, "previous", "web.tgz", bad),
		withParts("as an update", "/validate/update", 200, `"update": true`, "current", "web.tgz", good, "previous", "web.tgz", good),
		withParts("the files of a folder", "/validate", 200, `"unit": "app"`, "tree", "app/kustomization.yaml", "resources: [a.yaml]\n", "tree", "app/a.yaml", goodPod),
		{"a remote source", "/validate", packed("kustomization.yaml", "resources: [https://git.example/a//b]\n"), nil, 422, "The server downloads nothing"},

		{"values with no chart", "/validate?set=a=b", goodPod, nil, 400, "for a chart"},
		{"a path with no archive", "/validate?path=a", goodPod, nil, 400, "for an archive"},
		{"a path that is not there", "/validate?path=nothing", repository, nil, 400, "cannot read nothing"},
		{"a path that leaves it", "/validate?path=../a", repository, nil, 400, "leaves the archive"},
		{"an entry that leaves it", "/validate", packed("../a.yaml", goodPod), nil, 400, "../a.yaml"},
		withParts("a part that leaves it", "/validate", 400, "../a.yaml", "tree", "../a.yaml", goodPod),
		{"an archive that is cut off", "/validate", good[:len(good)/2], nil, 400, "cannot be used"},
		withParts("two archives", "/validate", 400, "second archive", "file", "a.tgz", good, "file", "b.tgz", good),
		withParts("a layout that leaves it", "/validate", 400, "leaves the archive", "file", "a.tgz", good, "layout", "a.json", `{"trees": {"file": {"paths": ["../a"]}}}`),
		{"an archive to sanitize", "/sanitize", good, nil, 400, "no archive"},
	})
}

func TestAnArchivePastALimitIsRefused(t *testing.T) {
	var many []string
	for i := range 501 {
		many = append(many, fmt.Sprint(i, ".yaml"), goodPod)
	}
	expectAnswers(t, newServer(t, Config{MaxBodyBytes: 3 << 20, MaxArchiveFiles: 500}), []exchangeTest{
		{"as many files as may be", "/validate", packed(many[2:]...), nil, 200, `"objects": 500`},
		{"too many files", "/validate", packed(many...), nil, 413, "500"},
		{"larger than its lane", "/validate", packed("a.yaml", goodPod, "b.txt", strings.Repeat("a", 5<<19)), nil, 200, `"valid": true`},
		{"too large", "/validate", packed("a.yaml", goodPod, "b.txt", strings.Repeat("a", 3<<20)), nil, 413, "past this server's limits"},
	})
}

func TestAMultipartBodyThatIsCutOffIsRefused(t *testing.T) {
	s := newServer(t, Config{})
	body, headers := form("file", "a.yaml", goodPod, "file", "b.yaml", badPod)
	for end := 1; end < len(body)-len("\r\n"); end++ {
		if response := send(t, s, http.MethodPost, "/validate", strings.NewReader(body[:end]), headers...); response.Code != http.StatusBadRequest {
			t.Fatalf("%q got %d", body[:end], response.Code)
		}
	}
}

func TestEachFrontEndHasItsOwnWords(t *testing.T) {
	const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\n"
	s := newServer(t, Config{})
	for _, body := range []string{widget, "", strings.Repeat("[", 1000) + strings.Repeat("]", 1000)} {
		for query, namesFlags := range map[string]bool{"": false, "&wording=page": false, "&wording=cli": true} {
			if text := send(t, s, http.MethodPost, "/validate?format=text"+query, strings.NewReader(body)).Body.String(); strings.Contains(text, " --") != namesFlags {
				t.Errorf("%q gives %.500s", query, text)
			}
		}
	}
}
