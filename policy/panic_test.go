package policy

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/manifest"
)

type panicking struct{ apiserver.Strategy }

func (panicking) Validate(context.Context, runtime.Object) field.ErrorList { panic("a fault in the rules") }

func TestAPanicFailsOneObject(t *testing.T) {
	checker, err := New(Config{})
	if err != nil {
		t.Fatal(err)
	}
	kind := apiserver.Lookup("v1", "ConfigMap")
	defer func(sound apiserver.Strategy) { kind.Strategy = sound }(kind.Strategy)
	kind.Strategy = panicking{kind.Strategy}

	text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
	report, err := checker.Check(t.Context(), Request{Files: []manifest.Source{{Text: []byte(text)}}})
	if err != nil || report.Results[0].Errors[0].Rule != "internal" || report.Results[1].Status != api.StatusValid {
		t.Errorf("got %+v, %v", report, err)
	}
}
