package wording

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
)

func TestOnlyTheCLINamesFlags(t *testing.T) {
	for name := range table {
		option := finding.Option{Name: name, Value: "value"}
		if For(api.WordingCli)(option) == "" || For(api.WordingHTTP)(option) == "" {
			t.Errorf("%s lacks a sentence", name)
		}
		for _, frontEnd := range []api.Wording{"", api.WordingHTTP, api.WordingPage} {
			if sentence := For(frontEnd)(option); strings.Contains(sentence, "--") {
				t.Errorf("%q says %q", frontEnd, sentence)
			}
		}
	}
}

func TestAnErrorEndsWithItsAdvice(t *testing.T) {
	if got := Error(api.WordingCli, policy.ErrEmpty); !strings.HasSuffix(got, "fail? --allow-empty lets that pass.") {
		t.Errorf("got %q", got)
	}
}
