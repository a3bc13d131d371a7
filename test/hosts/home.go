package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Home gives the test, and the programs that it starts, an empty home folder, and returns it.
// None of the user's Helm, Docker, git, SSH or proxy settings are left. The test cannot be parallel.
//
// Helm's settings are read from helm/ in that folder, and the others from their usual places.
func Home(t testing.TB) string {
	t.Helper()
	prefixes := []string{"GIT_", "HELM_", "DOCKER_", "XDG_", "SSH_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range prefixes {
			if strings.HasPrefix(strings.ToUpper(name), prefix) {
				t.Setenv(name, "") // so that the value comes back after the test
				must(t, os.Unsetenv(name))
			}
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("HELM_CONFIG_HOME", filepath.Join(home, "helm"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

// WriteFiles writes each text under its slash-separated name in dir, and makes the folders that it needs.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
