package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/api"
)

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

// shown is how many warnings of one rule, reasons of one kind, and places of one reason are listed.
const shown = 3

func (w Writer) paint(color, text string) string {
	if !w.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// writeText puts the errors last, above the summary, since the end of a log is what people see.
func (w Writer) writeText(to io.Writer, r *api.Report) error {
	return buffered(to, func(out *bufio.Writer) {
		all := items(r)
		if !w.Quiet {
			w.writeClasses(out, r)
			w.writeResolved(out, r)
			w.writeSkipped(out, r)
			w.writeWarnings(out, ofSeverity(all, api.SeverityWarning))
		}
		for _, it := range ofSeverity(all, api.SeverityError) {
			w.writeItem(out, it)
		}
		for i := range r.Results {
			if result := &r.Results[i]; result.Omitted > 0 {
				fmt.Fprintf(out, "%s: %s not listed\n", place(result.Source, result.Line), count(result.Omitted, "more finding"))
			}
		}
		w.writeTotals(out, r.QosTotals)
		color := red
		if r.Passed {
			color = green
		}
		for _, line := range Summary(r) {
			fmt.Fprintln(out, w.paint(color, line))
		}
	})
}

// WriteSanitized lists a file's changes, and what was left undone.
func (w Writer) WriteSanitized(to io.Writer, source string, s *api.Sanitized) error {
	return buffered(to, func(out *bufio.Writer) {
		for _, c := range s.Changes {
			fmt.Fprintf(out, "%s: %s\n", w.paint(bold, place(source, c.Line)),
				Printable(fmt.Sprintf("%s %s: %s %s (%s) [%s]", c.Kind, c.Name, c.Action, c.Field, c.Reason, c.Step)))
		}
		for _, skipped := range s.Skipped {
			fmt.Fprintf(out, "%s: %s: %s\n", place(source, skipped.Line), w.paint(dim, "not looked at"), Printable(skipped.Reason))
		}
		for _, it := range itemsOf(&api.Result{Source: source, Errors: s.Errors, Warnings: s.Warnings}) {
			w.writeItem(out, it)
		}
	})
}

// writeItem makes the first line stand alone, for editors and grep.
func (w Writer) writeItem(out io.Writer, it *item) {
	color := red
	if it.severity == api.SeverityWarning {
		color = yellow
	}
	fmt.Fprintf(out, "%s: %s: %s %s\n", w.paint(bold, place(it.Source, it.Line)+":"+strconv.Itoa(it.Column)),
		w.paint(color, string(it.severity)), Printable(it.sentence()), w.paint(dim, "["+Printable(it.Rule)+"]"))
	if e := it.Excerpt; e != nil {
		number, before, marked := "  "+strconv.Itoa(it.Line), Printable(e.Before), Printable(e.Marked)
		fmt.Fprintf(out, "%s %s\n", w.paint(dim, number+" |"), Printable(e.Before+e.Marked+e.After))
		fmt.Fprintf(out, "%s %s%s\n", w.paint(dim, strings.Repeat(" ", len(number))+" |"), strings.Repeat(" ", width(before)),
			w.paint(color, strings.Repeat("^", max(1, width(marked)))))
	}
	for _, n := range it.notes() {
		fmt.Fprintf(out, "  %s %s\n", w.paint(cyan, n.label), Printable(n.text))
	}
}

// groups sorts things by a key, in the order in which each key first appears.
func groups[T any](things []T, keyOf func(T) string) (all [][]T) {
	position := map[string]int{}
	for _, thing := range things {
		key := keyOf(thing)
		if _, known := position[key]; !known {
			position[key], all = len(all), append(all, nil)
		}
		all[position[key]] = append(all[position[key]], thing)
	}
	return all
}

// fold splits a list into what is listed and the rest. A rest of one is listed too.
func fold[T any](w Writer, list []T) (listed, rest []T) {
	if w.Verbose || len(list) <= shown+1 {
		return list, nil
	}
	return list[:shown], list[shown:]
}

func (w Writer) writeWarnings(out io.Writer, warnings []*item) {
	for _, ofRule := range groups(warnings, func(it *item) string { return it.Rule }) {
		listed, rest := fold(w, ofRule)
		for _, it := range listed {
			w.writeItem(out, it)
		}
		if len(rest) > 0 {
			fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("... and %s of the rule %s. %s", count(len(rest), "more warning"), Printable(rest[0].Rule), w.ListAll)))
		}
	}
}

// writeSkipped gives each reason once with its first few places, and once how to get such things checked.
func (w Writer) writeSkipped(out io.Writer, r *api.Report) {
	var skipped []*api.Result
	for i := range r.Results {
		// A removed object is there only for its warning.
		if result := &r.Results[i]; result.Status == api.StatusSkipped && result.Skip != api.SkipCodeRemoved {
			skipped = append(skipped, result)
		}
	}
	for _, ofCode := range groups(skipped, func(result *api.Result) string { return string(result.Skip) + result.Hint }) {
		listed, rest := fold(w, groups(ofCode, func(result *api.Result) string { return result.Reason }))
		for _, ofReason := range listed {
			fmt.Fprintf(out, "%s: %s: %s\n", w.placesOf(ofReason), w.paint(dim, "skipped"), Printable(ofReason[0].Reason))
		}
		if len(rest) > 0 {
			fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("... and %d more skipped as %s. %s", len(slices.Concat(rest...)), Printable(string(ofCode[0].Skip)), w.ListAll)))
		}
		if hint := ofCode[0].Hint; hint != "" {
			fmt.Fprintf(out, "  %s %s\n", w.paint(cyan, "hint:"), Printable(hint))
		}
	}
}

func (w Writer) placesOf(results []*api.Result) string {
	var places []string
	for _, same := range groups(results, func(result *api.Result) string { return place(result.Source, result.Line) }) {
		places = append(places, place(same[0].Source, same[0].Line))
	}
	if w.Verbose {
		return strings.Join(places, ", ")
	}
	return firstFew(places, shown)
}

func (w Writer) writeResolved(out io.Writer, r *api.Report) {
	for _, resolved := range r.Resolved {
		fmt.Fprintf(out, "%s %s\n", w.paint(dim, "resolved"), Printable(resolved.Source+" to "+resolved.Version))
	}
}
