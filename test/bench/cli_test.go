package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
	"github.com/kubevet/kubevet/test/sample"
)

// writeSchemas returns a value for kubeconform's -schema-location.
func writeSchemas(b *testing.B) string {
	b.Helper()
	folder := b.TempDir()
	// The server ends with this step, so that it takes no time from the others.
	b.Run("schemas", func(b *testing.B) {
		server := reference.Start(b, reference.Tool(b, "kube-apiserver-1.34"))
		install(b, server, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", sample.RouteCRD, "/openapi/v2", "com.example.v1.Route")
		server.WriteSchemas(folder)
		report(b)
	})
	return folder + "/{{.ResourceKind}}{{.KindSuffix}}.json"
}

func BenchmarkAgainstKubeconform(b *testing.B) {
	kubevet, kubeconform, schemas := product.Binary(b), reference.Tool(b, "kubeconform"), writeSchemas(b)
	versus := func(name string, rounds int, ours, theirs, path string, flags ...string) {
		b.Run(name, func(b *testing.B) {
			ms := race(rounds,
				command(b, ours, kubevet, append([]string{"validate", "--kubernetes-version", "1.34", path}, flags...)...),
				command(b, theirs, kubeconform, "-strict", "-summary", "-schema-location", schemas, path))
			report(b, "kubevet-ms", ms[0], "kubeconform-ms", ms[1], "times-faster", ms[1]/ms[0])
		})
	}
	versus("deployments", 11, "5000 valid", "Valid: 5000", file(b, stream(objects, false, sample.Deployment)))
	versus("mixed", 11, "5000 valid", "Valid: 5000", file(b, stream(objects, false, sample.Mixed...)))
	versus("mixed-invalid", 11, "5000 invalid", "Invalid: 5000", file(b, stream(objects, true, sample.Mixed...)))
	versus("custom-resources", 11, "5000 valid", "Valid: 5000", file(b, stream(objects, false, sample.Route)), "--context", file(b, sample.RouteCRD))
	versus("one-deployment", 41, "1 valid", "Valid: 1", file(b, stream(1, false, sample.Deployment)))
	versus("one-service", 41, "1 valid", "Valid: 1", file(b, stream(1, false, sample.Service)))
	if *manifests != "" {
		versus("real", 11, " valid", "Errors: 0", builtInObjects(b, func(string) bool { return true }))
		versus("real-without-CRDs", 11, " valid", "Errors: 0", builtInObjects(b, func(kind string) bool { return kind != "CustomResourceDefinition" }))
	}
}

// builtInObjects copies the files under -manifests with only those documents that both tools have rules for.
func builtInObjects(b *testing.B, wanted func(kind string) bool) string {
	b.Helper()
	if _, err := policy.New(policy.Config{KubernetesVersion: "1.34"}); err != nil {
		b.Fatal(err)
	}
	var files []string
	err := filepath.WalkDir(*manifests, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".yaml") && !strings.HasSuffix(path, ".yml") {
			return err
		}
		data, err := os.ReadFile(path)
		kept := ""
		for document := range manifest.Split(path, manifest.NewSource(path, data).Text, manifest.DefaultLimits) {
			found := document.Parse(manifest.DefaultLimits).Objects
			if len(found) == 1 && len(found[0].Faults()) == 0 && apiserver.Lookup(found[0].APIVersion, found[0].Kind) != nil && wanted(found[0].Kind) {
				kept += "---\n" + string(document.Text) + "\n"
			}
		}
		if kept != "" {
			files = append(files, fmt.Sprint(len(files), ".yaml"), kept)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return product.Folder(b, files...)
}

func BenchmarkAgainstKubectlValidate(b *testing.B) {
	// It asks the current cluster for schemas first, and there must be none.
	b.Setenv("KUBECONFIG", file(b, ""))
	input, crds := file(b, stream(objects, false, sample.Route)), product.Folder(b, "route.yaml", sample.RouteCRD)
	ms := race(3,
		command(b, "5000 valid", product.Binary(b), "validate", "--context", crds, input),
		command(b, "OK", reference.Tool(b, "kubectl-validate"), "--version", "1.30", "--local-crds", crds, input))
	report(b, "kubevet-ms", ms[0], "kubectl-validate-ms", ms[1], "times-faster", ms[1]/ms[0])
}

// BenchmarkCommands gives each command's time as a multiple of validate's on the same files.
func BenchmarkCommands(b *testing.B) {
	kubevet := product.Binary(b)
	for count, rounds := range map[int]int{1: 21, objects: 3} {
		exported := stream(count, false, sample.Exported)
		workloads, changed := file(b, exported), file(b, strings.ReplaceAll(exported, "/healthz", "/ready"))
		broken, autoscalers := file(b, stream(count, true, sample.Mixed...)), file(b, stream(count, false, sample.VPA))
		versus := func(name, says string, args []string, inputs ...string) {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				ms := race(rounds, command(b, says, kubevet, args...), command(b, "on Kubernetes", kubevet, append([]string{"validate"}, inputs...)...))
				report(b, "ms", ms[0], "times-validate", ms[0]/ms[1])
			})
		}
		valid := fmt.Sprint(count, " valid")
		versus("qos", valid, []string{"qos", workloads}, workloads)
		versus("sanitize", "remove status", []string{"sanitize", workloads}, workloads)
		versus("vpa", valid, []string{"validate", "--as", "vpa", autoscalers}, autoscalers)
		versus("update", valid, []string{"validate", "--previous", workloads, changed}, workloads, file(b, strings.ReplaceAll(exported, "\n  name: ", "\n  name: b")))
		for _, format := range formats {
			versus(format, fmt.Sprint(count, " invalid"), []string{"validate", "-o", format, broken}, broken)
		}
	}
}

var formats = []string{"json", "sarif", "junit", "github", "gitlab", "markdown"}
