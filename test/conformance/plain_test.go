package conformance

import (
	"iter"
	"reflect"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

// workloadMutants yields random mutants, and then each odd text in each string of a pod's spec and of any metadata.
func workloadMutants(count int) iter.Seq[mutant] {
	m := newMutator(load("workloads.yaml"))
	return func(yield func(mutant) bool) {
		for n := range count {
			if !yield(m.mutant(n, false)) {
				return
			}
		}
		for _, s := range slices.Concat(m.all...) {
			if owner := s.field.owner.Name(); s.goType.Kind() != reflect.String || owner != "PodSpec" && owner != "ObjectMeta" {
				continue
			}
			for _, text := range oddTexts {
				one := mutant{object: s.seed.clone(), seed: s.seed, changes: []change{{"set", s}}}
				if one.set(text, s.path...); !yield(one) {
					return
				}
			}
		}
	}
}

// kubevet makes no children for a workload that controller.IsPlain. This needs no server, only the mutants.
func TestMakingAPlainWorkloadsChildrenChangesNothing(t *testing.T) {
	t.Parallel()
	counts := counter{}
	for one := range workloadMutants(5 * *mutantCount) {
		request := judgetest.Request{Manifest: one.json(), Target: judge.Target{Minor: minor()}}
		quick := must(request.Verdict(t.Context()))
		if finding.HasRule(quick.Findings, finding.PodTemplate) {
			counts["with a child that is refused"]++
		}
		if finding.HasErrors(quick.Findings) {
			continue
		}
		request.ListStored = true
		full := must(request.Verdict(t.Context()))
		if !slices.Equal(judgetest.Describe(quick), judgetest.Describe(full)) {
			t.Errorf("%s: its children add %q", one, judgetest.Describe(full))
		}
		stored := judgetest.Read(full.Stored[0])
		if controller.IsPlain(apiserver.Lookup(stored.APIVersion, stored.Kind).Decode(stored.Content).Object) {
			counts["plain"]++
		}
	}
	if t.Log(counts); len(counts) < 2 {
		t.Error("the mutants do not reach both sides")
	}
}
