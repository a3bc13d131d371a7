package apiserver

import (
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

// Row is one of a table that goes by upstream's words.
type Row struct {
	Name    string
	Since   int
	Matches func(*Kind, finding.Finding) bool
}

func PhraseRows() (rows []Row) {
	for _, p := range phrases {
		rows = append(rows, Row{Name: p.words, Matches: func(_ *Kind, f finding.Finding) bool {
			return f.Cause == p.cause && strings.Contains(f.Message, p.words)
		}})
	}
	return rows
}

func LaterRuleRows() (rows []Row) {
	for _, rule := range laterRules {
		rows = append(rows, Row{rule.words + string(rule.field), rule.since, func(k *Kind, f finding.Finding) bool {
			return f.Rule != finding.PodTemplate && rule.matches(k, f.Field, f.Message)
		}})
	}
	return rows
}
