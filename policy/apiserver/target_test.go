package apiserver_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

func TestParseVersion(t *testing.T) {
	const refused = 0
	for text, want := range map[string]int{"": 37, "1.32": 32, "v1.35.2": 35, "v1.33.4-eks-1": 33, "1.31": refused, "1.38": refused, "2.34": refused, "latest": refused} {
		if got, err := apiserver.ParseVersion(text); got != want || (err != nil) != (want == refused) {
			t.Errorf("ParseVersion(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestAGateThatCannotBeSetIsRefused(t *testing.T) {
	tests := []struct {
		minor      int
		gate, want string
	}{
		{37, "ImageVolum", `Did you mean "ImageVolume"?`},
		{32, "SidecarContainers", "One that 1.37 has removed cannot be set"},
		{37, "PodLifecycleSleepActionAllowZero", "has no feature gate"},
	}
	for _, tt := range tests {
		request := judgetest.Request{Manifest: []byte("apiVersion: v1\nkind: Namespace"), Target: judge.Target{Minor: tt.minor, Gates: map[string]bool{tt.gate: true}}}
		if _, err := request.Verdict(t.Context()); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("the gate %s on 1.%d gives %v, want %q", tt.gate, tt.minor, err, tt.want)
		}
	}
}
