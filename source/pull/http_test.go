package pull_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/test/hosts"
)

func TestRetries(t *testing.T) {
	tests := []struct {
		name     string
		fault    func(*hosts.Server)
		requests int
		want     any // nil for success
	}{
		{"a cut connection passes", func(s *hosts.Server) { s.Cut("", 3) }, 4, nil},
		{"a 429 passes", func(s *hosts.Server) { s.Fail("", 1, http.StatusTooManyRequests) }, 2, nil},
		{"cuts without end", func(s *hosts.Server) { s.Cut("", 9) }, 4, "cut off"},
		{"a 503 without end", func(s *hosts.Server) { s.Fail("", 9, http.StatusServiceUnavailable) }, 4, "503"},
		{"a 403 is final", func(s *hosts.Server) { s.Fail("", 9, http.StatusForbidden) }, 1, pull.ErrDenied},
		{"redirects without end", func(s *hosts.Server) { s.Redirect("", s.URL) }, 10, "too many redirects"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			u := newUser(t)
			server := hosts.Files(t, marked("whole"))
			tt.fault(server)
			cache, ref := u.pulling(), remote.File{URL: server.URL + "/file", Optional: true}
			if tt.want == nil {
				wantContent(t, cache, ref, "whole", "")
			} else {
				wantError(t, cache, ref, tt.want)
				wantError(t, cache, ref, tt.want)
				wantError(t, u.offline(), ref, remote.ErrNotPulled)
			}
			wantRequests(t, server, "", tt.requests)
		})
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	u := newUser(t)
	server := hosts.Files(t, marked("1"))
	server.Fail("", 1, http.StatusTooManyRequests)
	server.Intercept("", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("Retry-After", "1")
		next.ServeHTTP(w, r)
	})
	start := time.Now()
	wantContent(t, u.pulling(), remote.File{URL: server.URL + "/file"}, "1", "")
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("waited %s", waited)
	}
}

func TestStalledHostIsGivenUp(t *testing.T) {
	cache := newUser(t).pulling()
	cache.SetPatience(20 * time.Millisecond)
	server := hosts.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	wantError(t, cache, remote.File{URL: server.URL}, "timeout")
}

func TestUnreachableHostIsTriedForOneRefOnly(t *testing.T) {
	cache := newUser(t).pulling()
	server := hosts.Files(t, nil)
	server.Close()
	wantError(t, cache, remote.File{URL: server.URL + "/a"}, "tried 4 times")
	if _, err := cache.Get(t.Context(), remote.File{URL: server.URL + "/b"}); err == nil || strings.Contains(err.Error(), "tried") {
		t.Errorf("the second ref fails with %v", err)
	}
}

func TestAnswerWithoutEndIsStopped(t *testing.T) {
	cache := newUser(t).pulling()
	cache.SetLimits(10_000, archive.Limits{})
	server := hosts.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", 100_000))
		<-r.Context().Done()
	}))
	wantError(t, cache, remote.File{URL: server.URL}, archive.ErrTooLarge)
	wantRequests(t, server, "", 1)
}

func TestSecretsInAURLStayWithTheirHost(t *testing.T) {
	u := newUser(t)
	server, other := hosts.Files(t, marked("own")), hosts.Files(t, files{"moved": "other"})
	server.Redirect("moved", other.URL)
	server.RequireLogin("me", password)

	wantContent(t, u.pulling(), remote.File{URL: withLogin(server.URL, password) + "/file"}, "own", "")
	wantContent(t, u.offline(), remote.File{URL: server.URL + "/file"}, "own", "")
	wantContent(t, u.pulling(), remote.File{URL: withLogin(server.URL, password) + "/moved?token=" + password}, "other", "")
	wantAnonymous(t, other)
	u.wantNoPasswordInCache()

	wantError(t, u.pulling(), remote.File{URL: withLogin(server.URL, password+"x")}, pull.ErrDenied)
	wantError(t, u.pulling(), remote.File{URL: withLogin(server.URL, password+"/x")}, pull.ErrBadURL)
}

func TestHostsLimitRedirects(t *testing.T) {
	u := newUser(t)
	server, other := hosts.Files(t, nil), hosts.Files(t, marked("1"))
	server.Redirect("", other.URL)
	ref := remote.File{URL: server.URL + "/file"}

	_, err := u.pulling(server.Host).Get(t.Context(), ref)
	if refused, ok := errors.AsType[*pull.HostError](err); !ok || refused.Host != other.Host {
		t.Errorf("Get() fails with %v", err)
	}
	wantRequests(t, other, "", 0)
	wantContent(t, u.pulling(server.Host, other.Host), ref, "1", "")
}

func TestLocalFilesAreNeverRead(t *testing.T) {
	u := newUser(t)
	hosts.WriteFiles(t, u.home, marked("private"))
	local := "file://" + u.home
	redirector := hosts.Files(t, nil)
	redirector.Redirect("", local)
	repository := hosts.Helm(t)
	repository.List("web", "1.0.0", local+"/file")

	for _, ref := range []remote.Ref{
		remote.File{URL: local + "/file"},
		remote.File{URL: u.home + "/file"},
		remote.File{URL: redirector.URL + "/file"},
		remote.Chart{Repository: local, Name: "web"},
		remote.Chart{Repository: repository.URL, Name: "web"},
		remote.Artifact{URL: local},
		remote.Git{URL: local},
	} {
		wantError(t, u.pulling(), ref, pull.ErrBadURL)
	}
}
