package apiserver

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kubevet/kubevet/policy/finding"
)

// manyErrors is where declarative validation is left out. The verdict stands by then, and
// upstream compares the two lists of errors in quadratic time.
const manyErrors = 200

// recorder stands in for a strategy during one request, and keeps its errors whole: the status that
// rest.BeforeCreate returns has lost the refused values.
type recorder struct {
	Strategy
	request  *Request
	errs     field.ErrorList
	warnings []string
	// unallocated is set when a Service got no addresses or ports, which validation then misses.
	unallocated bool
}

var errRefused = field.ErrorList{field.Forbidden(nil, "")}

func (r *recorder) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{}
}

// ValidateDeclaratively is the last stop for all of a request's field errors.
func (r *recorder) ValidateDeclaratively(ctx context.Context, object, old runtime.Object, errs field.ErrorList,
	op operation.Type, _ rest.DeclarativeValidationConfig,
) field.ErrorList {
	if inner, ok := r.Strategy.(rest.DeclarativeValidationStrategy); ok && !r.request.Repeats && len(errs) < manyErrors {
		errs = inner.ValidateDeclaratively(ctx, object, old, errs, op, inner.DeclarativeValidationConfig(ctx, object, old))
	}
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
		return r.request.Object.Kind.isLaterRule(finding.Path(err.Field), err.Detail)
	})
	r.errs = append(errs, r.request.earlierErrors()...)
	if len(r.errs) > 0 {
		return errRefused
	}
	return nil
}

func (r *recorder) WarningsOnCreate(ctx context.Context, object runtime.Object) []string {
	if r.request.Repeats {
		return nil
	}
	return r.Strategy.WarningsOnCreate(ctx, object)
}

func (r *recorder) AddWarning(_, text string) { r.warnings = append(r.warnings, text) }

var allocatedFields = []finding.Path{"spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"}

// findings takes what rest.BeforeCreate or rest.BeforeUpdate returned.
func (r *recorder) findings(err error) []finding.Finding {
	k := r.request.Object.Kind
	found := FromErrors(k.rule(), r.errs)
	if err != nil && len(found) == 0 {
		found = fromStatus(err)
	}
	if r.unallocated {
		found = slices.DeleteFunc(found, func(f finding.Finding) bool {
			return slices.ContainsFunc(allocatedFields, f.Field.Within) ||
				f.Field == "spec.healthCheckNodePort" && f.Type == field.ErrorTypeRequired
		})
	}
	warnings := FromWarnings(finding.APIServerWarning, r.warnings)
	return append(found, slices.DeleteFunc(warnings, func(f finding.Finding) bool { return k.isLaterRule(f.Field, f.Message) })...)
}
