package browser

import (
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/product"
)

// overlays has names and texts by turns. Both overlays share a fault in the base, and prod has one more in its patch.
var overlays = []string{
	"base/kustomization.yaml", "resources: [web.yaml]\n",
	"base/web.yaml", deployment + "          imagePullPolicy: always\n",
	"dev/kustomization.yaml", "resources: [../base]\nnamePrefix: dev-\n",
	"prod/kustomization.yaml", "resources: [../base]\npatches: [{path: replicas.yaml}]\n",
	"prod/replicas.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: -1\n",
}

// within puts files, which are names and texts by turns, in a folder.
func within(folder string, files []string) []string {
	files = slices.Clone(files)
	for i := 0; i < len(files); i += 2 {
		files[i] = folder + "/" + files[i]
	}
	return files
}

// folder writes files into a folder named "app", and returns its path.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	return filepath.Join(product.Folder(t, within("app", files)...), "app")
}

func TestAChartsFindingsLeadToItsValuesAndTemplates(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.press("Helm chart")
		p.sees(".unit-name", "shop with values-prod.yaml", "shop")
		p.sees(".tree .file-name", "shop", "templates", "deployment.yaml", "service.yaml", "Chart.yaml", "values-prod.yaml", "values.yaml")
		p.sees(".tree button:has(.dot.error)", "values-prod.yaml")
		p.sees(".finding .position", "shop/values-prod.yaml:5:15", "shop/values-prod.yaml:8:13", "shop/values-prod.yaml:3:1")
		p.sees(".card:has(.finding.warning) h3", "Unit shop with values-prod.yaml")

		p.press("shop/templates/deployment.yaml:18")
		p.sees(".path", "shop/templates/deployment.yaml")
		p.sees(".cm-lineNumbers .cm-activeLineGutter", "18")
		p.press("shop/values.yaml:9")
		p.sees(".path", "shop/values.yaml")
		p.click(".finding .jump")
		p.selects("shop/values-prod.yaml", "always")

		p.press("Rendered object")
		p.each(".rendered pre", "e.textContent.includes('imagePullPolicy: always')", "true")
		p.press("Change to Always")
		p.each(".rendered pre", "e.textContent.includes('imagePullPolicy: Always')", "true")
	})
}

func TestAFaultThatOverlaysShareIsListedOnce(t *testing.T) {
	p := visit(t)
	p.drop(folder(t, overlays...))
	p.sees(".units li", "app/dev1 object · 1 error", "app/prod1 object · 2 errors")
	p.sees(".finding .position", "15:28", "app/prod/replicas.yaml:5:13")
	p.sees(".shared", "In app/dev and app/prod")

	p.click(".units li:last-child button")
	p.sees(".card .unit", "in app/prod")
	p.sees(".finding .position", "15:28", "app/prod/replicas.yaml:5:13")
	p.click(".finding:last-child .jump")
	p.selects("app/prod/replicas.yaml", "-1")
	p.keys("2")
	p.sees(".finding .position", "15:28")
	p.press("Change to Always")
	p.says(accepted)
	p.sees(".path", "app/base/web.yaml")
	p.sees(".tree button:has(.edited) .file-name", "web.yaml", "replicas.yaml")
}

// Firefox's protocol cannot pick a folder.
func TestAFolderCanBePicked(t *testing.T) {
	p := visit(t)
	must(t, p.driver.pick("#pick-folder", []string{folder(t, overlays...)}))
	p.sees(".unit-name", "app/dev", "app/prod")
}

func TestThePageKnowsWhichRulesAreOfUnits(t *testing.T) {
	source, err := os.ReadFile("../../web/src/state/findings.ts")
	must(t, err)
	_, list, _ := strings.Cut(string(source), "rulesOfUnits = [")
	list, _, _ = strings.Cut(list, "]")
	for _, rule := range finding.Rules() {
		if isListed := strings.Contains(list, toJSON(rule)); isListed != rule.IsOfUnit() {
			t.Errorf("rulesOfUnits lists %s: %t, want %t", rule, isListed, rule.IsOfUnit())
		}
	}
}

