package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// isInstallable notes what Helm refuses before it renders.
func (r *rendering) isInstallable(ctx context.Context, out *render.Output) bool {
	name := cmp.Or(r.release.Name, DefaultReleaseName)
	switch err := chartutil.ValidateReleaseName(name); {
	case r.IsLibrary():
		out.Fail(r.inMetadata(ctx, r.top, "type"), render.Errorf("a library chart cannot be installed"))
	case err != nil && !manifest.HasPlaceholder(name):
		at := r.inMetadata(ctx, r.top, "name")
		if r.release.NameField.Document != nil {
			at = r.release.NameField.Where(ctx)
		}
		out.Fail(at, render.Errorf("Helm refuses the release name %q: it must be a DNS name of at most 53 characters", name))
	}
	return !out.Failed()
}

func (r *rendering) inMetadata(ctx context.Context, p *part, field string) render.Trail {
	return p.editable(ctx, p.metadata.At(finding.Path(field)).Where(ctx))
}

// addLimit is for a rendering that gave no answer. It stands at the action that went on too long, if that can be found.
func (r *rendering) addLimit(ctx context.Context, out *render.Output, err error) {
	at := r.inMetadata(ctx, r.top, "name")
	if _, isLimit := errors.AsType[*worker.LimitError](err); isLimit || errors.Is(err, worker.ErrEnded) {
		type limitKey worker.Key
		if place, _ := render.Once(r.session, limitKey(r.key), func() (int, error) { return r.findEndless(ctx), nil }); place > 0 {
			index, offset := splitPlace(place)
			at = r.inFile(ctx, index, 1+bytes.Count(r.files[index].Text[:offset], []byte("\n")))
		}
	}
	out.Fail(at, r.session.WorkerFailure(err, "rendering the chart", "max-render-time").WithHint("Look for a loop or a recursion that does not end."))
}

func (r *rendering) findEndless(ctx context.Context) (place int) {
	call := r.call()
	call.Time, call.MayNeedMore = call.Time/20, false
	place, err := limitTask.Run(ctx, r.session.Pool, call, limitRequest{r.request, call.Time})
	if limit, isLimit := errors.AsType[*worker.LimitError](err); isLimit {
		place = limit.Step
	}
	// A template can call the function that notes places.
	if index, offset := splitPlace(place); index < 0 || index >= len(r.files) || offset > len(r.files[index].Text) {
		return 0
	}
	return place
}

// addLiveCalls leaves out the calls in pulled charts, which nobody here can change.
func (r *rendering) addLiveCalls(ctx context.Context, out *render.Output, calls []failure) {
	for _, call := range calls {
		if call.File == noFile || r.files[call.File].Tree.Foreign {
			continue
		}
		f := finding.NotEvaluated.New("", "%s", call.Message).WithHint("What the chart renders from a real answer was not checked.")
		out.Findings = append(out.Findings, r.placeFailure(ctx, call, &f).Give(f))
	}
}

func (r *rendering) addAbsent(ctx context.Context, out *render.Output, result result) {
	for p := range r.top.all {
		for _, key := range slices.Sorted(maps.Keys(p.absent)) {
			if slices.Contains(result.Absent, key) {
				out.Problems = append(out.Problems, p.absent[key])
			}
		}
	}
	for _, index := range result.LeftOut {
		skip := finding.NotPulled.Because("the template needs a dependency that is not at hand").WithOption(finding.Pull, "")
		out.Skip(render.AtLine(r.files[index].File, 1), skip)
	}
	for _, unchecked := range result.UncheckedSchemas {
		out.Skip(r.inFile(ctx, unchecked.File, 1), finding.Unsupported.Because("the values were not checked by this schema, since %s", unchecked.Message))
	}
}

func (r *rendering) inFile(ctx context.Context, index, line int) render.Trail {
	file := r.files[index]
	return file.part.editable(ctx, render.AtLine(file.File, line))
}

