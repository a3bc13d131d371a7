package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
	"github.com/kubevet/kubevet/test/sample"
)

// BenchmarkScale checks 50,000 objects, and compares that with a tenth of them.
func BenchmarkScale(b *testing.B) {
	inFiles := func(text string) string {
		var files []string
		documents := strings.SplitAfter(text, "\n---")
		for i := 0; i < len(documents); i += 10 {
			files = append(files, fmt.Sprintf("%d/%d.yaml", i/500, i), strings.Join(documents[i:min(i+10, len(documents))], ""))
		}
		return product.Folder(b, files...)
	}
	for _, shape := range []struct {
		name   string
		broken bool
		makers []sample.Maker
		inPipe bool
	}{{"files", false, sample.Mixed, false}, {"stream", false, sample.Mixed, true}, {"deployments-stream", false, []sample.Maker{sample.Deployment}, true}, {"invalid-stream", true, sample.Mixed, true}} {
		b.Run(shape.name, func(b *testing.B) {
			peak := 0.0
			run := func(count int) func() {
				text, path := stream(count, shape.broken, shape.makers...), "-"
				if !shape.inPipe {
					text, path = "", inFiles(text)
				}
				// A child of this large process would report its parent's peak, so a small one stands between.
				record := file(b, "")
				return func() {
					command := exec.Command(reference.Tool(b, "time"), "--quiet", "-f", "%M", "-o", record, product.Binary(b), "validate", path)
					command.Stdin = strings.NewReader(text)
					if got := product.Run(b, command); !strings.Contains(tail(got.Stdout), fmt.Sprint(count, " objects")) {
						b.Fatal(tail(got.Stdout), got.Stderr)
					}
					written, _ := os.ReadFile(record)
					kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(written)), 64)
					peak = max(peak, kilobytes*1024/1e6)
				}
			}
			ms := race(1, run(10*objects), run(objects))
			report(b, "ms", ms[0], "times-a-tenth", ms[0]/ms[1], "peak-MB", peak)
		})
	}
}
