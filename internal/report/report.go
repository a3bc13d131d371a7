// Package report writes a report in each of its formats, for the CLI and the HTTP service alike.
package report

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

var formats = map[api.Format]struct {
	contentType string
	write       func(io.Writer, *api.Report) error
}{
	api.FormatJSON:   {"application/json", func(w io.Writer, r *api.Report) error { return WriteJSON(w, r) }},
	api.FormatText:   {"text/plain; charset=utf-8", Text{}.Write},
	api.FormatGithub: {"text/plain; charset=utf-8", writeGitHub},
	api.FormatGitlab: {"application/vnd.codeclimate+json", writeGitLab},
	api.FormatJunit:  {"application/xml", writeJUnit},
	api.FormatSarif:  {"application/sarif+json", writeSARIF},
}

// ContentType is a format's media type.
func ContentType(format api.Format) string { return formats[format].contentType }

// Write takes a format that is Valid.
func Write(w io.Writer, format api.Format, r *api.Report) error { return formats[format].write(w, r) }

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

// item is a finding with the object that it is about.
type item struct {
	*api.Finding
	result   *api.Result
	severity api.Severity
}

func itemsOf(result *api.Result) iter.Seq[item] {
	return func(yield func(item) bool) {
		for i := range result.Errors {
			if !yield(item{&result.Errors[i], result, api.SeverityError}) {
				return
			}
		}
		for i := range result.Warnings {
			if !yield(item{&result.Warnings[i], result, api.SeverityWarning}) {
				return
			}
		}
	}
}

func items(r *api.Report) iter.Seq[item] {
	return func(yield func(item) bool) {
		for i := range r.Results {
			for it := range itemsOf(&r.Results[i]) {
				if !yield(it) {
					return
				}
			}
		}
	}
}

// standalone says everything in one message, for formats that have room for no more.
func (it item) standalone() string {
	message := finding.Describe(*it.Finding)
	if name := subject(it.result); name != "" {
		message = name + ": " + message
	}
	if it.Hint != "" {
		message += "\nHint: " + it.Hint
	}
	return message
}

// subject names an object, and the Helm template that it came from.
func subject(result *api.Result) string {
	name := result.Kind
	if result.Name != "" {
		name += " " + strings.TrimPrefix(result.Namespace+"/"+result.Name, "/")
	}
	if result.Template != "" {
		name += " from " + result.Template
	}
	return strings.TrimSpace(name)
}

// Summary is the report in one line.
func Summary(r *api.Report) string {
	s := r.Summary
	parts := []string{fmt.Sprintf("%d valid", s.Valid)}
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(s.Invalid, fmt.Sprintf("%d invalid", s.Invalid))
	add(s.Unreadable, fmt.Sprintf("%d unreadable", s.Unreadable))
	add(s.Skipped, fmt.Sprintf("%d skipped", s.Skipped))
	add(s.Warnings, count(s.Warnings, "warning"))
	add(s.Ignored, count(s.Ignored, "finding")+" ignored")
	return fmt.Sprintf("%s on Kubernetes %s: %s", count(s.Objects, "object"), r.KubernetesVersion, strings.Join(parts, ", "))
}

// QuietFailure says why a report with no errors did not pass, or is "".
func QuietFailure(r *api.Report) string {
	switch {
	case r.Passed || r.Summary.Errors > 0:
		return ""
	case r.Summary.Valid == 0:
		return "Failed: nothing was checked (--allow-empty lets that pass)."
	}
	return "Failed because of --fail-on."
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
