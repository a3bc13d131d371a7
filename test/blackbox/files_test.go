package blackbox

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/product"
)

const fixable = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  port: 80\n"

func TestFix(t *testing.T) {
	const broken = "# keep\r\napiVersion: rbac.authorization.k8s.io/v1beta1 # old\r\nkind: Role\r\nmetadata:\r\n  Name: a\r\n  labels: {é: 1.10, b: no}\r\n"
	dir := product.Folder(t, "a.yaml", "\ufeff"+strings.Replace(broken, "é", "e", 1), "half.yaml", broken+"---\na: [\n")
	before := read(dir, "a.yaml")
	expect(t, dir, "", 1, `+  labels: {e: "1.10", b: "no"}`, "validate", "--diff", "a.yaml")
	expect(t, dir, fixable, 1, `+  port: "80"`, "validate", "--diff", "-")
	if read(dir, "a.yaml") != before {
		t.Error("--diff wrote to the file")
	}
	expect(t, dir, "", 0, "fixed 4 in a.yaml", "validate", "--fix", "a.yaml")
	if want := strings.NewReplacer("v1beta1", "v1", "Name", "name", "1.10", `"1.10"`, "no}", `"no"}`).Replace(before); read(dir, "a.yaml") != want {
		t.Errorf("got %q", read(dir, "a.yaml"))
	}
	if expect(t, dir, "", 1, "1 unreadable", "validate", "--fix", "half.yaml"); !strings.HasPrefix(read(dir, "half.yaml"), broken) {
		t.Error("a file that could not be read whole was changed")
	}
}

func TestFixMendsValuesAndBasesAndNoTemplate(t *testing.T) {
	const template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\ndata:\n  own: 1\n  {{- toYaml .Values.data | nindent 2 }}\n"
	dir := product.Folder(t, "chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n", "chart/templates/a.yaml", template, "prod.yaml", "data:\n  port: 80\n",
		"base/kustomization.yaml", "resources: [a.yaml]\n", "base/a.yaml", fixable, "overlay/kustomization.yaml", "resources: [../base]\n")
	expect(t, dir, "", 1, "fixed 1 in prod.yaml", "validate", "--fix", "chart", "--values", "prod.yaml")
	expect(t, dir, "", 0, "fixed 1 in base/a.yaml", "validate", "--fix", "overlay")
	if read(dir, "prod.yaml") != "data:\n  port: \"80\"\n" || read(dir, "chart/templates/a.yaml") != template {
		t.Errorf("got %q and %q", read(dir, "prod.yaml"), read(dir, "chart/templates/a.yaml"))
	}
}

func TestFixLeavesAValueThatIsAlsoASwitch(t *testing.T) {
	const template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\ndata:\n  log: {{ if .Values.data.debug }}debug{{ else }}info{{ end }}\n  {{- toYaml .Values.data | nindent 2 }}\n"
	dir := product.Folder(t, "Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml", template, "values.yaml", "data:\n  debug: false\n  cache: false\n")
	expect(t, dir, "", 1, "any text is true", "validate", "--fix", ".")
	if got := read(dir, "values.yaml"); got != "data:\n  debug: false\n  cache: \"false\"\n" {
		t.Errorf("got %q", got)
	}
}

func TestADiffOfValuesShowsNoneThatGoIntoASecret(t *testing.T) {
	const template = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  {{- toYaml .Values.login | nindent 2 }}\n"
	dir := product.Folder(t, "Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml", template, "values.yaml", "login:\n  word: hunter2\n  pin: 987654\n")
	got := kubevet(t, dir, "", "validate", "--diff", ".")
	if all := got.Stdout + got.Stderr; !strings.Contains(all, "@@ -3 +3 @@") || strings.Contains(all, "hunter2") || strings.Contains(all, "987654") {
		t.Errorf("got %s", all)
	}
}

func TestFixFollowsNoLinkOutOfTheRepositoryUnlessItIsNamed(t *testing.T) {
	outside := product.Folder(t, "a.yaml", fixable, "repository/.git/HEAD", "ref: refs/heads/main\n")
	dir := filepath.Join(outside, "repository")
	if err := os.Symlink("../a.yaml", filepath.Join(dir, "link.yaml")); err != nil {
		t.Skip(err)
	}
	expect(t, dir, "", 2, "link.yaml was not changed", "validate", "--fix", ".")
	expect(t, dir, "", 0, "fixed 1 in link.yaml", "validate", "--fix", "link.yaml")
}