// partNames lists the file names of a form, in the order of the alphabet.
func partNames(r *http.Request, body string) (names []string) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	for reader := multipart.NewReader(strings.NewReader(body), parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			slices.Sort(names)
			return names
		}
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		names = append(names, disposition["filename"])
	}
}

func TestOnlyWhatACheckReadsIsSent(t *testing.T) {
	var sent atomic.Value
	p := open(t, serve(t, intercept(service(t, handlers.Config{}), func(_ http.ResponseWriter, r *http.Request, body string) bool {
		sent.Store(partNames(r, body))
		return false
	})), "")
	read := []string{
		"chart/.helmignore", "docs/\n*.mp4\n",
		"chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
		"chart/files/logo.png", "\x89PNG\x00\xff",
		"chart/templates/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nbinaryData:\n  logo: {{ .Files.Get \"files/logo.png\" | b64enc }}\n",
		"overlay/kustomization.yaml", "resources: [pod]\nconfigMapGenerator:\n  - name: b\n    files: [\"conf=settings.conf\"]\n",
		"overlay/pod", validPod,
		"overlay/settings.conf", "a=b\n",
	}
	unread := []string{
		".env", "PASSWORD=x\n", ".git/config.yaml", "a: b\n", "README.md", "# App\n", "main.go", "package main\n", "node_modules/a/package.json", "{}",
		"package-lock.json", "{}", "chart/docs/guide.md", "# Guide\n", "chart/demo.mp4", "\x00", "overlay/later.conf", "c=d\n",
	}
	p.drop(folder(t, slices.Concat(read, unread)...))
	p.says(accepted, "2 units · 3 objects valid", "Judged as a create.")
	var want []string
	for pair := range slices.Chunk(within("app", read), 2) {
		want = append(want, pair[0])
	}
	if got := sent.Load().([]string); !slices.Equal(got, want) {
		t.Errorf("sent %q, want %q", got, want)
	}
	p.sees(".tree p", "Left out: 7 files that no check reads.")
	p.press("Rendered object")
	p.each(".rendered pre", "e.textContent.includes('logo: iVBORwD/')", "true")

	// A file that was left out comes in once an edit names it.
	p.press("kustomization.yaml")
	p.replaceWord("settings", "later")
	p.sees(".tree p", "Left out: 6 files that no check reads.")
	p.says(accepted)
}

func TestAFolderThatIsDeployedExistsEvenWithNoManifests(t *testing.T) {
	p := visit(t)
	p.drop(folder(t, "apps/pod.yaml", validPod, "later/README.md", "# Soon\n", "flux.yaml", fluxKustomization("apps")+fluxKustomization("later")))
	p.sees(".tree p", "Left out: 1 file that no check reads.")
	p.each(".results[data-pending=false] .verdict", "e.classList.contains('error')", "false")
}

func fluxKustomization(name string) string {
	return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\n" +
		"spec:\n  interval: 1m\n  prune: true\n  targetNamespace: shop\n  path: ./" + name + "\n  sourceRef: {kind: GitRepository, name: flux-system}\n"
}

func TestAFileThatIsOpenedIntoAFolderTakesItsPlace(t *testing.T) {
	p := visit(t)
	p.drop(folder(t, overlays...))
	p.sees(".unit-name", "app/dev", "app/prod")
	p.openFiles(file(t, "web.yaml", deployment))
	p.sees(".notice p", "Replaced app/base/web.yaml.")
	p.sees(".finding .position", "app/prod/replicas.yaml:5:13")
}

func TestAFolderThatCannotBeOpenedLeavesTheTextAlone(t *testing.T) {
	p := open(t, serve(t, service(t, handlers.Config{MaxBodyBytes: 2000})), "")
	p.paste(validPod)
	p.says(accepted)
	p.drop(folder(t, "README.md", "# App\n"))
	p.sees(".notice p", "Cannot open app: it holds no YAML or JSON file.")
	p.drop(folder(t, "large.yaml", strings.Repeat("#", 2001)))
	p.sees(".notice p", "Cannot open app: it has more than this server’s limit of 2,000 bytes.")
	p.holds(validPod)

	p.drop(folder(t, "pod.yaml", fixablePod))
	p.sees(".notice p", "Opened app in place of your text.")
	p.click(".notice button")
	p.holds(validPod)
}
