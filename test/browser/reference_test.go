package browser

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/kubevet/kubevet"
	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/test/sample"
)

const (
	form   = "multipart/form-data"
	binary = "application/octet-stream"
)

// openOperation shows one operation of the reference, on a service behind a prefix.
func openOperation(t *testing.T, tag, id string) *tab {
	t.Helper()
	p := open(t, serve(t, http.StripPrefix("/vet", service(t, handlers.Config{})))+"vet/", "docs/")
	p.click("#operations-" + tag + "-" + id + " .opblock-summary-control")
	// Execute shows a moment before the operation has been resolved.
	p.is(`document.querySelector(".responses-table .response") !== null`, "true")
	return p
}

// attach answers the picker of a form's part, or that of the whole body if there is no part.
func (p *tab) attach(part string, paths ...string) {
	p.t.Helper()
	selector := ".opblock-section-request-body input[type=file]"
	if part != "" {
		selector = "[data-property-name=" + part + "] input[type=file]"
	}
	p.each(selector, "e.disabled", "false")
	must(p.t, p.driver.pick(selector, paths))
}

func (p *tab) execute(status string) {
	p.t.Helper()
	p.press("Execute")
	p.sees(".live-responses-table tbody .response-col_status", status)
}

func (p *tab) responseHas(text string) {
	p.t.Helper()
	p.each(".live-responses-table .highlight-code pre", "e.textContent.includes("+toJSON(text)+") || e.textContent", "true")
}

func paths(t *testing.T) map[string]*openapi3.PathItem {
	t.Helper()
	contract, err := openapi3.NewLoader().LoadFromData(kubevet.Contract)
	must(t, err)
	return contract.Paths.Map()
}

// Postman's import sends each default, and makes up a value where there is none. Execute shows that the defaults pass.
func TestEveryParameterAndTextBodyHasADefault(t *testing.T) {
	for path, item := range paths(t) {
		if item.Post == nil {
			continue
		}
		for _, parameter := range item.Post.Parameters {
			if parameter.Value.Schema.Value.Default == nil {
				t.Errorf("%s has no default for %s", path, parameter.Value.Name)
			}
		}
		for bodyType, body := range item.Post.RequestBody.Value.Content {
			if bodyType != form && bodyType != binary && body.Schema.Value.Default == nil {
				t.Errorf("%s has no default for a body of %s", path, bodyType)
			}
		}
	}
}

func TestExecuteWorksForEveryOperationAndBodyType(t *testing.T) {
	for path, item := range paths(t) {
		for _, operation := range item.Operations() {
			// Each operation is also run as it is first shown, with no type chosen.
			types := []string{""}
			if operation.RequestBody != nil {
				types = append(types, slices.Sorted(maps.Keys(operation.RequestBody.Value.Content))...)
			}
			for _, bodyType := range types {
				t.Run(operation.OperationID+" "+bodyType, func(t *testing.T) {
					p := openOperation(t, operation.Tags[0], operation.OperationID)
					if bodyType != "" {
						p.choose(".body-param-content-type select", bodyType)
					}
					p.attachFor(path, bodyType)
					p.execute("200")
					p.each(".request-url pre", "e.textContent.split('?')[0]", p.base+path[1:])
				})
			}
		}
	}
}

// attachFor picks the files that a body type needs.
func (p *tab) attachFor(path, bodyType string) {
	p.t.Helper()
	text, isSpecial := map[string]string{"/validate/vpa": youngVPA, "/validate/log-options": "tailLines: 5\n"}[path]
	if !isSpecial {
		text = validPod
	}
	switch {
	case bodyType == binary:
		p.attach("", file(p.t, "all.tgz", string(sample.Archive("a.yaml", text))))
	case bodyType == form && path == "/validate/update":
		p.attach("previous", file(p.t, "old.yaml", text))
		p.attach("current", file(p.t, "new.yaml", text))
	case bodyType == form:
		p.attach("file", file(p.t, "a.yaml", text))
	}
}

func TestTheUpdateExampleIsJudgedAsAnUpdate(t *testing.T) {
	p := openOperation(t, "Manifests", "validateUpdate")
	p.execute("200")
	p.responseHas(`"update": true`)
}

func TestTheReferenceSendsEachPickedFileAndFixesNoVersion(t *testing.T) {
	p := openOperation(t, "Manifests", "validate")
	p.choose(".body-param-content-type select", form)
	p.attach("file", file(t, "a.yaml", validPod), file(t, "b.yaml", deployment))
	p.execute("200")
	p.responseHas(`"valid": 2`)
	p.each(".request-url pre", "e.textContent.includes('kubernetesVersion')", "false")

	p.attach("context", file(t, "empty.yaml", ""))
	p.execute("400")
	p.responseHas("context")
}
