package pull_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/test/hosts"
)

// chartHost is a Helm repository or a registry, with versions of the chart "web".
type chartHost struct {
	*hosts.Server
	url      string
	add      func(version string, files files)
	download string // a part of the path of each chart's archive
}

func (h chartHost) chart(version string) remote.Chart {
	return remote.Chart{Repository: h.url, Name: "web", Version: version}
}

func onEachChartHost(t *testing.T, test func(t *testing.T, u user, host chartHost)) {
	t.Run("repository", func(t *testing.T) {
		repository := hosts.Helm(t)
		add := func(version string, files files) { repository.Add("web", version, files) }
		test(t, newUser(t), chartHost{repository.Server, repository.URL + "/", add, ".tgz"})
	})
	t.Run("registry", func(t *testing.T) {
		registry := hosts.Registry(t)
		add := func(version string, files files) { registry.PushChart("charts", "web", version, files) }
		test(t, newUser(t), chartHost{registry.Server, "oci://" + registry.Host + "/charts", add, "/blobs/"})
	})
}

func (u user) saveRepository(url, settings string) {
	hosts.WriteFiles(u.t, u.home, files{"helm/repositories.yaml": fmt.Sprintf("repositories: [{url: %q, %s}]", url, settings)})
}

func TestChartVersions(t *testing.T) {
	onEachChartHost(t, func(t *testing.T, u user, host chartHost) {
		for _, version := range []string{"1.9.0", "1.10.0+build", "1.2.0", "2.0.0", "3.0.0-rc.1"} {
			host.add(version, marked(version))
		}
		cache := u.pulling()
		for _, tt := range []struct{ wanted, got, resolved string }{
			{"1.2.0", "1.2.0", ""},
			{"1.10.0+build", "1.10.0+build", ""},
			{"1.x", "1.10.0+build", "1.10.0+build"},
			{"1.9", "1.9.0", "1.9.0"},
			{"", "2.0.0", "2.0.0"},
			{">=2.0.0-0", "3.0.0-rc.1", "3.0.0-rc.1"},
		} {
			wantContent(t, cache, host.chart(tt.wanted), tt.got, tt.resolved)
			wantContent(t, u.offline(), host.chart(tt.wanted), tt.got, tt.resolved)
		}
		wantError(t, cache, host.chart("4.0.0"), remote.ErrNotFound)
		wantError(t, cache, host.chart("4.x"), remote.ErrNotFound)
		wantError(t, cache, host.chart("newest"), "not a version or a range")
		wantError(t, cache, remote.Chart{Repository: host.url, Name: "db"}, remote.ErrNotFound)

		content, err := cache.Get(t.Context(), host.chart(""))
		must(t, err)
		_, err = fs.Stat(content.Files, "Chart.yaml")
		must(t, err)
	})
}

func TestOnlyARangeIsResolvedAgain(t *testing.T) {
	onEachChartHost(t, func(t *testing.T, u user, host chartHost) {
		host.add("1.0.0", marked("old"))
		wantContent(t, u.pulling(), host.chart("1.x"), "old", "1.0.0")
		wantContent(t, u.pulling(), host.chart("1.x"), "old", "1.0.0")
		wantRequests(t, host.Server, host.download, 1)

		host.add("1.1.0", marked("new"))
		wantContent(t, u.offline(), host.chart("1.x"), "old", "1.0.0")
		wantContent(t, u.pulling(), host.chart("1.x"), "new", "1.1.0")

		wantContent(t, u.pulling(), host.chart("1.0.0"), "old", "")
		host.Close()
		wantContent(t, u.pulling(), host.chart("1.0.0"), "old", "")
	})
}

func TestChartFaults(t *testing.T) {
	onEachChartHost(t, func(t *testing.T, u user, host chartHost) {
		host.add("1.0.0", marked("1"))
		host.add("2.0.0", marked(strings.Repeat("x", 100_000)))
		host.Cut(host.download, 2)
		wantContent(t, u.pulling(), host.chart("1.0.0"), "1", "")

		small := u.pulling()
		small.SetLimits(10_000, archive.Limits{Bytes: 10_000})
		wantError(t, small, host.chart("2.0.0"), archive.ErrTooLarge)

		host.Corrupt(host.download)
		wantError(t, u.pulling(), host.chart("2.0.0"), pull.ErrDigest)
		wantError(t, u.offline(), host.chart("2.0.0"), remote.ErrNotPulled)
	})
}

func TestChartWithALoginInItsURL(t *testing.T) {
	onEachChartHost(t, func(t *testing.T, u user, host chartHost) {
		host.add("1.0.0", marked("1"))
		host.RequireLogin("me", password)
		wantError(t, u.pulling(), host.chart("1.0.0"), pull.ErrDenied)
		wantError(t, u.pulling(), remote.Chart{Repository: withLogin(host.url, password+"x"), Name: "web"}, pull.ErrDenied)
		wantContent(t, u.pulling(), remote.Chart{Repository: withLogin(host.url, password), Name: "web"}, "1", "1.0.0")
		u.wantNoPasswordInCache()
	})
}

