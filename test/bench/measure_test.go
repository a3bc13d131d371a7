// Package bench measures kubevet beside other tools, in one run and on inputs made for that run.
package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/sample"
)

var (
	seed      = flag.Uint64("seed", uint64(time.Now().Unix()%100_000), "the seed of the inputs; a new one for each run")
	manifests = flag.String("manifests", "", "a folder of real manifests to time too")
)

const objects = 5000

func stream(count int, broken bool, makers ...sample.Maker) string {
	return string(sample.Stream(*seed, count, broken, makers...))
}

func file(b *testing.B, text string) string {
	b.Helper()
	return filepath.Join(product.Folder(b, "input.yaml", text), "input.yaml")
}

// command returns work that must print says, so that no side is timed on a shortcut or a failure.
func command(b *testing.B, says, program string, args ...string) func() {
	b.Helper()
	return func() {
		if got := product.Run(b, exec.Command(program, args...)); !regexp.MustCompile(says).MatchString(tail(got.Stdout) + tail(got.Stderr)) {
			b.Fatalf("%s did not print %q:\n%s%s", filepath.Base(program), says, tail(got.Stdout), tail(got.Stderr))
		}
	}
}

func tail(text string) string { return text[max(0, len(text)-1500):] }

// race runs each piece of work in turn, after one run to warm up, and returns the median milliseconds of each.
func race(rounds int, work ...func()) []float64 {
	times := make([][]float64, len(work))
	for round := -1; round < rounds; round++ {
		for i, run := range work {
			started := time.Now()
			if run(); round >= 0 {
				times[i] = append(times[i], time.Since(started).Seconds()*1000)
			}
		}
	}
	medians := make([]float64, len(work))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
	}
	return medians
}

// report takes names and figures by turns. The time of the benchmark itself means nothing.
func report(b *testing.B, figures ...any) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for pair := range slices.Chunk(figures, 2) {
		b.ReportMetric(pair[1].(float64), pair[0].(string))
	}
}

// megabytes reads a line of a Linux process's status: VmRSS is its memory now, and VmHWM its peak.
func megabytes(b *testing.B, pid int, line string) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("memory is measured only on Linux")
	}
	_, rest, _ := bytes.Cut(status, []byte(line+":"))
	kilobytes, _ := strconv.ParseFloat(string(bytes.Fields(rest)[0]), 64)
	return kilobytes * 1024 / 1e6
}
