package pull_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/test/hosts"
)

func layer(t *testing.T, mark string) hosts.Layer {
	return hosts.Layer{MediaType: hosts.FluxLayer, Data: hosts.Pack(t, marked(mark))}
}

func app(registry *hosts.OCIRegistry, ref remote.Artifact) remote.Artifact {
	ref.URL = "oci://" + registry.Host + "/team/app"
	return ref
}

func registryConfig(host, login string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(login)))
}

func TestArtifactChoice(t *testing.T) {
	cache := newUser(t).pulling()
	registry := hosts.Registry(t)
	digests := map[string]string{}
	for _, tag := range []string{"latest", "v1.0.0", "1.1.0", "1.2", "2.0.0-rc.1", "2.0.0-test.1"} {
		digests[tag] = registry.Push("team/app", tag, layer(t, tag))
	}
	registry.Push("team/app", "layers", layer(t, "first"), hosts.Layer{MediaType: "x/second", Data: layer(t, "second").Data})
	registry.PushIndex("team/app", "index", [2]string{digests["1.2"], "arm64"}, [2]string{digests["1.1.0"], "amd64"})
	registry.Push("team/app", "text", hosts.Layer{MediaType: "text/plain", Data: []byte("words")})

	for _, tt := range []struct {
		ref            remote.Artifact
		mark, resolved string
	}{
		{remote.Artifact{}, "latest", digests["latest"]},
		{remote.Artifact{Tag: "1.2"}, "1.2", ""},
		{remote.Artifact{Tag: "1.2", SemVer: "1.x"}, "1.1.0", "1.1.0"},
		{remote.Artifact{Tag: "1.2", SemVer: "1.x", Digest: digests["v1.0.0"]}, "v1.0.0", ""},
		{remote.Artifact{SemVer: ">=0.0.0-0"}, "2.0.0-test.1", "2.0.0-test.1"},
		{remote.Artifact{SemVer: ">=0.0.0-0", SemVerFilter: "-rc"}, "2.0.0-rc.1", "2.0.0-rc.1"},
		{remote.Artifact{Tag: "layers"}, "first", ""},
		{remote.Artifact{Tag: "layers", LayerMediaType: "x/second"}, "second", ""},
		{remote.Artifact{Tag: "index"}, "1.1.0", ""},
	} {
		wantContent(t, cache, app(registry, tt.ref), tt.mark, tt.resolved)
	}
	wantError(t, cache, app(registry, remote.Artifact{Tag: "gone"}), remote.ErrNotFound)
	wantError(t, cache, app(registry, remote.Artifact{Tag: "../x"}), "not a tag")
	wantError(t, cache, app(registry, remote.Artifact{Digest: "latest"}), "not a digest")
	wantError(t, cache, app(registry, remote.Artifact{Tag: "text"}), archive.ErrCorrupt)
	wantError(t, cache, app(registry, remote.Artifact{LayerMediaType: "x/third"}), "no layer of type x/third")
	wantError(t, cache, remote.Artifact{URL: "oci://" + registry.Host + "/team/app:1.2"}, pull.ErrBadURL)
}

func TestOnlyLatestMoves(t *testing.T) {
	u := newUser(t)
	registry := hosts.Registry(t)
	for _, mark := range []string{"old", "new"} {
		registry.Push("team/app", "v1", layer(t, mark))
		digest := registry.Push("team/app", "latest", layer(t, mark))
		wantContent(t, u.pulling(), app(registry, remote.Artifact{Tag: "v1"}), "old", "")
		wantContent(t, u.pulling(), app(registry, remote.Artifact{Tag: "latest"}), mark, digest)
	}
}

func TestChartAsAnArtifactKeepsItsFolder(t *testing.T) {
	registry := hosts.Registry(t)
	registry.PushChart("team", "app", "1.0.0+build", nil)
	ref := app(registry, remote.Artifact{SemVer: "1.x", LayerMediaType: hosts.ChartLayer})
	content, err := newUser(t).pulling().Get(t.Context(), ref)
	must(t, err)
	if _, err := fs.Stat(content.Files, "app/Chart.yaml"); err != nil || content.Resolved != "1.0.0_build" {
		t.Errorf("resolved to %s, %v", content.Resolved, err)
	}
}

