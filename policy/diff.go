package policy

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
)

// Diff shows a change to a file as a unified diff, with the values of Secrets masked.
func Diff(file manifest.Source, after []byte, limits Limits) string {
	return diff(file, after, limits, udiff.DefaultContextLines)
}

// DiffOfSource is Diff for a values file, a patch or a kustomization, where nothing tells which values go into a Secret.
// It shows only the changed lines, and stars in place of those too if isSecret is set.
func DiffOfSource(file manifest.Source, after []byte, limits Limits, isSecret bool) string {
	var shown strings.Builder
	inHunk := false
	for line := range strings.Lines(diff(file, after, limits, 0)) {
		if isSecret && inHunk && (line[0] == '-' || line[0] == '+') {
			line = line[:1] + redact.Stars + "\n"
		}
		inHunk = inHunk || line[0] == '@'
		shown.WriteString(line)
	}
	return shown.String()
}

func diff(file manifest.Source, after []byte, limits Limits, contextLines int) string {
	if bytes.Equal(file.Text, after) {
		return ""
	}
	name := file.Name
	if strings.ContainsFunc(name, unicode.IsControl) {
		name = strconv.Quote(name)
	}
	from, to := redact.File(file.Text, limits.Limits), redact.File(after, limits.Limits)
	unified, _ := udiff.ToUnified(name, name, from, udiff.Lines(from, to), contextLines) // it fails only for edits of another text
	return unified
}
