package report

import (
	"io"

	"github.com/kubevet/kubevet/api"
)

type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func (w Writer) writeGitLab(out io.Writer, r *api.Report) error {
	issues, seen := []gitLabIssue{}, fingerprints{}
	for _, it := range items(r) {
		issue := gitLabIssue{Description: it.standalone(), CheckName: it.Rule, Fingerprint: seen.of(it), Severity: "major"}
		if it.severity == api.SeverityWarning {
			issue.Severity = "minor"
		}
		issue.Location.Path, issue.Location.Lines.Begin = w.inRepository(it.Source), it.Line
		issues = append(issues, issue)
	}
	return WriteJSON(out, issues)
}
