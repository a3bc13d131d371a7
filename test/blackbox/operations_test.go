package blackbox

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubevet/kubevet/api/client"
	"github.com/kubevet/kubevet/test/product"
)

// halfSent starts a request, and holds back the last byte of its body.
func halfSent(t *testing.T, server *product.Server) (connection net.Conn, status func() int) {
	t.Helper()
	connection = must(net.Dial("tcp", strings.TrimPrefix(server.URL, "http://")))
	t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST /validate HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n%s", len(goodPod)+1, goodPod)
	responses := bufio.NewReader(connection)
	status = func() int {
		response := must(http.ReadResponse(responses, nil)) //nolint:bodyclose // it cannot see through must
		defer response.Body.Close()
		return response.StatusCode
	}
	if got := status(); got != http.StatusContinue {
		t.Fatalf("got %d", got)
	}
	return connection, status
}

func TestABodyThatTricklesRunsOutOfTime(t *testing.T) {
	if _, status := halfSent(t, product.Serve(t, "--request-timeout", "500ms")); status() != http.StatusRequestTimeout {
		t.Error("want 408")
	}
}

func TestDrainingLosesNoRequest(t *testing.T) {
	server := product.Serve(t, "--drain-delay", "2s")
	connection, status := halfSent(t, server)
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	health := func() product.Outcome { return kubevet(t, "", "", "health", "--server", server.URL) }
	outcome := health()
	for outcome.Exit == 0 {
		outcome = health()
	}
	if outcome.Exit != 1 || !strings.Contains(outcome.Stderr, "503") {
		t.Errorf("while it drains, health gives %+v", outcome)
	}
	for !strings.Contains(health().Stderr, "cannot reach") {
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Fprint(connection, "\n")
	if got := status(); got != http.StatusOK {
		t.Errorf("the open request got %d", got)
	}
	if _, exit := server.Wait(); exit != 0 {
		t.Errorf("the server exited with %d", exit)
	}
}

func TestTLSAndToken(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reads SSL_CERT_FILE")
	}
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	pair := donor.TLS.Certificates[0]
	dir := product.Folder(t, "token", "right\r\n", "empty", "\n",
		"cert", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]})),
		"key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))})))
	t.Chdir(dir)
	server := product.Serve(t, "--tls-cert-file", "cert", "--tls-key-file", "key", "--token-file", "token")
	expect(t, dir, goodPod, 2, "certificate", "validate", "--server", server.URL, "-")
	t.Setenv("SSL_CERT_FILE", filepath.Join(dir, "cert"))
	expect(t, dir, goodPod, 2, "needs its token", "validate", "--server", server.URL, "-")
	expect(t, dir, goodPod, 0, "1 valid", "validate", "--server", server.URL, "--token-file", "token", "-")
	expect(t, dir, "", 2, "must hold one token", "serve", "--token-file", "empty")
}

func TestSecretValuesNeverShow(t *testing.T) {
	const canary, head = "Zq7Canary", "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n"
	secrets := strings.ReplaceAll(strings.Join([]string{"",
		"data:\n  a: @ is no base64\n",
		"stringData: {a: 1, b: @, 'bad key': @} # @\n",
		"stringData: @\n",
		"stringData: {a: b,$@, c:@}\n",
		"stringData:\n  a: {@}\n  b: {@: 1, @: 2}\n",
		"stringdata: {a: @}\n",
		"stringData:\npassword: @\n",
		"stringData:\n  a: @\n  a: @\n",
		"stringData:\n  a: [@]\n  b: {c: @}\n",
		"stringData:\n  a: \"@\n",
		"stringData:\n  a: *@\n",
		"stringData:\n  a: !!int @\n",
		"stringData:\n  a: |\n    @\n   @: [\n",
		"type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: '{@'}\n",
		"  uid: u\n  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"stringData\": \"@\"}', 'bad key': b}\nstringData: {a: @}\n",
		"immutable: true\nstringData: {a: @}\n",
	}, head), "@", canary) +
		"---\n{apiVersion: v1, kind: Secrt, metadata: {name: a}, data: {a: " + canary + "}}\n" +
		"---\n{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, stringData: {a: " + canary + "}}, {apiVersion: v1, kind: Pod}]}\n"
	const policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [secrets]}]},
  validations: [{expression: "false", messageExpression: "string(object.data.a)"}, {expression: "object.data[object.data.a] == ''"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: p, validationActions: [Deny]}}
`
	dir := product.Folder(t, "a.yaml", secrets, "policy.yaml", policy, "old.yaml", head+"immutable: true\nstringData: {a: "+canary+"Old}\n",
		"fixable.yaml", head+"  uid: u\nstringData: {a: 1, b: "+canary+"}\n")
	server := product.Serve(t, "--log-level", "debug")
	var shown strings.Builder
	run := func(args ...string) {
		outcome := kubevet(t, dir, "", args...)
		if outcome.Stdout+outcome.Stderr == "" {
			t.Errorf("%v printed nothing", args)
		}
		shown.WriteString(outcome.Stdout + outcome.Stderr)
	}
	for _, format := range []string{"text", "json", "sarif", "junit", "github", "gitlab", "markdown"} {
		run("validate", "-o", format, "--server", server.URL, "a.yaml", "policy.yaml")
	}
	run("validate", "--previous", "old.yaml", "a.yaml", "policy.yaml")
	run("validate", "--context", "a.yaml", "old.yaml")
	run("validate", "--diff", "fixable.yaml")
	run("sanitize", "--diff", "a.yaml", "fixable.yaml")
	shown.Write(must(must(client.NewClientWithResponses(server.URL)).MetricsWithResponse(t.Context())).Body)
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	log, _ := server.Wait()
	// The second is the start of the canary in base64.
	for line := range strings.Lines(shown.String() + log) {
		if strings.Contains(line, canary[:4]) || strings.Contains(line, "WnE3Q2Fu") {
			t.Errorf("a value shows: %s", line)
		}
	}
	if !strings.Contains(shown.String(), "denies it") || !strings.Contains(log, `"status":422`) {
		t.Error("the policy or the log was not reached")
	}
}
