package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode"
)

// httpServer speaks git's smart HTTP protocol.
type httpServer struct {
	network *network
	address *url.URL
	login   login
	limit   int64
}

func (s *httpServer) advertise(ctx context.Context) ([]byte, error) {
	got, err := s.send(ctx, http.MethodGet, "info/refs", "service=git-upload-pack", nil)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(got.header.Get("Content-Type"), "application/x-git-upload-pack-advertisement") {
		return nil, errors.New("it is not a git repository, or its server lacks the smart HTTP protocol")
	}
	// As in git, a redirect of the first request moves the repository.
	s.address = repositoryOf(got.from, "info/refs")
	return got.body, nil
}

func (s *httpServer) upload(ctx context.Context, request []byte) ([]byte, error) {
	got, err := s.send(ctx, http.MethodPost, "git-upload-pack", "", request)
	return got.body, err
}

// send asks the user's credential helpers only once a server wants a login, and only for that server.
func (s *httpServer) send(ctx context.Context, method, path, query string, body []byte) (answer, error) {
	address := s.address.JoinPath(path)
	address.RawQuery = query
	got, err := s.sendOnce(ctx, method, address, body)
	if err != nil {
		return answer{}, err
	}
	if got.status != http.StatusUnauthorized {
		return got, got.err()
	}

	asker := repositoryOf(got.from, path)
	username := ""
	if originOf(asker) == s.login.origin && s.login.user != nil {
		if _, wasRefused := s.login.user.Password(); wasRefused {
			return got, got.err()
		}
		username = s.login.user.Username()
	}
	user, ok := gitCredential(ctx, asker, username)
	if !ok {
		return got, fmt.Errorf("%w, and git has no login for it", got.err())
	}
	s.login = login{origin: originOf(asker), user: user}
	if got, err = s.sendOnce(ctx, method, address, body); err != nil {
		return answer{}, err
	}
	return got, got.err()
}

func (s *httpServer) sendOnce(ctx context.Context, method string, address *url.URL, body []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return answer{}, ErrBadURL
	}
	// Some hosts show a web page to any other agent.
	request.Header.Set("User-Agent", "git/2.0 (kubevet)")
	if method == http.MethodPost {
		request.Header.Set("Content-Type", "application/x-git-upload-pack-request")
		request.Header.Set("Accept", "application/x-git-upload-pack-result")
	}
	return send(s.network.client(s.login, s.limit), request)
}

// repositoryOf returns the repository that has an endpoint at this URL.
func repositoryOf(address *url.URL, endpoint string) *url.URL {
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(address.Path, "/"+endpoint)}
}

// gitCredential runs "git credential fill", which never prompts here. It reports whether git knows a login.
func gitCredential(ctx context.Context, repository *url.URL, username string) (*url.Userinfo, bool) {
	// A line break would let a URL add a line that names another host.
	if strings.ContainsFunc(repository.Host+repository.Path+username, unicode.IsControl) {
		return nil, false
	}
	question := fmt.Sprintf("protocol=%s\nhost=%s\npath=%s\n", repository.Scheme, repository.Host, strings.TrimPrefix(repository.Path, "/"))
	if username != "" {
		question += "username=" + username + "\n"
	}

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "-c", "credential.interactive=false", "credential", "fill")
	cmd.Stdin = strings.NewReader(question + "\n")
	cmd.Env = append(cmd.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never")
	// The working folder is untrusted, and could pose as a bare repository whose config names a helper.
	cmd.Env = append(cmd.Env, "GIT_DIR="+os.DevNull)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	// A helper may leave a daemon behind that keeps the pipes open.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, false
	}

	fields := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		fields[name] = value
	}
	return url.UserPassword(fields["username"], fields["password"]), true
}
