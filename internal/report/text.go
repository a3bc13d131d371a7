package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

// Text writes for people. A finding's first line stands alone, for editors and grep.
type Text struct{ Color bool }

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

func (t Text) paint(color, text string) string {
	if !t.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// Write lists the findings, then what was skipped, then the summary.
func (t Text) Write(w io.Writer, r *api.Report) error {
	return buffered(w, func(out *bufio.Writer) {
		for i := range r.Results {
			result := &r.Results[i]
			if result.Qos != nil {
				t.writeQoS(out, result)
			}
			for it := range itemsOf(result) {
				t.writeItem(out, it)
			}
			if result.Omitted > 0 {
				fmt.Fprintf(out, "%s: %s not listed\n", place(result.Source, result.Line), count(result.Omitted, "more finding"))
			}
		}
		t.writeSkipped(out, r)
		color := map[bool]string{true: green, false: red}[r.Passed]
		fmt.Fprintln(out, t.paint(color, Summary(r)))
		if why := QuietFailure(r); why != "" {
			fmt.Fprintln(out, why)
		}
	})
}

// WriteSanitized lists a file's changes, and what was left undone.
func (t Text) WriteSanitized(w io.Writer, source string, s *api.Sanitized) error {
	return buffered(w, func(out *bufio.Writer) {
		for _, c := range s.Changes {
			fmt.Fprintf(out, "%s: %s\n", t.paint(bold, place(source, c.Line)),
				Printable(fmt.Sprintf("%s %s: %s %s (%s) [%s]", c.Kind, c.Name, c.Action, c.Field, c.Reason, c.Step)))
		}
		for it := range itemsOf(&api.Result{Source: source, Errors: s.Errors, Warnings: s.Warnings}) {
			t.writeItem(out, it)
		}
	})
}

func (t Text) writeItem(out *bufio.Writer, it item) {
	color := red
	if it.severity == api.SeverityWarning {
		color = yellow
	}
	fmt.Fprintf(out, "%s: %s: %s %s\n", t.paint(bold, place(it.result.Source, it.Line)+":"+strconv.Itoa(it.Column)),
		t.paint(color, string(it.severity)), Printable(finding.Describe(*it.Finding)), t.paint(dim, "["+Printable(it.Rule)+"]"))
	if e := it.Excerpt; e != nil {
		number, before, marked := "  "+strconv.Itoa(it.Line), Printable(e.Before), Printable(e.Marked)
		fmt.Fprintf(out, "%s %s%s%s\n", t.paint(dim, number+" |"), before, marked, Printable(e.After))
		fmt.Fprintf(out, "%s %s%s\n", t.paint(dim, strings.Repeat(" ", len(number))+" |"), strings.Repeat(" ", width(before)),
			t.paint(color, strings.Repeat("^", max(1, width(marked)))))
	}
	if it.result.Template != "" {
		fmt.Fprintf(out, "  %s %s\n", t.paint(cyan, "template:"), Printable(it.result.Template))
	}
	if it.Hint != "" {
		fmt.Fprintf(out, "  %s %s\n", t.paint(cyan, "hint:"), Printable(it.Hint))
	}
}

// writeSkipped gives each reason once, with the first few places.
func (t Text) writeSkipped(out *bufio.Writer, r *api.Report) {
	const shown = 3
	var reasons []string
	places, counts := map[string][]string{}, map[string]int{}
	for _, result := range r.Results {
		if result.Status != api.StatusSkipped {
			continue
		}
		if counts[result.Reason]++; counts[result.Reason] == 1 {
			reasons = append(reasons, result.Reason)
		}
		if counts[result.Reason] <= shown {
			places[result.Reason] = append(places[result.Reason], place(result.Source, result.Line))
		}
	}
	for _, reason := range reasons {
		where := strings.Join(places[reason], ", ")
		if more := counts[reason] - shown; more > 0 {
			where += fmt.Sprintf(" and %d more", more)
		}
		fmt.Fprintf(out, "%s: %s: %s\n", where, t.paint(dim, "skipped"), Printable(reason))
	}
}

func place(source string, line int) string {
	// At the start of a line, two colons would be a command to a GitHub runner.
	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed+":", "::") {
		source = "./" + source
	}
	return Printable(source) + ":" + strconv.Itoa(line)
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// Printable keeps a user's text on one line, and from steering a terminal or a CI runner.
func Printable(text string) string {
	// Runners look for these anywhere in a line.
	if strings.Contains(text, "##") {
		text = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(text)
	}
	if isPlain(text) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			safe.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
