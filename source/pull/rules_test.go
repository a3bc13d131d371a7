package pull

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/kubevet/kubevet/test/hosts"
)

// The tests in this file call functions. None opens a connection.

func TestLinkLocalIsRefusedWhenDialled(t *testing.T) {
	tests := map[string]bool{
		"169.254.10.1:80":            true,
		"[::ffff:169.254.10.1]:80":   true,
		"[64:ff9b::169.254.10.1]:80": true,
		"[fe80::1%eth0]:443":         true,
		"[fd00:ec2::1]:80":           true,
		"127.0.0.1:80":               false,
		"10.0.0.1:443":               false,
		"[2001:db8::1]:443":          false,
	}
	control := newNetwork(nil).dialer.Control
	for address, refused := range tests {
		if err := control("tcp", address, nil); errors.Is(err, ErrLinkLocal) != refused || (err != nil) != refused {
			t.Errorf("%s gives %v, want refused = %t", address, err, refused)
		}
	}
}

func TestAllowList(t *testing.T) {
	list, err := parseHosts([]string{"Example.com", "example.org:8443", "*.example.net", "[::1]:5000", "169.254.10.1"})
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		name, port string
		allowed    bool
	}{
		{"example.com", "443", true},
		{"EXAMPLE.com.", "22", true},
		{"www.example.com", "443", false},
		{"example.org", "8443", true},
		{"example.org", "443", false},
		{"a.b.example.net", "443", true},
		{"example.net", "443", false},
		{"badexample.net", "443", false},
		{"::1%.example.net", "443", false},
		{"::1", "5000", true},
		{"169.254.10.1", "80", false},
	}
	for _, tt := range tests {
		if err := list.check(tt.name, tt.port); (err == nil) != tt.allowed {
			t.Errorf("%s port %s gives %v, want allowed = %t", tt.name, tt.port, err, tt.allowed)
		}
	}
}

func TestBadHostPatterns(t *testing.T) {
	for _, pattern := range []string{"", "*", "*.", "a*.example.com", "https://example.com", "example.com/charts", "example.com:web"} {
		_, err := New(Config{Hosts: []string{pattern}})
		if _, ok := errors.AsType[*PatternError](err); !ok {
			t.Errorf("%q gives %v", pattern, err)
		}
	}
}

func TestProxyComesFromTheEnvironment(t *testing.T) {
	hosts.Home(t)
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:3128")
	t.Setenv("NO_PROXY", "example.org")
	proxy := newNetwork(nil).http.Proxy
	for host, want := range map[string]string{"example.com": "http://127.0.0.1:3128", "example.org": "<nil>"} {
		got, err := proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: host}})
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("the proxy for %s is %v, %v, want %s", host, got, err, want)
		}
	}
}

func TestParseSSH(t *testing.T) {
	for text, want := range map[string]sshAddress{
		"git@example.com:org/repo.git":      {"git", "example.com", "22", "org/repo.git"},
		"ssh://example.com/org/repo":        {"git", "example.com", "22", "/org/repo"},
		"ssh://me:secret@[::1]:2222/~/repo": {"me", "::1", "2222", "~/repo"},
	} {
		if got, ok := parseSSH(text); !ok || got != want {
			t.Errorf("parseSSH(%s) = %v, %t, want %v", text, got, ok, want)
		}
	}
}

func TestGitURLNamesNoFileOrProgram(t *testing.T) {
	for _, text := range []string{
		"file:///srv/repo", "/srv/repo", "../repo", `C:\repo`, "ext::true", "git://example.com/repo", "--upload-pack=true",
		"ssh://-oOption/repo", "git@example.com:--option", "git@example.com:a';true;'", "ssh://example.com/a%0Ab",
		"me:secret@example.com/repo", "https:///repo",
	} {
		if _, err := new(Cache).gitServer(text); !errors.Is(err, ErrBadURL) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestDockerHubNames(t *testing.T) {
	name, err := repositoryName(&url.URL{Host: "index.docker.io", Path: "/web"})
	if err != nil || name.Host() != "registry-1.docker.io" || name.Repository != "library/web" {
		t.Errorf("repositoryName() = %v, %v", name, err)
	}
}

func TestSanitize(t *testing.T) {
	raw := errors.New("GET \"https://me:secret@example.com/a?sig=secret\": bad\x1b\nnews")
	want := `GET "https://example.com/a": bad news`
	if got := sanitize(raw); got.Error() != want || !errors.Is(got, raw) {
		t.Errorf("sanitize() = %q, want %q", got, want)
	}
}

func TestMemoryKeepsToItsBudget(t *testing.T) {
	held := newMemory(25)
	loads := ""
	use := func(name string, size int64) {
		held.get(key{hash: name}, "", func() (*unpacked, bool) {
			loads += name
			return &unpacked{size: size}, true
		})
	}
	for _, name := range []string{"a", "b", "a", "c", "a", "b"} {
		use(name, 10)
	}
	use("X", 100)
	use("X", 100)
	use("b", 10)
	if loads != "abcbXb" || held.size != 10 {
		t.Errorf("loaded %s and holds %d, want abcbXb and 10", loads, held.size)
	}
}
