package apiserver

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kubevet/kubevet/policy/finding"
)

// manyErrors is where declarative validation is left out. The verdict stands by then, and
// upstream compares the two lists of errors in quadratic time.
const manyErrors = 200

// verdict stands in for a strategy during one request, and keeps its errors whole: the status that
// rest.BeforeCreate returns has lost the refused values.
type verdict struct {
	Strategy
	errs     field.ErrorList
	warnings []string
	// unallocated is set when a Service got no addresses or ports, which validation then misses.
	unallocated bool
	// repeat is set for an object made from a template that has had the declarative rules and warnings.
	repeat bool
	// patch is set for an update.
	patch bool
}

var errRefused = field.ErrorList{field.Forbidden(nil, "")}

func (v *verdict) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{}
}

// ValidateDeclaratively is the last stop for all of a request's field errors.
func (v *verdict) ValidateDeclaratively(ctx context.Context, object, old runtime.Object, errs field.ErrorList,
	op operation.Type, _ rest.DeclarativeValidationConfig,
) field.ErrorList {
	if inner, ok := v.Strategy.(rest.DeclarativeValidationStrategy); ok && !v.repeat && len(errs) < manyErrors {
		errs = inner.ValidateDeclaratively(ctx, object, old, errs, op, inner.DeclarativeValidationConfig(ctx, object, old))
	}
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return isLater(err.Detail) })
	if v.errs = errs; len(errs) > 0 {
		return errRefused
	}
	return nil
}

func (v *verdict) WarningsOnCreate(ctx context.Context, object runtime.Object) []string {
	if v.repeat {
		return nil
	}
	return v.Strategy.WarningsOnCreate(ctx, object)
}

func (v *verdict) AddWarning(_, text string) { v.warnings = append(v.warnings, text) }

func (v *verdict) recording(ctx context.Context) context.Context {
	return warning.WithWarningRecorder(ctx, v)
}

// findings takes what rest.BeforeCreate or rest.BeforeUpdate returned.
func (v *verdict) findings(k *Kind, err error) []finding.Finding {
	found := k.rule().FromErrors(v.errs)
	if err != nil && len(found) == 0 {
		found = fromStatus(err)
	}
	if v.unallocated {
		found = slices.DeleteFunc(found, func(f finding.Finding) bool {
			return strings.HasPrefix(f.Field, "spec.clusterIP") || strings.HasPrefix(f.Field, "spec.ipFamil") ||
				f.Field == "spec.healthCheckNodePort" && f.Type == field.ErrorTypeRequired
		})
	}
	return append(found, finding.APIServerWarning.FromWarnings(slices.DeleteFunc(v.warnings, isLater))...)
}

// fromStatus converts an error that the server would send as a Status.
func fromStatus(err error) []finding.Finding {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return []finding.Finding{finding.APIServer.New("", "%v", err)}
	}
	var found []finding.Finding
	for _, cause := range status.ErrStatus.Details.Causes {
		f := finding.APIServer.New(cause.Field, "%s", cause.Message)
		f.Type = field.ErrorType(cause.Type)
		found = append(found, f)
	}
	return found
}
