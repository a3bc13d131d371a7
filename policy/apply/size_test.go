package apply_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

func TestKubectlsCopyCountsTowardsTheAnnotations(t *testing.T) {
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\n"
	data := func(filler string, count int) []byte {
		return []byte(configMap + "data:\n  file: " + strings.Repeat(filler, count))
	}
	annotation := func(count int) []byte {
		return []byte(configMap + "  annotations:\n    note: " + strings.Repeat("a", count))
	}
	tooLarge := []string{"error apply-size metadata.name: the limit is 262144"}
	for _, c := range []judgetest.Case{
		{Name: "250 KiB of data fit", Apply: apply.Client, Manifest: data("a", 250<<10)},
		{Name: "256 KiB do not", Apply: apply.Client, Manifest: data("a", 256<<10), Want: tooLarge},
		{Name: "42 KiB of < fit", Apply: apply.Client, Manifest: data("<", 42<<10)},
		{Name: "43 KiB do not, as each takes six bytes", Apply: apply.Client, Manifest: data("<", 43<<10), Want: tooLarge},
		{Name: "an annotation of 127 KiB fits", Apply: apply.Client, Manifest: annotation(127 << 10)},
		{Name: "one of 128 KiB does not, as it counts twice", Apply: apply.Client, Manifest: annotation(128 << 10), Want: tooLarge},
		{Name: "it is a warning where the way is not known", Manifest: data("a", 256<<10), Want: []string{"warning apply-size metadata.name: the limit is"}},
		{Name: "server-side apply keeps no copy", Apply: apply.Server, Manifest: data("a", 256<<10)},
		{Name: "nor does Helm", Apply: apply.Helm, Manifest: data("a", 256<<10)},
	} {
		c.Run(t)
	}
}

func TestAnUpdateOfALongListIsRefusedAtItsLimit(t *testing.T) {
	pod := func(count int, image string) []byte {
		const start = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: app\nspec:\n  containers:\n"
		return []byte(start + judgetest.Repeat(count, "    - name: app#\n      image: "+image+"\n"))
	}
	tooLong := []string{"error limit spec.containers: more than 1000 items"}
	for _, c := range []judgetest.Case{
		{Name: "1000 containers are merged", Previous: pod(1000, "a"), Manifest: pod(1000, "b")},
		{Name: "1001 are not", Previous: pod(1001, "a"), Manifest: pod(1001, "b"), Want: tooLong},
		{Name: "nor are 1001 that are removed", Previous: pod(1001, "a"), Manifest: pod(1, "b"), Want: tooLong},
	} {
		c.Run(t)
	}
}
