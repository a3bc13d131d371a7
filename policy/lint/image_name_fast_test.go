package lint

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubevet/kubevet/policy/apiserver"
)

func TestTheKubeletParsesEveryUsualImage(t *testing.T) {
	pieces := []string{"a", "nginx", "0", "5000", "localhost", "docker.io", "sha256", strings.Repeat("f", 32), "A", "é"}
	separators := []string{"/", "/", ".", "-", ":", "", "_", "@", "//", "..", "--"}
	usual := 0
	rapid.Check(t, func(r *rapid.T) {
		// One draw is cheap, and few are usual.
		for range 100 {
			image := rapid.SampledFrom(append(pieces, "")).Draw(r, "first")
			for range rapid.IntRange(0, 5).Draw(r, "length") {
				image += rapid.SampledFrom(separators).Draw(r, "separator") + rapid.SampledFrom(append(pieces, "")).Draw(r, "piece")
			}
			if !isUsualImage(image) {
				continue
			}
			usual++
			if err := apiserver.CheckImageName(image); err != nil {
				r.Fatalf("%q takes the fast path, and the kubelet says: %v", image, err)
			}
		}
	})
	if usual < 1000 {
		t.Errorf("only %d names took the fast path", usual)
	}
}
