package browser

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kubevet/kubevet/test/product"
)

func file(t testing.TB, name, text string) string {
	t.Helper()
	return filepath.Join(product.Folder(t, name, text), name)
}

func TestOpenedFilesAreCheckedTogether(t *testing.T) {
	const namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: default\n  labels: {pod-security.kubernetes.io/enforce: baseline}\n"
	p := visit(t)
	p.openFiles(file(t, "é.yaml", namespace), file(t, "é.yaml", validPod+"  hostPID: true\r\n"))
	p.sees(".files .tab", "é.yaml", "é-2.yaml")
	p.sees(".card h3 .jump", "Pod web é-2.yaml:1", "Namespace default é.yaml:1")
	p.sees(".cm-lintRange")

	p.click(".finding .jump")
	p.sees(".files [aria-current=true]", "é-2.yaml")
	p.sees(".cm-lintRange-error", "true")

	p.press("Close é.yaml")
	p.says(accepted)
}

func TestDroppedFilesKeepTheUsersText(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# é\n" + validPod)
	must(t, err)
	p := visit(t)
	p.paste("# mine")
	p.drop(file(t, "manifest.yaml", utf16), file(t, "logo.png", "\x89PNG\r\n\x1a\n\x00"))
	p.sees(".notice p", "Cannot open logo.png: it is binary, or UTF-16 with no byte order mark.")
	p.sees(".files .tab", "manifest.yaml", "manifest-2.yaml")
	p.holds("# é\n" + validPod)
	p.sees(".drop")
	p.press("manifest.yaml")
	p.holds("# mine")
}

func TestALatin1FileIsReadAndSaidToBeOne(t *testing.T) {
	p := visit(t)
	p.openFiles(file(t, "pod.yaml", "# caf\xe9\n"+validPod))
	p.holds("# café\n" + validPod)
	p.each(".file-note", "e.textContent.split('.')[0]", "This file is not UTF-8, so it was read as Latin-1")
	p.says(accepted)
}

func TestAMendedFileReplacesItsStaleCopy(t *testing.T) {
	p := visit(t)
	p.openFiles(file(t, "pod.yaml", validPod+"  restartPolicy: never\n"))
	p.sees(".cm-lintRange-error", "never")
	p.openFiles(file(t, "pod.yaml", validPod))
	p.says(accepted)
	p.sees(".files .tab", "pod.yaml")
	p.sees(".notice p", "Replaced pod.yaml.")
}

func TestAnEditedFileKeepsItsLineEnds(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	p := visit(t)
	p.openFiles(file(t, "pod.yaml", crlf(validPod+"  restartPolicy: never\n")))
	p.press("Change to Never")
	if got, want := p.downloaded("Download this file", "pod.yaml"), crlf(validPod+"  restartPolicy: Never\n"); got != want {
		t.Errorf("downloaded %q, want %q", got, want)
	}
}

func TestTheFirstPasteReplacesTheExample(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.pasteHere(validPod)
		p.holds(validPod)
		p.says(accepted)

		p.press("Mistakes")
		p.click(".cm-line")
		p.pasteHere(validPod)
		p.holds(validPod)
		p.pasteHere("# the second paste is an edit")
		p.holds(validPod + "# the second paste is an edit")
	})
}

func TestAWordPastedOverAFindingEditsTheExample(t *testing.T) {
	p := visit(t)
	p.click(".finding .jump")
	p.pasteHere("Always")
	p.sees(".finding .position", "18:30", "29:7")
}
