package gitops

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/hosts"
)

var formats = []string{"json", "text", "sarif", "junit", "github", "gitlab"}

const user, password = "deployer", "open-sesame"

func encoded(password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

// logIn saves a login as helm repo add, docker login and git's store helper do.
func (w *workspace) logIn(host *hosts.Server, password string) {
	hosts.WriteFiles(w.t, w.home, map[string]string{
		"helm/repositories.yaml": fmt.Sprintf("repositories:\n  - url: %s\n    username: %s\n    password: %s\n", host.URL, user, password),
		".docker/config.json":    fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host.Host, encoded(password)),
		".gitconfig":             "[credential]\n\thelper = store\n",
		".git-credentials":       fmt.Sprintf("http://%s:%s@%s\n", user, password, host.Host),
	})
}

// cacheFiles lists the entries, and fails if there are none.
func (w *workspace) cacheFiles() (files []string) {
	w.t.Helper()
	err := filepath.WalkDir(w.cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if err != nil || files == nil {
		w.t.Fatalf("the cache has no entries: %v", err)
	}
	return files
}

func (w *workspace) cacheHides(secret string) {
	w.t.Helper()
	for _, name := range w.cacheFiles() {
		if data, err := os.ReadFile(name); err != nil || strings.Contains(string(data), secret) {
			w.t.Errorf("%s has %s, or cannot be read: %v", name, secret, err)
		}
	}
}

func TestTheUsersOwnLoginsAreUsedAndNeverShown(t *testing.T) {
	forEachProtocol(t, func(_ *testing.T, w *workspace, host *hosts.Server, p pulled) {
		host.RequireLogin(user, password)
		w.pull(host.Host).failsWith(host.Host, "access denied")
		w.logIn(host, "wrong-guess")
		w.pull(host.Host).failsWith(host.Host, "access denied").hides("wrong-guess", encoded("wrong-guess"))
		w.logIn(host, password)
		w.pull(host.Host).expect(1, p.fault).hides(password, encoded(password))
		w.cacheHides(password)
	})
}

func TestALoginDoesNotFollowARedirect(t *testing.T) {
	w := newWorkspace(t)
	host, mirror := helmRelease.write(w), helmHost(w)
	host.Redirect(".tgz", mirror.URL)
	host.RequireLogin(user, password)
	w.logIn(host, password)
	w.pull(host.Host+","+mirror.Host).expect(1, helmRelease.fault)
	if asked := mirror.Requests(""); len(asked) != 1 || asked[0].Header.Get("Authorization") != "" {
		t.Errorf("the other host got %v", asked)
	}
}

func TestALoginInAURLIsInNoFormat(t *testing.T) {
	w := newWorkspace(t)
	h, catalog := helmHost(w), hosts.Files(t, map[string]string{backupSchemaName: backupSchema})
	withLogin := func(host *hosts.Server) string {
		host.RequireLogin(user, password)
		return fmt.Sprintf("http://%s:%s@%s", user, password, host.Host)
	}
	repository, flags := withLogin(h.Server), []string{"--catalog", withLogin(catalog)}
	w.write("backup.yaml", fmt.Sprintf(backup, 5))
	w.write("web.yaml", fmt.Sprintf(release, "9GB", "1.x"), fmt.Sprintf(source, "HelmRepository", repository, ""))
	w.offline(flags...).expect(0, "not-pulled").hides(password)
	w.pull(h.Host+","+catalog.Host, flags...).expect(1, "web.yaml:7 backup.yaml:6").hides(password)
	for _, format := range formats {
		w.offline(append(flags, "--output", format)...).hides(password)
	}
	w.cacheHides(password)

	w.write("web.yaml", fmt.Sprintf(release, "9GB", "7.x"), fmt.Sprintf(source, "HelmRepository", repository, ""))
	w.pull(h.Host).failsWith(h.Host).hides(password)
}

func TestASecretsValueForAPulledChartIsInNoFormat(t *testing.T) {
	w := newWorkspace(t)
	h := helmHost(w)
	fromSecret := strings.Replace(fmt.Sprintf(release, "", "1.0.0"), "values:\n    size: ", "valuesFrom:\n    - {kind: Secret, name: web}", 1)
	w.write("web.yaml", fromSecret, fmt.Sprintf(source, "HelmRepository", h.URL, ""))
	w.write("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: web\nstringData:\n  values.yaml: |\n    size: "+password+"\n")
	w.pull(h.Host).expect(1, "secret.yaml:7 Secret/web")
	for _, format := range formats {
		w.offline("--verbose", "--output", format).hides(password)
	}
}
