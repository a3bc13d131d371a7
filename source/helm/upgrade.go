package helm

import (
	"maps"
	"slices"
	"text/template"
	"time"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// This file runs in a worker.

// laterFunctions give other results than repeatableFunctions, as the real ones would in the next upgrade.
var laterFunctions = template.FuncMap{
	"now":          func() time.Time { return someTime.AddDate(1, 1, 1).Add(time.Hour + time.Minute + time.Second) },
	"uuidv4":       func() string { return "11111111-1111-4111-8111-111111111111" },
	"randAlpha":    repeated("y"),
	"randAlphaNum": repeated("y"),
	"randAscii":    repeated("y"),
	"randNumeric":  repeated("8"),
	"randInt":      func(least, _ int) int { return least + 1 },
}

// markNewEachTime finds the objects that the next upgrade would name otherwise or leave out, as charts do with a Job
// that must run again. The release itself stays an install: many charts refuse an upgrade in which lookup finds nothing.
func (p *prepared) markNewEachTime(q request, documents []renderedDocument) {
	if !slices.ContainsFunc(documents, mayBeNewEachTime) {
		return
	}
	later := p.renderLater(q, true)
	if later == nil {
		later = p.renderLater(q, false)
	}
	names := map[string][]string{}
	for i, document := range documents {
		if later == nil || !mayBeNewEachTime(document) {
			continue
		}
		if names[document.Template] == nil {
			names[document.Template] = namesIn([]byte(later[document.Template]))
		}
		isKept := func(name string) bool { return slices.Contains(names[document.Template], name) }
		documents[i].IsNewEachTime = !slices.ContainsFunc(namesIn(document.Text), isKept)
	}
}

var unchangeableKind = lazy.Regexp(`(?m)^(kind: *["']?(Job|Pod)\b|immutable: *true)`)

// mayBeNewEachTime spares most charts a second rendering. Only objects that can hardly be changed get such names.
func mayBeNewEachTime(document renderedDocument) bool {
	return len(document.Events) == 0 && unchangeableKind().Match(document.Text)
}

// renderLater returns nil if the chart fails.
func (p *prepared) renderLater(q request, isUpgrade bool) map[string]string {
	later := *p
	later.functions, later.top = maps.Clone(p.functions), maps.Clone(p.top)
	maps.Copy(later.functions, laterFunctions)
	// Argo CD renders each time as the first.
	if q.HasCluster {
		release := maps.Clone(p.top["Release"].(map[string]any))
		release["Revision"], release["IsInstall"], release["IsUpgrade"] = 2, !isUpgrade, isUpgrade
		later.top["Release"] = release
	}
	outputs, _ := later.render(p.values())
	return outputs
}

func namesIn(output []byte) (names []string) {
	for document := range manifest.Split("", output, manifest.DefaultLimits) {
		for _, object := range document.Parse(manifest.DefaultLimits).Objects {
			names = append(names, object.Kind+"/"+object.Name)
		}
	}
	return names
}
