package bench

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
	"github.com/kubevet/kubevet/test/sample"
)

var (
	repositories = flag.String("repositories", "", "folders of real repositories to time too, with commas between")
	catalog      = flag.String("catalog", "", "a folder with a copy of datreeio/CRDs-catalog, for both sides")
)

// repository is a folder, and what kubevet says of it.
type repository struct {
	name, folder string
	report       api.Report
}

func validateFlags() []string {
	flags := []string{"validate", "--kubernetes-version", "1.34", "--quiet", "--cache-dir", filepath.Join(os.TempDir(), "kubevet-no-cache")}
	if *catalog != "" {
		flags = append(flags, "--catalog", *catalog)
	}
	return flags
}

func allRepositories(b *testing.B) (all []*repository) {
	b.Helper()
	all = []*repository{
		{name: "charts", folder: product.Folder(b, sample.Charts(*seed, 30)...)},
		{name: "overlays", folder: product.Folder(b, sample.Overlays(*seed, 40)...)},
	}
	for folder := range strings.FieldsFuncSeq(*repositories, func(r rune) bool { return r == ',' }) {
		all = append(all, &repository{name: filepath.Base(folder), folder: folder})
	}
	return all
}

func (r *repository) survey(b *testing.B) {
	b.Helper()
	b.Chdir(r.folder)
	got := product.Run(b, exec.Command(product.Binary(b), append(validateFlags(), "-o", "json", ".")...))
	if err := json.Unmarshal([]byte(got.Stdout), &r.report); err != nil {
		b.Fatal(err, got.Stderr)
	}
}