func TestManifestMustMatchItsDigest(t *testing.T) {
	u := newUser(t)
	registry := hosts.Registry(t)
	digest := registry.Push("team/app", "v1", layer(t, "1"))
	registry.Corrupt("/manifests/")
	wantError(t, u.pulling(), app(registry, remote.Artifact{Tag: "v1"}), pull.ErrDigest)
	wantError(t, u.pulling(), app(registry, remote.Artifact{Digest: digest}), pull.ErrDigest)
}

func TestSavedRegistryLogin(t *testing.T) {
	for _, config := range []string{"helm/registry/config.json", ".docker/config.json"} {
		t.Run(config, func(t *testing.T) {
			u := newUser(t)
			registry := hosts.Registry(t)
			registry.Push("team/app", "v1", layer(t, "1"))
			storage := registry.Mirror()
			registry.Redirect("/blobs/", storage.URL)
			registry.RequireLogin("me", password)
			ref := app(registry, remote.Artifact{Tag: "v1"})

			hosts.WriteFiles(t, u.home, files{config: registryConfig(storage.Host, "me:"+password)})
			wantError(t, u.pulling(), ref, pull.ErrDenied)
			hosts.WriteFiles(t, u.home, files{config: registryConfig(registry.Host, password)})
			wantError(t, u.pulling(), ref, "cannot get the login")

			hosts.WriteFiles(t, u.home, files{config: registryConfig(registry.Host, "me:"+password)})
			wantError(t, u.pulling(registry.Host), ref, storage.Host+" is not allowed")
			wantContent(t, u.pulling(), ref, "1", "")
			wantAnonymous(t, storage)
			u.wantNoPasswordInCache()
		})
	}
}

func TestTokenService(t *testing.T) {
	u := newUser(t)
	registry := hosts.Registry(t)
	digest := registry.Push("team/app", "latest", layer(t, "1"))
	service := registry.RequireToken()
	ref := app(registry, remote.Artifact{})

	wantError(t, u.pulling(registry.Host), ref, service.Host+" is not allowed")
	wantRequests(t, service, "", 0)
	wantContent(t, u.pulling(registry.Host, service.Host), ref, "1", digest)

	service.RequireLogin("me", password)
	wantError(t, u.pulling(), ref, pull.ErrDenied)
	hosts.WriteFiles(t, u.home, files{".docker/config.json": registryConfig(registry.Host, "me:"+password)})
	wantContent(t, u.pulling(), ref, "1", digest)
}

func TestCredentialHelperRunsOnceAndOnlyToPull(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the helper is a shell script")
	}
	u := newUser(t)
	registry := hosts.Registry(t)
	registry.RequireToken().RequireLogin("me", password)
	hosts.WriteFiles(t, u.home, files{
		".docker/config.json": fmt.Sprintf(`{"credHelpers": {%q: "test"}}`, registry.Host),
		"docker-credential-test": "#!/bin/sh\nread -r host\necho \"$host\" >> \"$HOME/asked\"\n" +
			`echo '{"Username": "me", "Secret": "` + password + `"}'`,
	})
	must(t, os.Chmod(filepath.Join(u.home, "docker-credential-test"), 0o700))
	t.Setenv("PATH", u.home)

	cache := u.pulling()
	for _, name := range []string{"one", "two"} {
		registry.Push(name, "v1", layer(t, name))
		ref := remote.Artifact{URL: "oci://" + registry.Host + "/" + name, Tag: "v1"}
		wantError(t, u.offline(), ref, remote.ErrNotPulled)
		wantContent(t, cache, ref, name, "")
	}
	if asked, err := os.ReadFile(filepath.Join(u.home, "asked")); strings.TrimSpace(string(asked)) != registry.Host {
		t.Errorf("the helper was asked for %q, %v", asked, err)
	}
}
