package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/kubevet/kubevet/api"
)

// The escapes of workflow commands, as the runner undoes them.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (w Writer) writeGitHub(to io.Writer, r *api.Report) error {
	w.Color = false
	return buffered(to, func(out *bufio.Writer) {
		all := items(r)
		if !w.Quiet {
			w.writeResolved(out, r)
			w.writeSkipped(out, r)
			w.annotate(out, ofSeverity(all, api.SeverityWarning))
		}
		w.annotate(out, ofSeverity(all, api.SeverityError))
		if r.Failure != "" {
			fmt.Fprintf(out, "::error title=kubevet::%s\n", escapeMessage.Replace(Printable(r.Failure)))
		}
		fmt.Fprintln(out, strings.Join(Summary(r), "\n"))
	})
}

// annotate repeats the place in the message: only ten of a step's errors become annotations, and the log shows only messages.
func (w Writer) annotate(out io.Writer, all []*item) {
	for _, it := range all {
		file := w.inRepository(it.Source)
		lines := []string{fmt.Sprintf("%s:%d: %s", place(file, it.Line), it.Column, Printable(it.sentence()))}
		for _, n := range it.notes() {
			lines = append(lines, Printable(n.label+" "+n.text))
		}
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,endColumn=%d,title=kubevet %s::%s\n", it.severity,
			escapeProperty.Replace(Printable(file)), it.Line, it.Column, it.EndColumn, escapeProperty.Replace(Printable(it.Rule)),
			escapeMessage.Replace(strings.Join(lines, "\n")))
	}
}
