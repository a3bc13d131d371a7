package gitops

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/hosts"
)

func helmHost(w *workspace) *hosts.HelmRepository {
	h := hosts.Helm(w.t)
	h.Add("web", "1.0.0", chart)
	return h
}

func registryHost(w *workspace) *hosts.OCIRegistry {
	r := hosts.Registry(w.t)
	r.PushChart("charts", "web", "1.0.0", chart)
	r.Push("manifests", "v1", hosts.Layer{MediaType: hosts.FluxLayer, Data: hosts.Pack(w.t, manifests)})
	return r
}

func gitHost(w *workspace) *hosts.GitServer {
	g := hosts.Git(w.t)
	g.Commit(manifests)
	g.Git("tag", "v1")
	return g
}

// pulled is a repository that names one remote source at a pinned version, and has one fault that only its content shows.
type pulled struct {
	name string
	// write starts the host, and returns it.
	write func(w *workspace) *hosts.Server
	// content is a part of the path at which the host serves the files themselves.
	content, fault string
}

var (
	helmRelease = pulled{"a HelmRelease from a Helm repository", func(w *workspace) *hosts.Server {
		h := helmHost(w)
		w.write("web.yaml", fmt.Sprintf(release, "9GB", "1.0.0"), fmt.Sprintf(source, "HelmRepository", h.URL, ""))
		return h.Server
	}, ".tgz", "web.yaml:7"}

	ociRelease = pulled{"a HelmRelease from an OCIRepository", func(w *workspace) *hosts.Server {
		r := registryHost(w)
		w.write("web.yaml", releaseByRef, fmt.Sprintf(source, "OCIRepository", "oci://"+r.Host+"/charts/web", "ref: {tag: 1.0.0}"))
		return r.Server
	}, "/blobs/", "web.yaml:7"}

	gitKustomization = pulled{"a Kustomization from a GitRepository", func(w *workspace) *hosts.Server {
		g := gitHost(w)
		w.write("web.yaml", fmt.Sprintf(fluxKustomization, "GitRepository"), fmt.Sprintf(source, "GitRepository", g.Remote, "ref: {tag: v1}"))
		return g.Server
	}, "/git-upload-pack", "web.yaml:6"}

	// eachProtocol is for what the kind of deployer has no bearing on.
	eachProtocol = []pulled{helmRelease, ociRelease, gitKustomization}
)

var otherSources = []pulled{
	{name: "a HelmRelease from a HelmRepository that is a registry", fault: "web.yaml:7", write: func(w *workspace) *hosts.Server {
		r := registryHost(w)
		w.write("web.yaml", fmt.Sprintf(release, "9GB", "1.0.0"), fmt.Sprintf(source, "HelmRepository", "oci://"+r.Host+"/charts", "type: oci"))
		return r.Server
	}},
	{name: "a Kustomization from an OCIRepository", fault: "web.yaml:6", write: func(w *workspace) *hosts.Server {
		r := registryHost(w)
		w.write("web.yaml", fmt.Sprintf(fluxKustomization, "OCIRepository"), fmt.Sprintf(source, "OCIRepository", "oci://"+r.Host+"/manifests", "ref: {tag: v1}"))
		return r.Server
	}},
	{name: "an Application from a Helm repository", fault: "web.yaml:13", write: func(w *workspace) *hosts.Server {
		h := helmHost(w)
		w.write("web.yaml", fmt.Sprintf(application, h.URL, "1.0.0", "chart: web"+badParameter))
		return h.Server
	}},
	{name: "an Application with a chart in a registry", fault: "web.yaml:13", write: func(w *workspace) *hosts.Server {
		r := registryHost(w)
		w.write("web.yaml", fmt.Sprintf(application, r.Host+"/charts", "1.0.0", "chart: web"+badParameter))
		return r.Server
	}},
	{name: "an Application from an OCI artifact", fault: "web.yaml:13", write: func(w *workspace) *hosts.Server {
		r := registryHost(w)
		w.write("web.yaml", fmt.Sprintf(application, "oci://"+r.Host+"/charts/web", "1.0.0", "path: ."+badParameter))
		return r.Server
	}},
	{name: "an Application from git", fault: "web.yaml:11", write: func(w *workspace) *hosts.Server {
		g := gitHost(w)
		w.write("web.yaml", fmt.Sprintf(application, g.Remote, "v1", "path: deploy\n    kustomize:\n      namePrefix: Bad_"))
		return g.Server
	}},
	{name: "a remote base", fault: "kustomization.yaml:1", write: func(w *workspace) *hosts.Server {
		g := gitHost(w)
		w.write("kustomization.yaml", "namePrefix: Bad_\nresources:\n  - "+g.Remote+"//deploy?ref=v1\n")
		return g.Server
	}},
	{name: "a chart's dependency", fault: "values.yaml:2", write: func(w *workspace) *hosts.Server {
		h := helmHost(w)
		w.write("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n  - name: web\n    version: 1.0.0\n    repository: "+h.URL+"\n")
		w.write("values.yaml", "web:\n  size: 9GB\n")
		return h.Server
	}},
}

