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

// writeJUnit makes a suite of each file, and a test of each object.
func writeJUnit(w io.Writer, r *api.Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: "kubevet"}}
	seen := map[string]bool{}
	for i := range r.Results {
		result := &r.Results[i]
		if i == 0 || result.Source != r.Results[i-1].Source {
			clear(seen)
		}
		test := junitCaseOf(result)
		// Readers keep one test of each name.
		if seen[test.Name] {
			test.Name += fmt.Sprintf(" (line %d)", result.Line)
		}
		seen[test.Name] = true
		all.add(test)
	}
	if why := QuietFailure(r); why != "" {
		all.add(junitCase{Name: "summary", ClassName: "kubevet", Failure: &junitMessage{Message: why, Text: Summary(r)}})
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

func junitCaseOf(result *api.Result) junitCase {
	test := junitCase{Name: cmp.Or(subject(result), "document"), ClassName: result.Source}
	lines := map[api.Severity][]string{}
	for it := range itemsOf(result) {
		lines[it.severity] = append(lines[it.severity], fmt.Sprintf("%s:%d:%d: %s: %s [%s]", result.Source, it.Line, it.Column, it.severity, it.standalone(), it.Rule))
	}
	test.Warnings = strings.Join(lines[api.SeverityWarning], "\n")
	if result.Status == api.StatusSkipped {
		test.Skipped = &junitMessage{Message: result.Reason}
	} else if len(result.Errors) > 0 {
		test.Failure = &junitMessage{result.Errors[0].Message, result.Errors[0].Rule, strings.Join(lines[api.SeverityError], "\n")}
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
