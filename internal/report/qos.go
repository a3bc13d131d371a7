package report

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kubevet/kubevet/api"
)

func (t Text) writeQoS(out *bufio.Writer, result *api.Result) {
	color := map[api.QoSClass]string{api.QoSClassGuaranteed: green, api.QoSClassBurstable: yellow, api.QoSClassBestEffort: red}[result.QosClass]
	fmt.Fprintf(out, "%s: %s is %s\n", t.paint(bold, place(result.Source, result.Line)), Printable(subject(result)), t.paint(color, Printable(string(result.QosClass))))
	for _, reason := range result.Reasons {
		fmt.Fprintf(out, "  - %s\n", Printable(reason))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  | container\tcpu request\tlimit\tmemory request\tlimit\tOOM score")
	row := func(name string, r api.Resources, score *int) {
		cells := []string{name, r.Requests["cpu"].Quantity, r.Limits["cpu"].Quantity, r.Requests["memory"].Quantity, r.Limits["memory"].Quantity, ""}
		if score != nil {
			cells[len(cells)-1] = strconv.Itoa(*score)
		}
		for i, cell := range cells {
			if cells[i] = Printable(cell); cell == "" {
				cells[i] = "-"
			}
		}
		fmt.Fprintln(table, "  |", strings.Join(cells, "\t"))
	}
	for _, c := range result.Qos.Containers {
		if c.Role != api.ContainerRoleContainer {
			c.Name += " (" + string(c.Role) + ")"
		}
		row(c.Name, c.Resources, c.OOMScoreAdj)
	}
	row("(whole pod)", result.Qos.Effective, nil)
	_ = table.Flush() // out keeps the error
	for _, change := range result.Qos.ToGuaranteed {
		fmt.Fprintf(out, "  %s %s\n", t.paint(cyan, "for Guaranteed:"), Printable(change.Description))
	}
}
