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

func writeGitHub(w io.Writer, r *api.Report) error {
	return buffered(w, func(out *bufio.Writer) {
		for it := range items(r) {
			lines := strings.Split(it.standalone(), "\n")
			for i := range lines {
				lines[i] = Printable(lines[i])
			}
			fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,endColumn=%d,title=kubevet %s::%s\n", it.severity,
				escapeProperty.Replace(repositoryPath(it.result.Source)), it.Line, it.Column, it.EndColumn, escapeProperty.Replace(it.Rule),
				escapeMessage.Replace(strings.Join(lines, "\n")))
		}
		if why := QuietFailure(r); why != "" {
			fmt.Fprintf(out, "::error title=kubevet::%s\n", why)
		}
		Text{}.writeSkipped(out, r)
		fmt.Fprintln(out, Summary(r))
	})
}
