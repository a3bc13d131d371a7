package report

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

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

// isCommand reports whether a GitHub runner would obey a line that starts with the text.
func isCommand(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "::") }

// PrintableDiff makes each line of a diff printable. It keeps tabs and line ends, so that an ordinary diff still applies.
func PrintableDiff(diff string) string {
	var safe strings.Builder
	for line := range strings.Lines(diff) {
		text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		parts := strings.Split(text, "\t")
		for i := range parts {
			parts[i] = Printable(parts[i])
		}
		printable := strings.Join(parts, "\t")
		if isCommand(printable) {
			printable = strings.Replace(printable, "::", `:\:`, 1)
		}
		safe.WriteString(printable + line[len(text):])
	}
	return safe.String()
}

func place(source string, line int) string {
	if isCommand(source + ":") {
		source = "./" + source
	}
	return Printable(source) + ":" + strconv.Itoa(line)
}
