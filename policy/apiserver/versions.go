package apiserver

import (
	"strings"
)

// laterRules are errors and warnings that a release brought with no gate, so that emulating an
// older release does not turn them off. Each is known by words of its message.
var laterRules = []struct {
	since int
	words string
}{
	{35, `"PreferClose" is deprecated`},
	{35, "driver names should be lowercase"},
	{36, "spec.externalIPs is deprecated"},
	{36, "must not be set to 'RestartContainer' for non-sidecar initContainers"},
}

// isLaterRule reports whether a message comes from a rule that the target lacks.
func isLaterRule(message string) bool {
	for _, rule := range laterRules {
		if Minor() < rule.since && strings.Contains(message, rule.words) {
			return true
		}
	}
	return false
}
