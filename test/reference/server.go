// Package reference runs a real kube-apiserver, etcd and kube-controller-manager on loopback, for tests to compare kubevet with.
//
//	server := reference.Start(t, reference.Tool(t, "kube-apiserver-1.34"))
//	response, err := server.Client.Get(server.URL + "/version")
package reference

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/cert"
)

// statefulPlugins look up objects that controllers would make, or call out to webhooks. With them
// off, an answer depends on the request and on what the test has installed.
var statefulPlugins = []string{
	"DefaultTolerationSeconds", "MutatingAdmissionWebhook", "NamespaceLifecycle", "Priority",
	"RuntimeClass", "ServiceAccount", "ValidatingAdmissionWebhook",
}

// Server is an empty dual-stack cluster with no controllers and no nodes.
type Server struct {
	// URL is https://127.0.0.1:PORT.
	URL string
	// Token is the bearer token of an administrator.
	Token string
	// Client trusts the server and sends the token.
	Client *http.Client

	APIServerPID, EtcdPID int

	tb testing.TB
}

// Start is StartDefault for a server that accepts a pod without its Namespace, ServiceAccount and classes, and calls no webhook.
func Start(tb testing.TB, binary string, flags ...string) *Server {
	tb.Helper()
	return StartDefault(tb, binary, append(flags, "--disable-admission-plugins="+strings.Join(statefulPlugins, ","))...)
}

// StartDefault runs the kube-apiserver at the path binary until the test ends, with its default
// admission plugins and any further flags. It returns once the server is ready.
func StartDefault(tb testing.TB, binary string, flags ...string) *Server {
	tb.Helper()
	etcdBinary, dir, addresses := Tool(tb, "etcd"), tb.TempDir(), freeAddresses(tb, 3)
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			tb.Fatal(err)
		}
		return path
	}
	host, port, _ := net.SplitHostPort(addresses[0])
	certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{URL: "https://" + addresses[0], Token: rand.Text(), tb: tb}
	s.Client = newClient(certificate, s.Token)
	keyFile, storeURL := write("key.pem", key), "http://"+addresses[1]

	etcd := launch(tb, dir, etcdBinary, "--data-dir="+filepath.Join(dir, "data"), "--unsafe-no-fsync",
		"--listen-client-urls="+storeURL, "--advertise-client-urls="+storeURL, "--listen-peer-urls=http://"+addresses[2])
	apiserver := launch(tb, dir, binary, append([]string{
		"--etcd-servers=" + storeURL,
		"--bind-address=" + host, "--advertise-address=" + host, "--secure-port=" + port,
		"--tls-cert-file=" + write("cert.pem", certificate), "--tls-private-key-file=" + keyFile,
		"--token-auth-file=" + write("tokens.csv", []byte(s.Token+",admin,admin,system:masters\n")),
		"--service-account-issuer=" + s.URL, "--service-account-key-file=" + keyFile, "--service-account-signing-key-file=" + keyFile,
		"--service-cluster-ip-range=10.96.0.0/12,fd00:10:96::/112",
		"--allow-privileged", "--enable-priority-and-fairness=false",
		// The default reconciler refuses a loopback address.
		"--endpoint-reconciler-type=none",
	}, flags...)...)
	s.APIServerPID, s.EtcdPID = apiserver.pid, etcd.pid

	for deadline := time.After(3 * time.Minute); !s.answers("/readyz") || !s.answers("/api/v1/namespaces/default"); {
		select {
		case <-etcd.exited:
			tb.Fatalf("etcd exited:\n%s", etcd.lastWords())
		case <-apiserver.exited:
			tb.Fatalf("kube-apiserver exited:\n%s", apiserver.lastWords())
		case <-deadline:
			tb.Fatalf("kube-apiserver did not get ready:\n%s", apiserver.lastWords())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return s
}

func newClient(certificate []byte, token string) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	direct := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 64}
	return &http.Client{Transport: transport.NewBearerAuthRoundTripper(token, direct), Timeout: time.Minute}
}

func (s *Server) answers(path string) bool {
	response, err := s.Client.Get(s.URL + path)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
