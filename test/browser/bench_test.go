package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/kubevet/kubevet/test/sample"
)

// The page's own clock does the timing, so that the round trips of the test do not count.
const stopwatch = `{
	const results = document.querySelector(".results");
	const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
	const answered = () => new Promise(done => new MutationObserver((_, observer) => {
		if (results.dataset.pending === "false") { observer.disconnect(); done(painted()); }
	}).observe(results, {attributeFilter: ["data-pending"]}));
	const start = ({timeStamp}) => window.lap = Promise.all([painted(), answered()]).then(ends => ends.map(end => end - timeStamp));
	addEventListener("keydown", start, true);
	addEventListener("paste", start, true);
	true;
}`

// timeEdits reports the time from an edit to the next frame, and to the frame that shows its findings.
func timeEdits(b *testing.B, p *tab, edit func(round int)) {
	eval[bool](p, stopwatch)
	var frames, findings []float64
	for b.Loop() {
		edit(len(frames))
		lap := eval[[2]float64](p, "lap")
		frames, findings = append(frames, lap[0]), append(findings, lap[1])
	}
	b.ReportMetric(0, "ns/op")
	for name, times := range map[string][]float64{"frame": frames, "finding": findings} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2], name+"-median-ms")
		b.ReportMetric(times[len(times)-1], name+"-worst-ms")
	}
}

// tenThousandLines is a mixed bundle of whole documents, a few lines over.
func tenThousandLines() string {
	for count := 100; ; count++ {
		if text := string(sample.Stream(1, count, false, sample.Mixed...)); strings.Count(text, "\n") >= 10_000 {
			return text + "\n---\n"
		}
	}
}

func BenchmarkKey(b *testing.B) {
	for _, size := range []struct{ name, before string }{{"one object", ""}, {"10,000 lines", tenThousandLines()}} {
		b.Run(size.name, func(b *testing.B) {
			p := visit(b)
			p.paste(size.before + validPod + "  restartPolicy: Never")
			p.says(accepted)
			// Each key makes the finding appear, or clears it.
			timeEdits(b, p, func(round int) { p.keys([]string{"x", kb.Backspace}[round%2]) })
		})
	}
}

func BenchmarkKeyInAChart(b *testing.B) {
	p := visit(b)
	p.press("Helm chart")
	p.replaceWord("always", "Always")
	p.settle()
	timeEdits(b, p, func(round int) { p.keys([]string{"x", kb.Backspace}[round%2]) })
}

func BenchmarkPaste(b *testing.B) {
	p, text := visit(b), tenThousandLines()+validPod+"  restartPolicy: Sometimes\n"
	b.Logf("%d lines, %d bytes", strings.Count(text, "\n"), len(text))
	timeEdits(b, p, func(int) { p.paste(text) })
}