// units lists those that the report names. A kustomization with a remote base is left out, since kustomize would fetch that.
func (r *repository) units() (units []string) {
	var remote []string
	for _, result := range r.report.Results {
		if result.Skip == api.SkipCodeNotPulled && strings.Contains(strings.ToLower(result.Source), "kustomization") {
			remote = append(remote, result.Unit)
		}
		if result.Unit != "" && !slices.Contains(units, result.Unit) {
			units = append(units, result.Unit)
		}
	}
	return slices.DeleteFunc(units, func(unit string) bool { return slices.Contains(remote, unit) })
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// renderCommands are what people's scripts run: helm template for each chart and values file, and kustomize build
// for each overlay and each Flux Kustomization's path.
func (r *repository) renderCommands(b *testing.B) (commands []string) {
	b.Helper()
	helm, kustomize := reference.Tool(b, "helm"), reference.Tool(b, "kustomize")
	fluxPaths := r.fluxPaths(b)
	for _, unit := range r.units() {
		folder, values, hasValues := strings.Cut(unit, " with ")
		if kind, name, isDeployer := strings.Cut(unit, " "); isDeployer && kind == "Kustomization" {
			folder = fluxPaths[filepath.Base(strings.Fields(name)[0])]
		}
		switch {
		case hasValues:
			commands = append(commands, fmt.Sprintf("%s template --kube-version 1.34.0 --include-crds %s --values %[2]s/%s", helm, folder, values))
		case exists(folder, "Chart.yaml"):
			commands = append(commands, fmt.Sprintf("%s template --kube-version 1.34.0 --include-crds %s", helm, folder))
		case exists(folder, "kustomization.yaml"):
			commands = append(commands, fmt.Sprintf("%s build --load-restrictor LoadRestrictionsNone %s", kustomize, folder))
		}
	}
	return commands
}

// fluxPaths gives each Flux Kustomization's path by its name.
func (r *repository) fluxPaths(b *testing.B) map[string]string {
	b.Helper()
	paths := map[string]string{}
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		text, _ := os.ReadFile(name) // a broken link has no objects
		for document := range manifest.Split(name, text, manifest.DefaultLimits) {
			for _, o := range document.Parse(manifest.DefaultLimits).Objects {
				if o.Group() == "kustomize.toolkit.fluxcd.io" {
					paths[o.Name] = o.Root.Text("spec.path")
				}
			}
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return paths
}

func BenchmarkAgainstRenderScripts(b *testing.B) {
	check := fmt.Sprintf("%s -strict -summary -ignore-missing-schemas -schema-location '%s'", reference.Tool(b, "kubeconform"), writeSchemas(b))
	if *catalog != "" {
		check += fmt.Sprintf(" -schema-location '%s/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json'", *catalog)
	}
	for _, r := range allRepositories(b) {
		b.Run(r.name, func(b *testing.B) {
			r.survey(b)
			commands := r.renderCommands(b)
			script := file(b, strings.Join(commands, " | "+check+"\n")+" | "+check+"\n")
			ms := race(3,
				command(b, fmt.Sprint(r.report.Summary.Valid, " valid"), product.Binary(b), append(validateFlags(), ".")...),
				command(b, "Summary: ", "sh", "-c", fmt.Sprintf("tr '\\n' '\\0' <%s | xargs -0 -n 1 -P %d sh -c 2>/dev/null", script, runtime.NumCPU())))
			report(b, "kubevet-ms", ms[0], "script-ms", ms[1], "times-faster", ms[1]/ms[0],
				"units", float64(r.report.Summary.Units), "scripted", float64(len(commands)), "objects", float64(r.report.Summary.Objects))
		})
	}
}

// changes are what a pull request does to a kustomization.
var changes = map[string]func(kustomization map[string]any){
	"deployments": func(k map[string]any) {
		patches, _ := k["patches"].([]any)
		k["patches"] = append(patches, map[string]any{
			"target": map[string]any{"kind": "Deployment"}, "patch": `[{"op": "add", "path": "/spec/minReadySeconds", "value": 7}]`,
		})
	},
	"every-object": func(k map[string]any) { k["commonAnnotations"] = map[string]any{"example.com/changed": "yes"} },
}

// BenchmarkPullRequest changes each of a few overlays in turn, and gives the checks as shares of a full run.
func BenchmarkPullRequest(b *testing.B) {
	const tried = 7
	for _, r := range allRepositories(b) {
		b.Run(r.name, func(b *testing.B) {
			r.survey(b)
			overlays := slices.DeleteFunc(r.units(), func(unit string) bool { return !exists(unit, "kustomization.yaml") })
			if len(overlays) < tried {
				b.Skip("it has too few overlays")
			}
			b.Chdir(b.TempDir())
			command(b, "committed", "sh", "-ec", `cp -R "$0"/. . && rm -rf .git && git init -q && git add . &&
				git -c user.name=bench -c user.email=bench@example.com commit -qm start && echo committed`, r.folder)()
			for name, change := range changes {
				b.Run(name, func(b *testing.B) {
					work := []func(){command(b, " valid", product.Binary(b), append(validateFlags(), ".")...)}
					for i := range tried {
						overlay := overlays[(i*len(overlays)/tried+int(*seed))%len(overlays)]
						work = append(work, withChange(b, filepath.Join(overlay, "kustomization.yaml"), change,
							command(b, "on Kubernetes", product.Binary(b), append(validateFlags(), "--base", "HEAD", "--only-new", ".")...)))
					}
					ms := race(3, work...)
					sorted := slices.Sorted(slices.Values(ms[1:]))
					report(b, "full-ms", ms[0], "median-change-ms", sorted[tried/2], "median-share", sorted[tried/2]/ms[0], "slowest-share", sorted[tried-1]/ms[0])
				})
			}
		})
	}
}

func withChange(b *testing.B, kustomization string, change func(map[string]any), work func()) func() {
	b.Helper()
	write := func(text []byte) {
		if err := os.WriteFile(kustomization, text, 0o644); err != nil {
			b.Fatal(err)
		}
	}
	var settings map[string]any
	before, err := os.ReadFile(kustomization)
	if err := cmp.Or(err, yaml.Unmarshal(before, &settings)); err != nil {
		b.Fatal(err)
	}
	change(settings)
	after, _ := yaml.Marshal(settings) // it has come from YAML
	return func() {
		write(after)
		work()
		write(before)
	}
}

// BenchmarkLargeRepositories compares ten times the usual size with the usual one, through the CLI and as an archive.
func BenchmarkLargeRepositories(b *testing.B) {
	url := product.Serve(b, "--request-timeout", "5m").URL
	for name, filesOf := range map[string]func(uint64, int) []string{"charts": sample.Charts, "overlays": sample.Overlays} {
		b.Run(name, func(b *testing.B) {
			var work []func()
			for _, count := range []int{30, 300} {
				files := filesOf(*seed, count)
				archive := string(sample.Archive(files...))
				work = append(work, command(b, `\d+ valid(, \d+ warnings?)?\n`, product.Binary(b), "validate", product.Folder(b, files...)), func() {
					if status, body := send(b, httpClient, url+"/validate", "", strings.NewReader(archive)); status != 200 {
						b.Fatal(status, tail(body))
					}
				})
			}
			ms := race(1, work...)
			report(b, "cli-ms", ms[0], "http-ms", ms[1], "cli-times-for-10x", ms[2]/ms[0], "http-times-for-10x", ms[3]/ms[1])
		})
	}
}
