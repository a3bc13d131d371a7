package reference

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
)

// Write is a request that would change something, with the server's response.
type Write struct {
	Method, Path string
	Body         []byte
	// Response has a body that can be read again.
	Response *http.Response
}

// Proxy serves the server over plain HTTP on loopback, as its administrator, until the test ends. It returns the URL.
// Each write is lent to record before the client has the response, and perhaps from several goroutines.
func (s *Server) Proxy(record func(Write)) string {
	target, _ := url.Parse(s.URL) // Start has made it
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: recorder{s.Client.Transport, record}, FlushInterval: -1,
		// A watch ends with an error when its client is stopped.
		ErrorLog: log.New(io.Discard, "", 0),
	})
	s.tb.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	return proxy.URL
}

type recorder struct {
	next   http.RoundTripper
	record func(Write)
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || request.Body == nil {
		return r.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Del("Accept-Encoding")
	sent, err := keep(&request.Body)
	if err != nil {
		return nil, err
	}
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	received, err := keep(&response.Body)
	if err != nil {
		return nil, err
	}
	lent := *response
	lent.Body = io.NopCloser(bytes.NewReader(received))
	r.record(Write{request.Method, request.URL.Path, sent, &lent})
	return response, nil
}

// keep reads a body, and leaves a copy in its place.
func keep(body *io.ReadCloser) ([]byte, error) {
	defer (*body).Close()
	data, err := io.ReadAll(*body)
	*body = io.NopCloser(bytes.NewReader(data))
	return data, err
}

// StartControllers runs the kube-controller-manager at the path binary until the test ends, with only the named
// controllers. record gets what they write, as Proxy says.
func (s *Server) StartControllers(binary string, record func(Write), controllers ...string) {
	s.tb.Helper()
	manager := launch(s.tb, s.tb.TempDir(), binary, "--master="+s.Proxy(record), "--controllers="+strings.Join(controllers, ","),
		"--kube-api-content-type=application/json", "--kube-api-qps=10000", "--kube-api-burst=10000", "--leader-elect=false", "--secure-port=0")
	s.tb.Cleanup(func() {
		select {
		case <-manager.exited:
			s.tb.Errorf("kube-controller-manager exited:\n%s", manager.lastWords())
		default:
		}
	})
}