func TestAFileThatMustNotBeReplacedStays(t *testing.T) {
	dir := product.Folder(t, "locked.yaml", fixable, "linked.yaml", fixable)
	if err := errors.Join(os.Chmod(filepath.Join(dir, "locked.yaml"), 0o444), os.Link(filepath.Join(dir, "linked.yaml"), filepath.Join(dir, "twin"))); err != nil {
		t.Fatal(err)
	}
	expect(t, dir, "", 2, "locked.yaml was not changed: it is read-only", "validate", "--fix", "locked.yaml")
	expect(t, dir, "", 2, "linked.yaml was not changed: it has hard links", "validate", "--fix", "linked.yaml")
	if read(dir, "locked.yaml") != fixable || read(dir, "linked.yaml") != fixable {
		t.Error("a file was changed")
	}
}

func TestAReportNeverReplacesWhatWasRead(t *testing.T) {
	dir := product.Folder(t, "app/a.yaml", goodPod, "crds.yaml", deployment, ".kubevet.yaml", "quiet: true\n")
	if err := os.Symlink("app/a.yaml", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"app/a.yaml", "./app/../app/a.yaml", "link", "crds.yaml", ".kubevet.yaml"} {
		before := read(dir, target)
		if expect(t, dir, "", 2, "stays as it is", "validate", "--context", "crds.yaml", "--report", "junit="+target, "app"); read(dir, target) != before {
			t.Errorf("%s was replaced", target)
		}
	}
	for range 2 {
		expect(t, dir, "", 0, "1 valid", "validate", "--report", "json=app/a.json", "--report", "sarif=app/b.json", "--report", "gitlab=app/c.json", "app")
	}
}

func TestTextAndAReportFileInOneRun(t *testing.T) {
	dir := t.TempDir()
	if expect(t, dir, badPod, 1, "stdin:7:13: error", "validate", "--report", "junit=a.xml", "-"); !strings.Contains(read(dir, "a.xml"), "<failure") {
		t.Error("the report file has no failure")
	}
}

func TestNamesAndLinesInADiffStayText(t *testing.T) {
	dir := product.Folder(t, "a\n::error::b\x1b[2J.yaml", strings.Replace(fixable, "data:\n", "data:\n  text: |\n    ::error::c\n", 1))
	for _, args := range [][]string{{"validate", "--diff", "."}, {"validate", "-o", "github", "."}} {
		got := kubevet(t, dir, "", args...)
		for line := range strings.Lines(got.Stdout + got.Stderr) {
			if strings.HasPrefix(strings.TrimSpace(line), "::error::") || strings.Contains(line, "\x1b") {
				t.Errorf("%v prints %q", args, line)
			}
		}
		if !strings.Contains(got.Stdout, "[2J.yaml") {
			t.Errorf("%v does not name the file: %+v", args, got)
		}
	}
}

func TestSanitizeFiles(t *testing.T) {
	const dirty, latin1 = goodPod + "status: {}\n", "# caf\xe9\n"
	dir := product.Folder(t, "a.yaml", dirty, "half.yaml", dirty+"---\na: [\n", "latin1.yaml", latin1+dirty, "clean.yaml", latin1+goodPod)
	if err := errors.Join(os.Chmod(filepath.Join(dir, "a.yaml"), 0o600), os.Symlink("a.yaml", filepath.Join(dir, "link"))); err != nil {
		t.Fatal(err)
	}
	if got := kubevet(t, dir, "", "sanitize", "a.yaml"); got.Stdout != goodPod || !strings.HasPrefix(got.Stderr, "a.yaml:7: Pod a: remove status") {
		t.Errorf("got %+v", got)
	}
	if got := kubevet(t, dir, "", "sanitize", "clean.yaml"); got.Stdout != latin1+goodPod {
		t.Errorf("a file with nothing to change came back as %q", got.Stdout)
	}
	expect(t, dir, "hello world\n", 0, "stdin:1: not looked at: not a Kubernetes manifest", "sanitize", "-")
	expect(t, dir, "", 1, "could not be read whole", "sanitize", "--write", "half.yaml", "link")
	expect(t, dir, "", 2, "would lose characters", "sanitize", "--write", "latin1.yaml")
	if read(dir, "a.yaml") != goodPod || must(os.Stat(filepath.Join(dir, "a.yaml"))).Mode() != 0o600 ||
		!strings.HasPrefix(read(dir, "half.yaml"), dirty) || read(dir, "latin1.yaml") != latin1+dirty {
		t.Error("the files are not as they should be")
	}
}

func TestSanitizeLeavesTemplatesAlone(t *testing.T) {
	const dirty = goodPod + "status: {}\n"
	dir := product.Folder(t, "chart/Chart.yaml", "name: a\n", "chart/templates/a.yaml", dirty, "ansible.yaml", dirty+"a: {{ b }} c\n", "a.yaml", dirty)
	expect(t, dir, "", 0, "skipped ansible.yaml: a template", "sanitize", "--write", ".")
	if read(dir, "a.yaml") != goodPod || read(dir, "chart/templates/a.yaml") != dirty {
		t.Error("the files are not as they should be")
	}
}
