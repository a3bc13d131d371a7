package gitops

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kubevet/kubevet/test/hosts"
	"github.com/kubevet/kubevet/test/product"
)

func TestADamagedEntryIsAbsent(t *testing.T) {
	forEachProtocol(t, func(t *testing.T, w *workspace, host *hosts.Server, p pulled) {
		w.pull(host.Host).expect(1, p.fault)
		for _, name := range w.cacheFiles() {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			data[len(data)-20] ^= 1
			hosts.WriteFiles(t, filepath.Dir(name), map[string]string{filepath.Base(name): string(data)})
		}
		w.offline().expect(0, "not-pulled")
		w.pull(host.Host).expect(1, p.fault)
	})
}

func TestAnotherLayoutIsNotRead(t *testing.T) {
	w := newWorkspace(t)
	w.pull(helmRelease.write(w).Host).expect(1, helmRelease.fault)
	if err := os.Rename(filepath.Join(w.cache, "v1"), filepath.Join(w.cache, "v2")); err != nil {
		t.Fatal(err)
	}
	w.offline().expect(0, "not-pulled")
}

func TestRunsShareOneCache(t *testing.T) {
	w := newWorkspace(t)
	host := helmRelease.write(w)
	var runs []*exec.Cmd
	for range 4 {
		run := w.command("--pull", "--pull-host", host.Host)
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	for _, run := range runs {
		if err := run.Wait(); run.ProcessState.ExitCode() != 1 {
			t.Errorf("want the fault's exit code, got %v", err)
		}
	}
	if files := w.cacheFiles(); len(files) != 1 {
		t.Errorf("want one entry, got %v", files)
	}
	w.offline().expect(1, helmRelease.fault)
}

func TestTheServiceUsesTheCacheAndNeverPulls(t *testing.T) {
	w := newWorkspace(t)
	host := helmRelease.write(w)
	text, err := os.ReadFile(filepath.Join(w.dir, "web.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	serve := exec.Command(w.binary, "serve", "--listen", "127.0.0.1:0", "--cache-dir", w.cache)
	serve.Env = append(os.Environ(), "KUBEVET_PULL=true", "KUBEVET_PULL_HOST="+host.Host)
	server := product.Start(t, serve)
	upload := func() outcome {
		answer, err := http.Post(server.URL+"/validate?allowEmpty=true", "application/gzip", bytes.NewReader(hosts.Pack(t, map[string]string{"web.yaml": string(text)})))
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		if err != nil {
			t.Fatal(err)
		}
		return outcome{product.Outcome{Stdout: string(body), Exit: answer.StatusCode}, t}
	}

	upload().expect(http.StatusOK, "not-pulled")
	if asked := host.Requests(""); len(asked) > 0 {
		t.Fatalf("the service asked for %s", asked[0].Path)
	}
	w.pull(host.Host)
	upload().expect(http.StatusUnprocessableEntity, helmRelease.fault)
}