func TestEachSourceIsPulledOnce(t *testing.T) {
	for _, p := range slices.Concat(eachProtocol, otherSources) {
		t.Run(p.name, func(t *testing.T) {
			w := newWorkspace(t)
			host := p.write(w)
			w.offline().expect(0, "not-pulled")
			if asked := host.Requests(""); len(asked) > 0 {
				t.Fatalf("without --pull, the host was asked for %s", asked[0].Path)
			}

			first := w.pull(host.Host).expect(1, p.fault)
			if strings.Count(first.Stderr, "pulling ") != 1 {
				t.Errorf("want one line of progress, got %q", first.Stderr)
			}
			asked := len(host.Requests(""))
			for _, later := range []outcome{w.offline(), w.pull(host.Host)} {
				if later.Stdout != first.Stdout || strings.Contains(later.Stderr, "pulling ") {
					t.Errorf("a later run differs:\n%s%s", later.Stdout, later.Stderr)
				}
			}
			if more := host.Requests("")[asked:]; len(more) > 0 {
				t.Errorf("a later run asked for %s", more[0].Path)
			}
		})
	}
}

func TestARangeIsResolvedAgainOnlyWithPull(t *testing.T) {
	w := newWorkspace(t)
	h := helmHost(w)
	w.write("web.yaml", fmt.Sprintf(release, "1Gi", "1.x"), fmt.Sprintf(source, "HelmRepository", h.URL, ""))
	resolvesTo := func(o outcome, version string) {
		t.Helper()
		if got, want := o.report().Resolved, []api.Resolved{{Source: h.URL + "/web@1.x", Version: version}}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	resolvesTo(w.pull(h.Host), "1.0.0")
	h.Add("web", "1.1.0", chart)
	h.Add("web", "2.0.0", chart)
	resolvesTo(w.offline(), "1.0.0")
	resolvesTo(w.pull(h.Host), "1.1.0")
	if text := w.offline("--output", "text").Stdout; !strings.Contains(text, "1.1.0") {
		t.Errorf("the text does not name the version:\n%s", text)
	}
}

func TestABranchIsFollowedOnlyWithPull(t *testing.T) {
	w := newWorkspace(t)
	g := gitHost(w)
	w.write("web.yaml", fmt.Sprintf(application, g.Remote, "main", "path: deploy"))
	w.pull(g.Host).expect(0, soundClaim)
	commit := g.Commit(map[string]string{"deploy/claim.yaml": fmt.Sprintf(claim, "9GB")})
	w.offline().expect(0, soundClaim)
	if later := w.pull(g.Host); later.Exit != 1 || !strings.Contains(later.report().Resolved[0].Version, commit) {
		t.Errorf("want the fault of commit %s, got:\n%s", commit, later.Stdout)
	}
}

func TestAPathThatThePulledRepositoryLacksIsAnError(t *testing.T) {
	w := newWorkspace(t)
	g := gitHost(w)
	w.write("web.yaml", fmt.Sprintf(application, g.Remote, "v1", "path: deplyo"))
	w.pull(g.Host).expect(1, "web.yaml:9")
}

func TestAPackagedChartIsExtractedByAnArtifactGenerator(t *testing.T) {
	w := newWorkspace(t)
	w.write("charts/web-1.0.0.tgz", string(hosts.PackChart(t, "web", "1.0.0", chart)))
	w.write("web.yaml", strings.Replace(releaseByRef, "OCIRepository", "ExternalArtifact", 1), `apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata:
  name: charts
spec:
  sources:
    - alias: repo
      kind: GitRepository
      name: flux-system
  artifacts:
    - name: upstream
      copy:
        - from: "@repo/charts/**/*.tgz"
          to: "@artifact/"
          strategy: Extract
`)
	w.offline().expect(1, "web.yaml:7")
}
