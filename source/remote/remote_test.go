package remote_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/remote"
)

func TestString(t *testing.T) {
	tests := []struct {
		ref  remote.Ref
		want string
	}{
		{remote.Chart{Repository: "https://me:secret@example.com/charts/", Name: "web", Version: "1.x"}, "https://example.com/charts/web@1.x"},
		{remote.Chart{Repository: "oci://example.com/charts", Name: "web"}, "oci://example.com/charts/web"},
		{remote.Artifact{URL: "oci://me:secret@example.com/app", Tag: "v1", SemVer: "2.x"}, "oci://example.com/app@2.x"},
		{remote.Git{URL: "https://secret@example.com/a/b", Branch: "main", Tag: "v1"}, "https://example.com/a/b@v1"},
		{remote.File{URL: "https://example.com/a.yaml?token=secret"}, "https://example.com/a.yaml"},
	}
	for _, tt := range tests {
		if got := tt.ref.String(); got != tt.want {
			t.Errorf("String() = %s, want %s", got, tt.want)
		}
	}
}

func TestRedact(t *testing.T) {
	tests := []struct{ name, address, want string }{
		{"an @ in the path is no user", "https://example.com/gh/a@v1/b.json", "https://example.com/gh/a@v1/b.json"},
		{"a password may hold an @", "https://me:p@ss@example.com/a", "https://example.com/a"},
		{"a password may hold a slash", "https://me:pa/ss@example.com/a", "https://example.com/a"},
		{"a password may hold a question mark", "https://me:pa?ss@example.com/a", "https://example.com/a"},
		{"a password may hold a bad escape", "https://me:100%@example.com/a", "https://example.com/a"},
		{"an SSH user stays", "ssh://git@example.com:22/a", "ssh://git@example.com:22/a"},
		{"an SSH password goes", "ssh://git:secret@example.com/a", "ssh://example.com/a"},
		{"scp's spelling stays", "git@example.com:a/b.git", "git@example.com:a/b.git"},
		{"a password goes without a scheme too", "me:secret@example.com/a", "example.com/a"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := remote.Redact(tt.address); got != tt.want {
				t.Errorf("Redact(%s) = %s, want %s", tt.address, got, tt.want)
			}
		})
	}
}

func TestParseBase(t *testing.T) {
	tests := []struct{ text, url, revision, folder string }{
		{"https://github.com/org/repo//deploy/base?ref=v1", "https://github.com/org/repo", "v1", "deploy/base"},
		{"github.com/org/repo/deploy?ref=", "https://github.com/org/repo", "", "deploy"},
		{"GitHub.com:org/repo?version=v2&timeout=9", "https://github.com/org/repo", "v2", "."},
		{"git::https://example.com/a/b/c.git/d/?version=1&ref=fix/x", "https://example.com/a/b/c.git", "fix/x", "d"},
		{"git@example.com:org/repo.git/deploy", "git@example.com:org/repo.git", "", "deploy"},
		{"ssh://git@github.com/org/repo/deploy", "git@github.com:org/repo", "", "deploy"},
		{"ssh://git@example.com:2222/a/b/c//d", "ssh://git@example.com:2222/a/b/c", "", "d"},
		{"https://me@dev.azure.com/org/project/_git/repo/deploy", "https://me@dev.azure.com/org/project/_git/repo", "", "deploy"},
		{"https://me:secret@example.com/org/repo", "https://me:secret@example.com/org/repo", "", "."},
		{"file:///srv/git/repo", "file:///srv/git/repo", "", "."},
	}
	for _, tt := range tests {
		repo, folder, ok := remote.ParseBase(tt.text)
		if !ok || repo != (remote.Git{URL: tt.url, Revision: tt.revision}) || folder != tt.folder {
			t.Errorf("ParseBase(%s) = %#v, %q, %t, want %s, %q, %q", tt.text, repo, folder, ok, tt.url, tt.revision, tt.folder)
		}
	}
}

func TestParseBaseLeavesTheRest(t *testing.T) {
	for _, text := range []string{
		"", "../base", "/srv/base", "base/app.yaml", "example.com/org/repo", "apps/me@home/base",
		"https://example.com", "https://example.com/repo", "github.com/org/repo//../other", "oci://example.com/a/b",
	} {
		if repo, _, ok := remote.ParseBase(text); ok {
			t.Errorf("ParseBase(%q) = %s, want no base", text, repo)
		}
	}
}

func TestSameRepository(t *testing.T) {
	tests := []struct {
		a, b string
		want bool
	}{
		{"https://github.com/Org/Repo", "git@github.com:org/repo.git", true},
		{"https://me:secret@github.com/org/repo.git/", "ssh://git@ssh.github.com:443/org/repo", true},
		{"https://example.com:8443/org/repo", "ssh://git@example.com:2222/org/repo", true},
		{"https://org@dev.azure.com/org/project/_git/repo", "git@ssh.dev.azure.com:v3/org/project/repo", true},
		{"github.com/org/repo", "https://github.com/org/repo", true},
		{"https://github.com/org/repo", "https://github.com/org/repo2", false},
		{"https://github.com/org/repo", "https://gitlab.com/org/repo", false},
		{"http://localhost:3000/org/repo", "http://localhost:3001/org/repo", false},
		{"", "", false},
	}
	for _, tt := range tests {
		if got := remote.SameRepository(tt.a, tt.b); got != tt.want {
			t.Errorf("SameRepository(%s, %s) = %t, want %t", tt.a, tt.b, got, tt.want)
		}
	}
}
