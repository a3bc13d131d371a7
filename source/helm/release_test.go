package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render/rendertest"
	"github.com/kubevet/kubevet/source/tree"
)

func TestTheCallersRelease(t *testing.T) {
	values := func(name, text string) manifest.Source { return manifest.NewSource(name, []byte(text)) }
	bad, good := values("bad.yaml", "service:\n  port: 70000\n"), values("good.yaml", "service:\n  port: 81\n")
	for name, c := range map[string]struct {
		release policy.Release
		rendertest.Case
	}{
		"its name is used":             {policy.Release{Name: "shop"}, rendertest.Case{Renders: []string{"name: shop"}}},
		"Helm refuses some names":      {policy.Release{Name: "Shop"}, rendertest.Case{Want: []string{"Chart.yaml:2 error render: Helm refuses the release name"}}},
		"a later file mends":           {policy.Release{Values: []manifest.Source{bad, good}}, rendertest.Case{Renders: []string{"port: 81"}}},
		"a later file breaks":          {policy.Release{Values: []manifest.Source{good, bad}}, rendertest.Case{Want: []string{"bad.yaml:2 error apiserver"}}},
		"an assignment wins":           {policy.Release{Values: []manifest.Source{bad}, Set: []string{"service.port=82"}}, rendertest.Case{Renders: []string{"port: 82"}}},
		"it stands at the template":    {policy.Release{Set: []string{"service.port=70000"}}, rendertest.Case{Want: []string{"templates/service.yaml:8 error apiserver … set service.port"}}},
		"one of several is named":      {policy.Release{Set: []string{"a=1,service.port=70000"}}, rendertest.Case{Want: []string{"templates/service.yaml:8 error apiserver … set service.port"}}},
		"no part of a value is quoted": {policy.Release{Set: []string{"password=a,b"}}, rendertest.Case{Want: []string{"Chart.yaml:1 error render: the values cannot be set: some part between commas"}}},
		"a malformed one is an error":  {policy.Release{Set: []string{"service.port"}}, rendertest.Case{Want: []string{"Chart.yaml:1 error render: the values cannot be set"}}},
	} {
		t.Run(name, func(t *testing.T) {
			wording := func(option finding.Option) string { return string(option.Name) + " " + option.Value }
			request := policy.Request{Tree: &tree.Tree{FS: rendertest.Files(web)}, Release: c.release, Wording: wording}
			c.Expect(t, rendertest.CheckRequest(t, request))
		})
	}
}
