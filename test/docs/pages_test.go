package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/test/product"
)

func TestRulesPage(t *testing.T) {
	const header = "| Rule | Severity | Finding | What to do |\n|---|---|---|---|\n"
	path := filepath.Join(product.Root(), "docs", "rules.md")
	page, _, _ := strings.Cut(read(t, path), header)
	page += header
	for _, rule := range report.Rules() {
		page += fmt.Sprintf("| `%s` | %s | %s | %s |\n", rule.ID, rule.Severity, rule.Summary, strings.ReplaceAll(rule.Help, "<<", "`<<`"))
	}
	keepCurrent(t, path, page)
}

func TestLinks(t *testing.T) {
	readme := read(t, filepath.Join(product.Root(), "README.md"))
	for _, path := range pages(t) {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(readme, "docs/"+name) {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(read(t, path), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