func TestIndexIsReadOnce(t *testing.T) {
	cache := newUser(t).pulling()
	repository := hosts.Helm(t)
	repository.Add("web", "v1.0.0", marked("web"))
	repository.Add("db", "1.0.0", marked("db"))
	wantContent(t, cache, remote.Chart{Repository: repository.URL, Name: "web", Version: "1.0.0"}, "web", "")
	wantContent(t, cache, remote.Chart{Repository: repository.URL + "/", Name: "db"}, "db", "1.0.0")
	wantRequests(t, repository.Server, "index.yaml", 1)
}

func TestIndexesAsHostsServeThem(t *testing.T) {
	cache := newUser(t).pulling()
	server := hosts.Files(t, files{
		"json/index.yaml": `{"apiVersion": "v1", "entries": {"web": [null, {"version": "1.0.0", "urls": ["..\/web.tgz"]}]}}`,
		"page/index.yaml": "<html>" + password,
		"web.tgz":         string(hosts.PackChart(t, "renamed", "1.0.0", marked("1"))),
	})
	server.Intercept("", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.RawQuery != "sig=1" {
			w.WriteHeader(http.StatusForbidden)
		}
		next.ServeHTTP(w, r)
	})
	wantContent(t, cache, remote.Chart{Repository: server.URL + "/json?sig=1", Name: "web"}, "1", "1.0.0")
	wantError(t, cache, remote.Chart{Repository: server.URL + "/page?sig=1", Name: "web"}, "not the index")
}

func TestChartThatIsServedAsGzipEncoded(t *testing.T) {
	repository := hosts.Helm(t)
	repository.Add("web", "1.0.0", marked("1"))
	repository.Intercept(".tgz", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("Content-Encoding", "gzip")
		next.ServeHTTP(w, r)
	})
	wantContent(t, newUser(t).pulling(), remote.Chart{Repository: repository.URL, Name: "web"}, "1", "1.0.0")
}

func TestIndexMayPointToARegistry(t *testing.T) {
	repository, registry := hosts.Helm(t), hosts.Registry(t)
	registry.PushChart("charts", "web", "1.0.0", marked("1"))
	repository.List("web", "1.0.0", "oci://"+registry.Host+"/charts/web:1.0.0")
	wantContent(t, newUser(t).pulling(), remote.Chart{Repository: repository.URL, Name: "web", Version: "1.x"}, "1", "1.0.0")
}

func TestSavedLoginStaysWithItsRepository(t *testing.T) {
	u := newUser(t)
	repository, other := hosts.Helm(t), hosts.Helm(t)
	repository.Add("own", "1.0.0", marked("own"))
	repository.Add("moved", "1.0.0", marked("moved"))
	other.Add("moved", "1.0.0", marked("moved"))
	other.Add("listed", "1.0.0", marked("listed"))
	repository.List("listed", "1.0.0", other.URL+"/listed-1.0.0.tgz")
	repository.Redirect("moved", other.URL)
	repository.RequireLogin("me", password)
	u.saveRepository(repository.URL+"/", "username: me, pass_credentials_all: true, password: "+password)

	wantError(t, u.pulling(repository.Host), remote.Chart{Repository: repository.URL, Name: "listed"}, other.Host+" is not allowed")
	for _, name := range []string{"own", "moved", "listed"} {
		wantContent(t, u.pulling(), remote.Chart{Repository: repository.URL, Name: name}, name, "1.0.0")
	}
	wantContent(t, u.pulling(), remote.Chart{Repository: other.URL, Name: "moved"}, "moved", "1.0.0")
	wantError(t, u.pulling(), remote.Chart{Repository: repository.URL + "/team", Name: "own"}, pull.ErrDenied)
	wantAnonymous(t, other.Server)
	u.wantNoPasswordInCache()
}

func TestRepositoryOverTLS(t *testing.T) {
	u := newUser(t)
	plain := hosts.Helm(t)
	plain.Add("web", "1.0.0", marked("1"))
	secure, certificate := hosts.ServeTLS(t, plain)
	ref := remote.Chart{Repository: secure.URL, Name: "web"}
	wantError(t, u.pulling(), ref, "certificate")

	hosts.WriteFiles(t, u.home, files{"ca.pem": certificate})
	u.saveRepository(secure.URL, fmt.Sprintf("caFile: %q", filepath.Join(u.home, "ca.pem")))
	wantContent(t, u.pulling(), ref, "1", "1.0.0")

	secure.Redirect("", plain.URL)
	wantError(t, u.pulling(), ref, "from HTTPS to plain HTTP")
}
