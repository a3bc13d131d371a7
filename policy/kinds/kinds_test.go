package kinds_test

import (
	"regexp"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
)

// A default cluster serves the stable versions. This fails when a new release brings a kind.
func TestEveryStableKindIsHandled(t *testing.T) {
	notCreatable := []string{"ComponentStatus", "RangeAllocation", "Scale", "Eviction", "TokenRequest"}
	stable, checked := regexp.MustCompile(`^v\d+$`), 0
	for gvk := range clientscheme.Scheme.AllKnownTypes() {
		object, _ := clientscheme.Scheme.New(gvk)
		if _, named := object.(metav1.Object); !named || !stable.MatchString(gvk.Version) {
			continue
		}
		checked++
		found := kinds.Find(&manifest.Content{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind}, nil)
		if found.Kind == nil && found.Skip.Code != finding.Unsupported && !slices.Contains(notCreatable, gvk.Kind) {
			t.Errorf("%s is neither built in nor a listed exception", gvk)
		}
	}
	if checked < len(apiserver.BuiltIns()) {
		t.Errorf("found only %d stable kinds", checked)
	}
}

func TestAVersionIsFixedOnlyIfTheObjectMeansTheSame(t *testing.T) {
	const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nspec:\n  selector:"
	tests := []struct{ name, text, want string }{
		{"a CronJob's fields are the same", "apiVersion: batch/v1beta1\nkind: CronJob", "batch/v1"},
		{"an Ingress's are not", "apiVersion: extensions/v1beta1\nkind: Ingress", ""},
		{"a budget with labels selects the same pods", budget + "\n    matchLabels:\n      app: web", "policy/v1"},
		{"an empty selector went from none to all", budget + " {}", ""},
		{"letter case is safe to fix", "apiVersion: Apps/v1\nkind: Deployment", "apps/v1"},
	}
	for _, tt := range tests {
		if found := kinds.Find(&judgetest.Read([]byte(tt.text)).Content, nil).Findings; len(found) != 1 || found[0].Fix.Value != tt.want {
			t.Errorf("%s: got %+v, want the fix %q", tt.name, found, tt.want)
		}
	}
}
