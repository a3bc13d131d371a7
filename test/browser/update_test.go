package browser

import (
	"strings"
	"testing"
)

const (
	acceptedUpdate = accepted + " update"
	refusedUpdate  = refused + " update"

	deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: web}
    spec:
      containers:
        - name: web
          image: nginx
`
)

func TestAChangedSelectorIsRefusedAsAnUpdate(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.paste(deployment)
		p.says(accepted, "1 object valid", "Judged as a create.")
		p.press("Take the current text")
		p.says(acceptedUpdate, "1 object valid", "Judged as an update.")

		p.replaceWord("{app", "{tier")
		p.says(refusedUpdate)
		p.sees(".finding code", "spec.selector")
		p.click("input[value=previous]")
		p.holds(deployment)
		p.sees(".cm-lintRange")

		p.press("Remove")
		p.says(accepted, "1 object valid", "Judged as a create.")
		p.click("#undo")
		p.says(refusedUpdate)
	})
}

func TestThePreviousVersionCanBePasted(t *testing.T) {
	p := visit(t)
	p.paste(deployment + "---\n" + validPod)
	p.press("Paste or open")
	p.pasteHere(strings.Replace(deployment, "name: web", "name: other", 1))
	p.says(accepted, "2 objects valid", "Judged as a create: the previous version has no valid object of that kind and name.")
	p.replaceWord("other", "web")
	p.says(acceptedUpdate, "2 objects valid", "Judged as 1 update and 1 create.")
	p.sees(".badge.way", "update", "create")
}

func TestAnUnreadablePreviousVersionGivesNoVerdict(t *testing.T) {
	p := visit(t)
	p.paste(deployment)
	p.press("Paste or open")
	p.pasteHere("apiVersion: v1\nkind: [")
	p.says("This could not be checked")
	p.each(".verdict p", "/manifest.yaml:2.*previous/i.test(e.textContent)", "true")
}

func TestAFolderCanBeItsOwnPreviousVersion(t *testing.T) {
	// The previous files travel in a tar, whose header has room for 100 bytes of a name.
	long := strings.Repeat("long", 30)
	p := visit(t)
	p.drop(folder(t, long+"/kustomization.yaml", "resources: [web.yaml]\n", long+"/web.yaml", deployment))
	p.says(accepted)
	p.press("Take the current text")
	p.says(acceptedUpdate)
	p.press("web.yaml")
	p.replaceWord("{app", "{tier")
	p.says(refusedUpdate)
}