// addFailures gives one result for all the faults of one rendering. It is a skip if each has an excuse.
func (r *rendering) addFailures(ctx context.Context, out *render.Output, failures []failure) {
	var faults []finding.Finding
	var excused []render.Problem
	for _, failure := range failures {
		f := render.Errorf("%s", out.Secrets.Withhold(failure.Message))
		at := r.placeFailure(ctx, failure, &f).Hiding(out.Secrets)
		f = at.Give(f)
		if skip := r.excuse(failure, at, f); skip.IsSet() {
			excused = append(excused, render.Problem{Place: f.Place, Skip: skip, IsExcused: true})
		} else {
			faults = append(faults, f)
		}
	}
	if len(faults) == 0 {
		out.Problems = append(out.Problems, excused[0])
		return
	}
	out.Problems = append(out.Problems, render.Problem{Place: faults[0].Place, Findings: faults})
}

// excuse says why a failure proves nothing. It is zero for one that does.
func (r *rendering) excuse(failure failure, at render.Trail, f finding.Finding) finding.Skip {
	// Unknown values can add to a map, but cannot change a scalar that is set after them. at.Known says that it is.
	isSettled := failure.IsSchema && !failure.IsConditional && at.Known && at.Spot.Node.IsScalar()
	needsUnknown := r.release.UnknownBelow > 0 && !failure.IsSyntax && !isSettled
	switch {
	case needsUnknown, failure.IsOfPlaceholder && r.release.Variables:
		return finding.UnknownValue.Because("the chart does not render without values that only the cluster has: %s", f.Message)
	case failure.IsOfPlaceholder:
		return HasPlaceholders
	case r.release.IsStored && failure.NeedsCluster:
		return finding.UnknownValue.Because("the chart does not render while lookup finds nothing: %s", f.Message)
	case r.release.MayLackValues && failure.IsDemand:
		return NeedsValues(f)
	}
	return finding.Skip{}
}

// HasPlaceholders is the reason to skip a values file that cannot be used as it stands.
var HasPlaceholders = finding.Placeholder.Because("the values file has placeholders that some other tool fills in")

// NeedsValues is the reason to skip a chart whose defaults give the error.
func NeedsValues(f finding.Finding) finding.Skip {
	return finding.NeedsValues.Because("the chart needs values that its defaults lack: %s", finding.Sentence(f.Field, f.Message)).WithOption(finding.ChartValues, "")
}

func (r *rendering) placeFailure(ctx context.Context, failure failure, f *finding.Finding) render.Trail {
	trail := r.inMetadata(ctx, r.top, failure.MetadataField)
	switch {
	case failure.Source > 0:
		source := r.release.Values[failure.Source-1]
		if source.Field.Document != nil {
			return source.Field.Where(ctx)
		}
		f.Option = finding.Option{Name: finding.SetValue, Value: source.key()}
	case failure.File == noFile:
	case failure.MetadataField != "":
		trail = r.inMetadata(ctx, r.files[failure.File].part, failure.MetadataField)
	default:
		trail = r.inFile(ctx, failure.File, failure.Line)
	}
	if failure.Caller != nil {
		trail = trail.Through(finding.Template, r.inFile(ctx, failure.Caller.File, failure.Caller.Line))
	}
	if !failure.IsSchema && failure.Key == nil {
		return r.throughNearest(ctx, trail, failure.Reads)
	}
	f.Field = pathOf(failure.Key)
	quotesValue := failure.Keyword == "pattern" || failure.Keyword == "format"
	if failure.IsSchema && isSensitive(failure.Key) || failure.MayBeSecret && quotesValue {
		f.Message = "the value does not fit the chart's schema, at " + failure.Keyword
	}
	found, isSet := r.setterOf(failure.Key)
	if !isSet {
		return trail
	}
	found.field.OnKey = failure.OnKey
	values := r.toValues(ctx, found, render.Query{}, trail)
	node := found.field.Node
	showsText := node.Is(manifest.String) || node.IsCollection() && node.Flow && node.Len() > 0
	values.Secret = values.Secret || isSensitive(failure.Key) || failure.MayBeSecret && showsText
	return values
}

// throughNearest adds the place of as much of a key as the values have.
func (r *rendering) throughNearest(ctx context.Context, trail render.Trail, key []string) render.Trail {
	for ; len(key) > 0; key = key[:len(key)-1] {
		if found, isSet := r.setterOf(key); isSet && found.field.Document != nil {
			return trail.Through(finding.Values, found.field.Where(ctx))
		}
	}
	return trail
}
