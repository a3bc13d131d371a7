package apiserver

import (
	"regexp"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

// A default cluster serves the stable versions. This fails when a new release brings a kind.
func TestEveryStableKindIsHandled(t *testing.T) {
	if err := Configure(NewestMinor, nil); err != nil {
		t.Fatal(err)
	}
	notCreatable := []string{"ComponentStatus", "RangeAllocation", "Scale", "Eviction", "TokenRequest"}
	stable, checked := regexp.MustCompile(`^v\d+$`), 0
	for gvk := range clientscheme.Scheme.AllKnownTypes() {
		object, _ := clientscheme.Scheme.New(gvk)
		if _, named := object.(metav1.Object); !named || !stable.MatchString(gvk.Version) {
			continue
		}
		checked++
		if Lookup(gvk.GroupVersion().String(), gvk.Kind) == nil && !slices.Contains(reviews, gvk.Kind) && !slices.Contains(notCreatable, gvk.Kind) {
			t.Errorf("%s is neither in builtIns nor a listed exception", gvk)
		}
	}
	if checked < len(builtIns) {
		t.Errorf("found only %d stable kinds", checked)
	}
}
