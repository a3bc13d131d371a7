package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/kubevet/kubevet/api"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Skipped   *junitMessage `xml:"skipped"`
	Error     *junitMessage `xml:"error"`
	Failure   *junitMessage `xml:"failure"`
	Warnings  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a suite of each unit or loose file, and a test of each object.
func (Writer) writeJUnit(w io.Writer, r *api.Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: "kubevet"}}
	seen := map[string]bool{}
	for i := range r.Results {
		result := &r.Results[i]
		if i == 0 || suiteOf(result) != suiteOf(&r.Results[i-1]) {
			clear(seen)
		}
		test := junitCaseOf(result)
		// Readers keep one test of each name.
		if seen[test.Name] {
			test.Name += fmt.Sprintf(" (line %d)", result.Line)
		}
		if seen[test.Name] {
			test.Name += fmt.Sprintf(" (%d)", i+1)
		}
		seen[test.Name] = true
		all.add(test)
	}
	if r.Failure != "" {
		all.add(junitCase{Name: "summary", ClassName: "kubevet", Failure: &junitMessage{Message: r.Failure, Text: strings.Join(Summary(r), "\n")}})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func suiteOf(result *api.Result) string { return cmp.Or(result.Unit, result.Source) }

func junitCaseOf(result *api.Result) junitCase {
	test := junitCase{Name: cmp.Or(objectName(result), "document"), ClassName: suiteOf(result)}
	if result.Template != "" {
		test.Name += " from " + result.Template
	}
	lines := map[api.Severity][]string{}
	for _, it := range itemsOf(result) {
		lines[it.severity] = append(lines[it.severity], fmt.Sprintf("%s:%d:%d: %s: %s [%s]", it.Source, it.Line, it.Column, it.severity, it.standalone(), it.Rule))
	}
	test.Warnings = strings.Join(lines[api.SeverityWarning], "\n")
	if result.Status == api.StatusSkipped {
		test.Skipped = &junitMessage{Message: result.Reason, Text: result.Hint}
	} else if len(result.Errors) > 0 {
		test.Failure = &junitMessage{cmp.Or(result.Errors[0].Explanation, result.Errors[0].Message), result.Errors[0].Rule, strings.Join(lines[api.SeverityError], "\n")}
	}
	if result.Status == api.StatusUnreadable {
		test.Error, test.Failure = test.Failure, nil
	}
	return test
}

func (all *junitSuites) add(test junitCase) {
	if len(all.Suites) == 0 || all.Suites[len(all.Suites)-1].Name != test.ClassName {
		all.Suites = append(all.Suites, junitSuite{junitCounts: junitCounts{Name: test.ClassName}})
	}
	suite := &all.Suites[len(all.Suites)-1]
	if suite.Cases = append(suite.Cases, test); test.Skipped != nil {
		suite.Skipped++
	}
	for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
		if counts.Tests++; test.Failure != nil {
			counts.Failures++
		} else if test.Error != nil {
			counts.Errors++
		}
	}
}
