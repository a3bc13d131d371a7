package blackbox

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/moby/moby/api/types/container"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"

	"github.com/kubevet/kubevet/test/product"
)

// TestServiceInTheImage builds the Dockerfile's last stage around a binary from here, so that no image is pulled.
func TestServiceInTheImage(t *testing.T) {
	dockerfile := string(must(os.ReadFile(filepath.Join(product.Root(), "deploy", "Dockerfile"))))
	lastStage := strings.Replace(dockerfile[strings.LastIndex(dockerfile, "FROM "):], "--from=build /src/bin/kubevet", "kubevet", 1)
	if !strings.HasPrefix(lastStage, "FROM scratch\n") || strings.Contains(lastStage, "--from") {
		t.Fatalf("the last stage does not stand alone:\n%s", lastStage)
	}
	if runtime.GOOS != "linux" {
		t.Skip("the image was not tested: it needs a Linux binary")
	}
	// The reaper is an image of its own.
	t.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true")
	testcontainers.SkipIfProviderIsNotHealthy(t)

	dir := product.Folder(t, "Dockerfile", lastStage)
	if err := os.WriteFile(filepath.Join(dir, "kubevet"), must(os.ReadFile(product.Binary(t))), 0o755); err != nil {
		t.Fatal(err)
	}
	running, err := testcontainers.Run(t.Context(), "",
		testcontainers.WithDockerfile(testcontainers.FromDockerfile{Context: dir}),
		testcontainers.WithExposedPorts("8080/tcp"),
		testcontainers.WithHostConfigModifier(func(host *container.HostConfig) { host.Memory, host.ReadonlyRootfs = 512<<20, true }),
		testcontainers.WithWaitStrategy(wait.ForHealthCheck()),
	)
	testcontainers.CleanupContainer(t, running)
	if err != nil {
		t.Fatal(err)
	}
	testService(t, must(running.PortEndpoint(t.Context(), "8080/tcp", "http")))
}
