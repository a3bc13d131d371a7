package policy_test

import (
	"testing"

	"github.com/kubevet/kubevet/internal/heap"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/sample"
)

// BenchmarkCheck is for profiles. The figures against other tools come from make bench.
func BenchmarkCheck(b *testing.B) {
	const objects = 1000
	deployments, exported := sample.Stream(1, objects, false, sample.Deployment), sample.Stream(1, objects, false, sample.Exported)
	heap.AfterReading(len(deployments))
	for name, request := range map[string]policy.Request{
		"deployments": {Files: files(string(deployments))},
		"mixed":       {Files: files(string(sample.Stream(1, objects, false, sample.Mixed...)))},
		"broken":      {Files: files(string(sample.Stream(1, objects, true, sample.Mixed...)))},
		"custom":      {Files: files(string(sample.Stream(1, objects, false, sample.Route))), Context: files(sample.RouteCRD)},
		"vpa":         {Files: files(string(sample.Stream(1, objects, false, sample.VPA)))},
		"qos":         {Files: files(string(deployments)), Job: policy.ExplainQoS},
		"update":      {Files: files(string(deployments)), Previous: files(string(sample.Stream(1, objects, false, sample.Deployment)))},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := checker.Check(b.Context(), request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("sanitize", func(b *testing.B) {
		for b.Loop() {
			if _, err := checker.Sanitize(b.Context(), manifest.Source{Text: exported}, nil); err != nil {
				b.Fatal(err)
			}
		}
	})
}
