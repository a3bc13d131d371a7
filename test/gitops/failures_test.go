package gitops

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/hosts"
)

func forEachProtocol(t *testing.T, test func(t *testing.T, w *workspace, host *hosts.Server, p pulled)) {
	for _, p := range eachProtocol {
		t.Run(p.name, func(t *testing.T) {
			w := newWorkspace(t)
			test(t, w, p.write(w), p)
		})
	}
}

func TestACutConnectionIsTriedAgain(t *testing.T) {
	forEachProtocol(t, func(t *testing.T, w *workspace, host *hosts.Server, p pulled) {
		host.Cut(p.content, 1)
		w.pull(host.Host).expect(1, p.fault)
		if asked := len(host.Requests(p.content)); asked != 2 {
			t.Errorf("the content was asked for %d times", asked)
		}
	})
}

func TestAWrongDigestIsNamedAndNotKept(t *testing.T) {
	forEachProtocol(t, func(_ *testing.T, w *workspace, host *hosts.Server, p pulled) {
		host.Corrupt(p.content)
		// Which part of git's answer the changed byte lies in depends on git's version.
		cause := "does not match its digest"
		if p.name == gitKustomization.name {
			cause = "fetch commit"
		}
		w.pull(host.Host).failsWith("web.yaml:", host.Host, cause)
		w.offline().expect(0, "not-pulled")
	})
}

func TestARedirectKeepsToTheAllowedHosts(t *testing.T) {
	forEachProtocol(t, func(t *testing.T, w *workspace, host *hosts.Server, p pulled) {
		other := hosts.Serve(t, host)
		host.Intercept("", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Host == other.Host {
				next.ServeHTTP(w, r)
				return
			}
			http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
		})
		w.pull(host.Host).failsWith("the host " + other.Host + " is not allowed")
		if asked := other.Requests(""); len(asked) > 0 {
			t.Fatalf("the other host was asked for %s", asked[0].Path)
		}
		w.pull(host.Host+","+other.Host).expect(1, p.fault)
	})
}

func TestAHostThatIsNotAllowedIsNotAsked(t *testing.T) {
	forEachProtocol(t, func(t *testing.T, w *workspace, host *hosts.Server, _ pulled) {
		w.pull(hosts.Files(t, nil).Host).failsWith("web.yaml:", "the host "+host.Host+" is not allowed")
		if asked := host.Requests(""); len(asked) > 0 {
			t.Errorf("it was asked for %s", asked[0].Path)
		}
	})
}

func TestEverySourceThatCannotBeHadIsNamed(t *testing.T) {
	w := newWorkspace(t)
	h, g := helmHost(w), gitHost(w)
	w.write("chart.yaml", fmt.Sprintf(release, "1Gi", "7.0.0"), fmt.Sprintf(source, "HelmRepository", h.URL, ""))
	w.write("git.yaml", fmt.Sprintf(application, g.Remote, "v7", "path: deploy"))
	got := w.pull(h.Host + "," + g.Host)
	for _, want := range []string{"chart.yaml:10: " + h.URL + "/web@7.0.0", "git.yaml:7: " + g.Remote + "@v7"} {
		if got.Exit != 2 || !strings.Contains(got.Stderr, want) {
			t.Errorf("want exit 2 and %q, got %d:\n%s", want, got.Exit, got.Stderr)
		}
	}
}

func TestARepositoryCannotNameALocalFile(t *testing.T) {
	w := newWorkspace(t)
	g := gitHost(w)
	w.write("web.yaml", fmt.Sprintf(application, "file://"+g.Dir, "v1", "path: deploy"))
	w.pull(g.Host).failsWith("not a URL that can be pulled")
}

func TestASettingsFileCannotSwitchPullingOn(t *testing.T) {
	w := newWorkspace(t)
	host := helmRelease.write(w)
	w.write(".kubevet.yaml", "pull: true\n")
	w.offline("--pull-host", host.Host).failsWith("pull")
	if asked := host.Requests(""); len(asked) > 0 {
		t.Errorf("the host was asked for %s", asked[0].Path)
	}
}
