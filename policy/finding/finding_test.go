package finding

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachRuleIsDescribedInSentences(t *testing.T) {
	for _, rule := range Rules() {
		d := rule.Describe()
		if !regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`).MatchString(string(rule)) || !strings.HasSuffix(d.Summary, ".") || !strings.HasSuffix(d.Help, ".") {
			t.Errorf("got %+v", d)
		}
	}
}

func TestARuleCannotBeRegisteredTwice(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was registered")
		}
	}()
	warning(Syntax, "", "")
}

func TestWhichRulesNeedASecondObject(t *testing.T) {
	for rule, want := range map[Rule]bool{DuplicateObject: true, DisruptionBudget: true, HookOrder: true, RootUser: false, APIServer: false, Sanitize: false} {
		if got := rule.IsBetweenObjects(); got != want {
			t.Errorf("%s: got %v", rule, got)
		}
	}
}

func TestAFindingHasItsRulesSeverity(t *testing.T) {
	warned, refused := RootUser.New("", "a"), APIServer.New("", "b")
	if HasErrors([]Finding{warned}) || !HasErrors([]Finding{warned, refused}) {
		t.Errorf("got %+v and %+v", warned, refused)
	}
}

func TestDistinctKeepsTheFirstOfEqualFindings(t *testing.T) {
	f := APIServer.New("spec.replicas", "bad")
	elsewhere := f
	elsewhere.At = "spec.other"
	got := Distinct([]Finding{f.WithHint("first"), elsewhere, f, APIServer.New("spec.replicas", "worse")})
	if len(got) != 3 || got[0].Hint != "first" {
		t.Errorf("got %+v", got)
	}
}

func TestCopiesOfAFindingDoNotShareTheirRelatedPlaces(t *testing.T) {
	f := APIServer.New("", "bad")
	f.Related = make([]Related, 0, 4)
	first, second := f.WithOtherField("a"), f.WithOtherField("b")
	if first.Related[0].Field != "a" || second.Related[0].Field != "b" {
		t.Errorf("got %+v and %+v", first.Related, second.Related)
	}
}

func TestASentenceNamesItsFieldOnce(t *testing.T) {
	for message, want := range map[string]string{"Required value": "spec.a: Required value", `unknown field "spec.a"`: `unknown field "spec.a"`} {
		if got := Sentence("spec.a", message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
