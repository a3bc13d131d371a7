package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kubevet/kubevet/api"
)

var classColors = map[api.QoSClass]string{api.QoSClassGuaranteed: green, api.QoSClassBurstable: yellow, api.QoSClassBestEffort: red}

func (w Writer) class(class api.QoSClass) string {
	return w.paint(classColors[class], Printable(string(class)))
}

func (w Writer) writeClasses(out io.Writer, r *api.Report) {
	for i := range r.Results {
		if r.Results[i].Qos != nil {
			w.writeClass(out, &r.Results[i])
		}
	}
}

func (w Writer) writeClass(out io.Writer, result *api.Result) {
	name := objectName(result)
	if result.Unit != "" {
		name += " in " + result.Unit
	}
	fmt.Fprintf(out, "%s: %s is %s\n", w.paint(bold, place(result.Source, result.Line)), Printable(name), w.class(result.QosClass))
	for _, reason := range result.Reasons {
		fmt.Fprintf(out, "  - %s\n", Printable(reason))
	}
	rows := [][]string{{"container", "cpu request", "limit", "memory request", "limit", "OOM score"}}
	for _, c := range result.Qos.Containers {
		if c.Role != api.ContainerRoleContainer {
			c.Name += " (" + string(c.Role) + ")"
		}
		score := ""
		if c.OOMScoreAdj != nil {
			score = strconv.Itoa(*c.OOMScoreAdj)
		}
		rows = append(rows, append(row(c.Name, c.Resources, c.Target), score))
	}
	writeTable(out, append(rows, append(row("(whole pod)", result.Qos.Effective, nil), "")))
	if advice := result.Qos.Recommendation; advice != nil {
		fmt.Fprintf(out, "  %s with the targets of VerticalPodAutoscaler %s (%s), it would be %s\n",
			w.paint(cyan, "->"), Printable(advice.Name), place(advice.Source, advice.Line), w.class(advice.QosClass))
	}
	for _, change := range result.Qos.ToGuaranteed {
		fmt.Fprintf(out, "  %s %s\n", w.paint(cyan, "for Guaranteed:"), Printable(change.Description))
	}
}

func row(name string, r api.Resources, targets map[string]api.Amount) []string {
	cells := []string{name}
	for _, resource := range []string{"cpu", "memory"} {
		request := readable(r.Requests[resource])
		if target, recommended := targets[resource]; recommended {
			request = cmp.Or(request, "-") + " -> " + readable(target)
		}
		cells = append(cells, request, readable(r.Limits[resource]))
	}
	return cells
}

// readable rounds a long number of bytes, which is what a sum of amounts in Mi and in M comes to.
func readable(amount api.Amount) string {
	const mebibyte = 1 << 20
	if amount.Value < mebibyte || strings.Trim(amount.Quantity, "0123456789") != "" {
		return amount.Quantity
	}
	return fmt.Sprintf("~%.0fMi", amount.Value/mebibyte)
}

func (w Writer) writeTotals(out io.Writer, totals []api.QoSTotal) {
	if len(totals) == 0 {
		return
	}
	fmt.Fprintln(out, w.paint(bold, "In all:"))
	rows := [][]string{{"class", "pods", "cpu requests", "limits", "memory requests", "limits"}}
	for _, total := range totals {
		rows = append(rows, append([]string{string(total.QosClass)}, row(strconv.Itoa(total.Pods), total.Resources, nil)...))
	}
	writeTable(out, rows)
}

func writeTable(out io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = cmp.Or(Printable(cell), "-")
		}
		fmt.Fprintln(table, "  |", strings.Join(cells, "\t"))
	}
	_ = table.Flush() // out keeps the error
}
