package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"golang.org/x/text/encoding/unicode"
)

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (p *tab) choose(paths ...string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
}

func TestOpenedFilesAreCheckedTogether(t *testing.T) {
	const namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: default\n  labels: {pod-security.kubernetes.io/enforce: baseline}\n"
	p := visit(t)
	p.choose(file(t, "é.yaml", namespace), file(t, "é.yaml", validPod+"  hostPID: true\r\n"))
	p.sees(".files .tab", "é.yaml", "é-2.yaml")
	p.sees(".card h3 .jump", "Pod web é-2.yaml:1", "Namespace default é.yaml:1")
	p.sees(".cm-lintRange")

	p.click(".finding .jump")
	p.sees(".files [aria-current=true]", "é-2.yaml")
	p.sees(".cm-lintRange-error", "true")

	p.click(`[aria-label="Close é.yaml"]`)
	p.says(accepted)
}

func TestDroppedFilesKeepTheUsersText(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# é\n" + validPod)
	must(t, err)
	p := visit(t)
	p.paste("# mine")
	data := &input.DragData{Items: []*input.DragDataItem{}, DragOperationsMask: 1, Files: []string{file(t, "pod.yaml", utf16), file(t, "logo.png", "\x89PNG")}}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		command(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 200, Y: 150, Data: data})
	}
	p.sees(".notice p", "logo.png is not a text file.")
	p.sees(".files .tab", "manifest.yaml", "pod.yaml")
	p.holds("# é\n" + validPod)
	p.sees(".drop")
	p.press("manifest.yaml")
	p.holds("# mine")
}
