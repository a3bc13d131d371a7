package bench

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
	"github.com/kubevet/kubevet/test/sample"
)

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256, ExpectContinueTimeout: time.Minute}}

// send returns the status and body of a GET, or of a POST if there is a body.
func send(b *testing.B, client *http.Client, url, contentType string, body io.Reader, headers ...string) (int, string) {
	b.Helper()
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, _ := http.NewRequestWithContext(b.Context(), method, url, body)
	request.Header.Set("Content-Type", contentType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, response.Body); err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, text.String()
}

// install creates an object, and waits until another path shows it.
func install(b *testing.B, server *reference.Server, path, object, shownAt, shownAs string) {
	b.Helper()
	if status, body := send(b, server.Client, server.URL+path, "application/yaml", strings.NewReader(object)); status != http.StatusCreated {
		b.Fatal(body)
	}
	for range 100 {
		if _, body := send(b, server.Client, server.URL+shownAt, "", nil); strings.Contains(body, shownAs) {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	b.Fatalf("%s never showed %s", shownAt, shownAs)
}

// wrkScript has wrk send the bodies in turn, and print what load reads.
const wrkScript = `local bodies, requests, sent = {%s}, {}, 0
function init() for i, body in ipairs(bodies) do requests[i] = wrk.format("POST", nil, nil, body) end end
function request() sent = sent + 1; return requests[sent %% #requests + 1] end
function done(summary, latency)
  local e = summary.errors
  print("result", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000, e.status + e.connect + e.read + e.write + e.timeout)
end`

// load returns the requests a second, and the 99th percentile in milliseconds.
func load(b *testing.B, url, token, contentType string, bodies []string) (rate, p99 float64) {
	b.Helper()
	script := file(b, fmt.Sprintf(wrkScript, "[==["+strings.Join(bodies, "]==],[==[")+"]==]"))
	for _, duration := range []string{"2s", "8s"} {
		got := product.Run(b, exec.Command(reference.Tool(b, "wrk"), "-t1", "-c16", "-d"+duration, "-s", script,
			"-H", "Content-Type: "+contentType, "-H", "Authorization: Bearer "+token, url))
		_, result, _ := strings.Cut(got.Stdout, "result")
		failed := 0
		if _, err := fmt.Sscan(result, &rate, &p99, &failed); err != nil || failed > 0 {
			b.Fatalf("wrk: %s%s", got.Stdout, got.Stderr)
		}
	}
	return rate, p99
}

func BenchmarkAgainstDryRun(b *testing.B) {
	ours, theirs := product.Serve(b, "--kubernetes-version", "1.34"), reference.Start(b, reference.Tool(b, "kube-apiserver-1.34"))
	for _, kind := range []struct {
		name, path string
		maker      sample.Maker
	}{{"pod", "/api/v1/namespaces/default/pods", sample.Pod}, {"deployment", "/apis/apps/v1/namespaces/default/deployments", sample.Deployment}} {
		for _, syntax := range []string{"json", "yaml"} {
			bodies := strings.Split(stream(200, false, kind.maker), "---\n")[1:]
			for i := 0; syntax == "json" && i < len(bodies); i++ {
				converted, _ := yaml.YAMLToJSON([]byte(bodies[i]))
				bodies[i] = string(converted)
			}
			b.Run(kind.name+"-"+syntax, func(b *testing.B) {
				rate, p99 := load(b, ours.URL+"/validate", "none", "application/"+syntax, bodies)
				theirRate, theirP99 := load(b, theirs.URL+kind.path+"?dryRun=All&fieldValidation=Strict", theirs.Token, "application/"+syntax, bodies)
				report(b, "kubevet-rps", rate, "apiserver-rps", theirRate, "times-the-rate", rate/theirRate, "kubevet-p99-ms", p99, "apiserver-p99-ms", theirP99)
			})
		}
	}
	b.Run("memory", func(b *testing.B) {
		own, both := megabytes(b, ours.Process.Pid, "VmHWM"), megabytes(b, theirs.APIServerPID, "VmHWM")+megabytes(b, theirs.EtcdPID, "VmHWM")
		report(b, "kubevet-MB", own, "apiserver-and-etcd-MB", both, "share", own/both)
	})
}

// BenchmarkOtherVersion compares the rate of a version that runs in a worker with that of the server's default.
func BenchmarkOtherVersion(b *testing.B) {
	url, bodies := product.Serve(b).URL+"/validate", strings.Split(stream(200, false, sample.Deployment), "---\n")[1:]
	own, _ := load(b, url, "none", "application/yaml", bodies)
	other, p99 := load(b, url+"?kubernetesVersion=1.34", "none", "application/yaml", bodies)
	report(b, "default-rps", own, "other-rps", other, "share", other/own, "other-p99-ms", p99)
}

// BenchmarkEndpoints gives each endpoint's time as a multiple of /validate's on the same objects.
func BenchmarkEndpoints(b *testing.B) {
	url := product.Serve(b).URL
	for count, rounds := range map[int]int{1: 501, objects: 3} {
		post := func(b *testing.B, target, contentType, body string, want int) func() {
			return func() {
				if status, answer := send(b, httpClient, url+target, contentType, strings.NewReader(body)); status != want {
					b.Fatalf("%s gave %d: %s", target, status, tail(answer))
				}
			}
		}
		versus := func(target, body string, want int) {
			b.Run(fmt.Sprint(strings.ReplaceAll(target[1:], "/", "-"), "/", count), func(b *testing.B) {
				ms := race(rounds, post(b, target, "", body, want), post(b, "/validate", "", body, want))
				report(b, "ms", ms[0], "times-validate", ms[0]/ms[1])
			})
		}
		exported := stream(count, false, sample.Exported)
		for _, target := range []string{"/validate/pod", "/qos", "/sanitize"} {
			versus(target, exported, http.StatusOK)
		}
		versus("/validate/vpa", stream(count, false, sample.VPA), http.StatusOK)
		versus("/validate/log-options", strings.Repeat("---\n{apiVersion: v1, kind: PodLogOptions, tailLines: 10}\n", count), http.StatusOK)
		for _, format := range append(formats[1:], "text") {
			versus("/validate?format="+format, stream(count, true, sample.Mixed...), http.StatusUnprocessableEntity)
		}
		b.Run(fmt.Sprint("validate-update/", count), func(b *testing.B) {
			const part = "--=\r\nContent-Disposition: form-data; name=%s\r\n\r\n%s\r\n"
			form := fmt.Sprintf(part+part+"--=--", "previous", exported, "current", strings.ReplaceAll(exported, "/healthz", "/ready"))
			ms := race(rounds, post(b, "/validate/update", `multipart/form-data; boundary="="`, form, http.StatusOK),
				post(b, "/validate", "", exported+strings.ReplaceAll(exported, "\n  name: ", "\n  name: b"), http.StatusOK))
			report(b, "ms", ms[0], "times-validate", ms[0]/ms[1])
		})
	}
}
