package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/kubevet/kubevet/api"
)

// markdownBytes keeps a report within a GitHub comment's 65,536 characters. A job summary may have 1 MiB.
const markdownBytes = 60_000

// writeMarkdown puts all of the users' text into code blocks, where nothing is a link, a mention or HTML.
func (w Writer) writeMarkdown(to io.Writer, r *api.Report) error {
	w.Color = false
	var page strings.Builder
	verdict := "failed"
	if r.Passed {
		verdict = "passed"
	}
	fmt.Fprintf(&page, "### kubevet %s\n\n%s", verdict, codeBlock(strings.Join(Summary(r), "\n")+"\n"))

	all := items(r)
	errors, warnings := ofSeverity(all, api.SeverityError), ofSeverity(all, api.SeverityWarning)
	section := func(opening, closing string, write func(io.Writer)) {
		var text bytes.Buffer
		if write(&text); text.Len() > 0 {
			// Each later section keeps room to say that it was cut.
			const reserve = 1000
			page.WriteString("\n" + opening + "\n\n" + fitted(text.String(), markdownBytes-reserve-page.Len()) + closing)
		}
	}
	details := func(title string, write func(io.Writer)) {
		if !w.Quiet {
			section("<details><summary>"+title+"</summary>", "\n</details>\n", write)
		}
	}
	section("**"+count(len(errors), "error")+"**", "", func(out io.Writer) {
		for _, it := range errors {
			w.writeItem(out, it)
		}
	})
	details(count(len(warnings), "warning"), func(out io.Writer) { w.writeWarnings(out, warnings) })
	details("Not checked", func(out io.Writer) { w.writeSkipped(out, r) })
	details("Remote versions", func(out io.Writer) { w.writeResolved(out, r) })
	details("QoS classes", func(out io.Writer) {
		w.writeTotals(out, r.QosTotals)
		w.writeClasses(out, r)
	})
	_, err := io.WriteString(to, page.String())
	return err
}

// fitted is a code block of as many whole lines as there is room for.
func fitted(text string, room int) string {
	room -= 2 * len(fenceFor(text))
	if len(text) <= room {
		return codeBlock(text)
	}
	end := strings.LastIndexByte(text[:max(room, 0)], '\n') + 1
	cut := fmt.Sprintf("\nThere is no room here for %s.\n", count(strings.Count(text[end:], "\n"), "more line"))
	return codeBlock(text[:end]) + cut
}

func codeBlock(text string) string {
	fence := fenceFor(text)
	return fence + "text\n" + text + fence + "\n"
}

// fenceFor is longer than any run of backticks in the text, so that nothing in it ends the block.
func fenceFor(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}
