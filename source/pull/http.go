package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// login is what one origin is sent, and no other.
type login struct {
	origin string
	user   *url.Userinfo   // nil for none
	tls    *http.Transport // nil, unless the origin has certificates of its own
}

// parseURL reads a URL of one of the schemes. Its user and password move to the login, so that no error can quote them.
func parseURL(text string, schemes ...string) (*url.URL, login, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, login{}, ErrBadURL
	}
	if !slices.Contains(schemes, address.Scheme) || address.Hostname() == "" {
		return nil, login{}, fmt.Errorf("%w: it needs a host, and one of the schemes %s", ErrBadURL, strings.Join(schemes, ", "))
	}
	user := address.User
	address.User = nil
	return address, login{origin: originOf(address), user: user}, nil
}

func originOf(address *url.URL) string {
	return address.Scheme + "://" + net.JoinHostPort(canonicalName(address.Hostname()), portOf(address))
}

func portOf(address *url.URL) string {
	switch {
	case address.Port() != "":
		return address.Port()
	case address.Scheme == "http":
		return "80"
	case address.Scheme == "ssh":
		return "22"
	}
	return "443"
}

// client returns a client whose answers have at most limit bytes.
func (n *network) client(login login, limit int64) *http.Client {
	return &http.Client{Transport: &transport{network: n, login: login, limit: limit}, CheckRedirect: checkRedirect}
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 10
	if len(earlier) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("a redirect from HTTPS to plain HTTP is refused")
	}
	// The previous URL may have a token in its query.
	next.Header.Del("Referer")
	return nil
}

// transport sees each request, also each step of a redirect, and so is where hosts and credentials are decided.
// It reads an answer whole before it hands it on, so that a cut connection is retried for every protocol alike.
type transport struct {
	network *network
	login   login
	limit   int64
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close()
	}
	if scheme := request.URL.Scheme; scheme != "http" && scheme != "https" {
		return nil, ErrBadURL
	}
	if err := t.network.allowed.check(request.URL.Hostname(), portOf(request.URL)); err != nil {
		return nil, err
	}
	var response *http.Response
	err := t.network.retry(request.Context(), func() (err error) {
		response, err = t.try(request.Clone(request.Context())) //nolint:bodyclose // It is the caller's to close.
		return err
	})
	return response, err
}

func (t *transport) try(request *http.Request) (*http.Response, error) {
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return nil, err
		}
		request.Body = body
	}
	if request.UserAgent() == "" {
		request.Header.Set("User-Agent", "kubevet")
	}
	connections := t.network.http
	if originOf(request.URL) == t.login.origin {
		if user := t.login.user; user != nil {
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		if t.login.tls != nil {
			connections = t.login.tls
		}
	}

	response, err := connections.RoundTrip(request)
	if err != nil {
		return nil, connectionError(err)
	}
	defer response.Body.Close()
	if err := busyError(response); err != nil {
		return nil, err
	}
	if response.ContentLength > t.limit {
		return nil, answerTooLarge(t.limit)
	}
	body, err := readAnswer(response.Body, t.limit)
	if err != nil {
		return nil, err
	}
	buffered := *response
	buffered.Body = io.NopCloser(bytes.NewReader(body))
	if request.Method != http.MethodHead {
		buffered.ContentLength = int64(len(body))
	}
	return &buffered, nil
}

// answer is an HTTP answer, read whole.
type answer struct {
	from   *url.URL // after any redirects
	status int
	header http.Header
	body   []byte
}

// err is nil for a 200.
func (a answer) err() error {
	if a.status == http.StatusOK {
		return nil
	}
	return statusError(a.from.Host, a.status)
}

func send(client *http.Client, request *http.Request) (answer, error) {
	response, err := client.Do(request)
	if err != nil {
		return answer{}, withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{from: response.Request.URL, status: response.StatusCode, header: response.Header, body: body}, err
}

// download returns the body of a 200.
func download(ctx context.Context, client *http.Client, address *url.URL, header http.Header) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, ErrBadURL
	}
	if header != nil {
		request.Header = header
	}
	got, err := send(client, request)
	if err != nil {
		return nil, err
	}
	return got.body, got.err()
}

// withoutURL drops the URL that an http.Client puts before a cause. After a redirect, it may be signed.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
