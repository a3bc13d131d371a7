package helm_test

import (
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestSizeOfTheReleaseSecret(t *testing.T) {
	const tooLarge = "Chart.yaml:2 error storage-size … files/blob.bin"
	for _, c := range []struct {
		name, file, more string
		size             int
		want             []string
	}{
		{"just within the limit", "files/blob.bin", "", 770_000, nil},
		{"just past it", "files/blob.bin", "", 790_000, []string{tooLarge}},
		{"an ignored file is not stored", "files/blob.bin", "-- .helmignore --\n*.bin", 790_000, nil},
		{"nor is a subchart's", "charts/db/blob.bin", db, 790_000, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := rendertest.Files(web, c.more)
			files[c.file] = &fstest.MapFile{Data: make([]byte, c.size)}
			_, _ = rand.NewChaCha8([32]byte{}).Read(files[c.file].Data)
			rendertest.Case{Want: c.want}.Expect(t, rendertest.Check(t, files))
		})
	}
}
