// Package report writes a report in each of its formats, for the CLI and the HTTP service alike.
package report

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

// Writer writes reports. The zero value writes plain text in full, with paths as the report has them.
type Writer struct {
	Color bool
	// Quiet leaves all but errors and the summary out of text. Verbose folds nothing there.
	Quiet, Verbose bool
	// ListAll is the sentence that says how to see what was folded.
	ListAll string
	// RepositoryPath, if set, gives a path relative to the repository, for the formats of CI systems.
	RepositoryPath func(source string) string
}

var formats = map[api.Format]struct {
	contentType string
	write       func(Writer, io.Writer, *api.Report) error
}{
	api.FormatJSON:     {"application/json", func(_ Writer, out io.Writer, r *api.Report) error { return WriteJSON(out, r) }},
	api.FormatText:     {"text/plain; charset=utf-8", Writer.writeText},
	api.FormatGithub:   {"text/plain; charset=utf-8", Writer.writeGitHub},
	api.FormatGitlab:   {"application/vnd.codeclimate+json", Writer.writeGitLab},
	api.FormatJunit:    {"application/xml", Writer.writeJUnit},
	api.FormatSarif:    {"application/sarif+json", Writer.writeSARIF},
	api.FormatMarkdown: {"text/markdown; charset=utf-8", Writer.writeMarkdown},
}

// ContentType is a format's media type.
func ContentType(format api.Format) string { return formats[format].contentType }

// Write takes a format that is Valid.
func (w Writer) Write(out io.Writer, format api.Format, r *api.Report) error {
	return formats[format].write(w, out, r)
}

// inRepository drops a leading "./" in any case, with which GitHub and GitLab do not find a file.
func (w Writer) inRepository(source string) string {
	if w.RepositoryPath != nil {
		source = w.RepositoryPath(source)
	}
	return path.Clean(source)
}

var jsonOptions = json.JoinOptions(jsonv1.OmitEmptyWithLegacySemantics(true), json.Deterministic(true),
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.WithIndent("  "))

// WriteJSON streams a value as indented JSON.
func WriteJSON(w io.Writer, value any) error {
	if err := json.MarshalWrite(w, value, jsonOptions); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// IsReport reports whether a file starts as one of the JSON formats does, so that a new report may replace it.
func IsReport(data []byte) bool {
	for _, start := range []string{"{\n  \"valid\": ", "{\n  \"$schema\": \"" + sarifSchema, "[\n  {\n    \"description\": ", "[]\n"} {
		if bytes.HasPrefix(data, []byte(start)) {
			return true
		}
	}
	return len(data) == 0
}

// Rules lists every rule that a finding can name.
func Rules() (rules []api.Rule) {
	for _, rule := range finding.Rules() {
		d := rule.Describe()
		severity := api.SeverityError
		if d.Warning {
			severity = api.SeverityWarning
		}
		rules = append(rules, api.Rule{ID: string(rule), Severity: severity, Summary: d.Summary, Help: d.Help})
	}
	return rules
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func buffered(w io.Writer, write func(*bufio.Writer)) error {
	out := bufio.NewWriter(w)
	write(out)
	return out.Flush()
}
