package apiserver_test

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
	"github.com/kubevet/kubevet/policy/kinds"
)

func TestEachPhraseIsStillUpstreams(t *testing.T) {
	var found []finding.Finding
	for _, c := range judgetest.Load(t, "testdata/*.yaml") {
		found = append(found, c.Verdict(t).Findings...)
	}
	for _, c := range judgetest.Load(t, "testdata/echoes.yaml") {
		found = append(found, withEchoes(t, c)...)
	}
	for _, row := range apiserver.PhraseRows() {
		if !slices.ContainsFunc(found, func(f finding.Finding) bool { return row.Matches(nil, f) }) {
			t.Errorf("no case gets its cause from the phrase %q", row.Name)
		}
	}
}

// withEchoes returns the registry's own errors. The case's context may hold only its CRD.
func withEchoes(t *testing.T, c judgetest.Case) []finding.Finding {
	var definition *kinds.Definition
	for _, text := range c.Context {
		definition = &kinds.Definition{Definition: crd.New(judgetest.Read(text))}
	}
	content := judgetest.Read(c.Request(t).Manifest).Content
	request, _ := kinds.Find(&content, definition).Kind.Decode(content).Receive("default", nil)
	return request.Validate(t.Context())
}

func TestEachLaterRuleStartsWithItsVersion(t *testing.T) {
	cases := judgetest.Load(t, "testdata/later/rules.yaml")
	for _, row := range apiserver.LaterRuleRows() {
		isMetOn := func(minor int) bool {
			return slices.ContainsFunc(cases, func(c judgetest.Case) bool {
				object := judgetest.Read(c.Manifest)
				kind := apiserver.Lookup(object.APIVersion, object.Kind)
				c.Minor = minor
				return slices.ContainsFunc(c.Verdict(t).Findings, func(f finding.Finding) bool { return row.Matches(kind, f) })
			})
		}
		if !isMetOn(row.Since) || isMetOn(row.Since-1) {
			t.Errorf("no case meets the rule %q on 1.%d and not before", row.Name, row.Since)
		}
	}
}
