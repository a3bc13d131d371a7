package helm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// DefaultReleaseName is the one that helm template uses.
const DefaultReleaseName = "release-name"

// Release is one use of a chart.
type Release struct {
	Name, Namespace string
	// NameField is where the name is written, if it is.
	NameField render.Field
	// Values are in order: a later one wins.
	Values []Values
	// UnknownBelow is set when values that only the cluster has stand before the one at this position, less one.
	// Zero means that there are none.
	UnknownBelow int
	// Variables is set when the values may hold a ${NAME} whose value only the cluster has.
	Variables bool
	Target    render.Target

	SkipCRDs, SkipHooks, SkipTests, SkipSchema bool
	// IsStored is set when Helm itself installs the release, and keeps it in a Secret.
	IsStored bool
	// MayLackValues is set for a chart's defaults alone. It is then no error if the chart demands a value.
	MayLackValues bool
}

// AddUnknownValues notes that values which only the cluster has come next.
func (r *Release) AddUnknownValues() { r.UnknownBelow = len(r.Values) + 1 }

// rendering is one release of a chart, as it was rendered.
type rendering struct {
	*Chart
	release Release
	request request
}

type renderKey worker.Key

// Render returns the release's objects, or why it has none.
func (c *Chart) Render(ctx context.Context, release Release) render.Output {
	var out render.Output
	out.Add(c.loaded)
	if out.Failed() {
		return out
	}
	r := &rendering{Chart: c, release: withoutEncrypted(release)}
	r.request = r.newRequest()
	if r.request.APIVersions != nil {
		out.AsksFor = append(out.AsksFor, r.mayAskFor)
	}
	for _, values := range r.release.Values {
		out.Secrets = append(out.Secrets, values.secrets()...)
	}
	key, _ := json.Marshal(r.request) // it holds only text and numbers
	result, err := render.Render(c.session, renderKey(worker.KeyOf(key)), result.size, func() (result, error) {
		return renderTask.Run(ctx, c.session.Pool, r.call(), r.request)
	})
	if err != nil {
		out.Fail(r.blameLimit(ctx), c.session.WorkerFailure(err, "rendering the chart", "max-render-time").WithHint("Look for a loop or a recursion that does not end."))
		return out
	}
	r.addCRDs(&out, result.CRDs)
	r.addAbsent(ctx, &out, result)
	if len(result.Failures) > 0 {
		r.addFailures(ctx, &out, result.Failures)
		return out
	}
	r.addDocuments(&out, result.Documents)
	out.Findings = append(out.Findings, r.unreadValues(ctx)...)
	if release.IsStored {
		out.Findings = append(out.Findings, r.checkStoredSize(ctx, result.Documents)...)
	}
	return out
}

// withoutEncrypted takes an encrypted values file as values that are not known.
func withoutEncrypted(release Release) Release {
	all, unknownBelow := release.Values, release.UnknownBelow
	release.Values, release.UnknownBelow = nil, 0
	for i, values := range all {
		if i+1 == unknownBelow || values.isEncrypted() {
			release.AddUnknownValues()
		}
		if !values.isEncrypted() {
			release.Values = append(release.Values, values)
		}
	}
	if unknownBelow > len(all) {
		release.AddUnknownValues()
	}
	return release
}

func (r *rendering) newRequest() request {
	release := r.release
	q := request{
		Chart: r.shared, Name: cmp.Or(release.Name, DefaultReleaseName), Namespace: cmp.Or(release.Namespace, release.Target.Namespace),
		Version: release.Target.Version, APIVersions: r.visibleAPIs(), SkipSchema: release.SkipSchema,
	}
	for _, values := range release.Values {
		q.Values = append(q.Values, values.wire())
	}
	return q
}

// visibleAPIs leaves out the custom groups that the chart never names, so that a CRD which it cannot ask for does not make it render again.
func (r *rendering) visibleAPIs() []string {
	target := r.release.Target
	if !r.Mentions("APIVersions") {
		return nil
	}
	apis, named := slices.Clone(target.BuiltIn), map[string]bool{}
	for _, api := range target.Custom {
		group, _, _ := strings.Cut(api, "/")
		if _, known := named[group]; !known {
			named[group] = r.mayAskFor(group)
		}
		if named[group] {
			apis = append(apis, api)
		}
	}
	return apis
}

func (r *rendering) mayAskFor(group string) bool { return r.Mentions(group) || r.valuesMention(group) }

func (r *rendering) valuesMention(text string) bool {
	inDefaults := func(f chartFile) bool {
		return f.name == f.part.prefix+ValuesFile && bytes.Contains(f.Data, []byte(text))
	}
	inSource := func(v Values) bool { return bytes.Contains(v.content().JSON(), []byte(text)) }
	return slices.ContainsFunc(r.files, inDefaults) || slices.ContainsFunc(r.release.Values, inSource)
}

func (r *rendering) call() worker.Call {
	call := worker.Call{Time: r.session.ChartTime, MayNeedMore: true}
	r.shared.Attach(&call)
	return call
}

// blameLimit has only the chart to point at: a process that is stopped cannot say where it was.
func (r *rendering) blameLimit(ctx context.Context) render.Trail {
	return r.top.editable(ctx, r.top.metadata.At("name").Where(ctx))
}

func (r *rendering) addCRDs(out *render.Output, files []int) {
	for _, index := range files {
		for _, written := range r.session.Documents(r.files[index].File) {
			if !r.release.SkipCRDs {
				out.Documents = append(out.Documents, written.AsCreatedOnly())
			}
		}
	}
}

func (r *rendering) addAbsent(ctx context.Context, out *render.Output, result result) {
	var visit func(p *part)
	visit = func(p *part) {
		for _, name := range slices.Sorted(maps.Keys(p.absent)) {
			if slices.Contains(result.Absent, name) {
				out.Problems = append(out.Problems, p.absent[name])
			}
		}
		for _, sub := range p.subcharts {
			visit(sub)
		}
	}
	visit(r.top)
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

func (r *rendering) addFailures(ctx context.Context, out *render.Output, failures []failure) {
	var failed render.Output
	demands := true
	for _, failure := range failures {
		f := render.Errorf("%s", out.Secrets.Withhold(failure.Message))
		failed.Fail(r.placeFailure(ctx, failure, &f), f)
		demands = demands && failure.IsDemand
	}
	switch {
	case r.release.UnknownBelow > 0 && !failures[0].IsSyntax, r.release.Variables && failures[0].IsDemand:
		failed.Excuse(func(f finding.Finding) finding.Skip {
			return finding.UnknownValue.Because("the chart does not render without values that only the cluster has: %s", f.Message)
		})
	case r.release.MayLackValues && demands:
		failed.Excuse(NeedsValues)
	}
	// One result holds all the faults of one rendering.
	for _, problem := range failed.Problems[1:] {
		failed.Problems[0].Findings = append(failed.Problems[0].Findings, problem.Findings...)
	}
	out.Problems = append(out.Problems, failed.Problems[0])
}

// NeedsValues is the reason to skip a chart whose defaults give the error.
func NeedsValues(f finding.Finding) finding.Skip {
	return finding.NeedsValues.Because("the chart needs values that its defaults lack: %s", finding.Sentence(f.Field, f.Message)).WithOption(finding.ChartValues, "")
}

func (r *rendering) placeFailure(ctx context.Context, failure failure, f *finding.Finding) render.Trail {
	trail := r.top.editable(ctx, r.top.metadata.At(finding.Path(failure.MetadataField)).Where(ctx))
	if failure.Source > 0 {
		if field := r.release.Values[failure.Source-1].Field; field.Document != nil {
			return field.Where(ctx)
		}
		f.Option = finding.Option{Name: finding.SetValue, Value: r.release.Values[failure.Source-1].key()}
	}
	if failure.File < 0 {
		return trail
	}
	trail = r.inFile(ctx, failure.File, failure.Line)
	if failure.Caller != nil {
		trail = trail.Through(finding.Template, r.inFile(ctx, failure.Caller.File, failure.Caller.Line))
	}
	if !failure.IsSchema {
		return trail
	}
	f.Field = pathOf(failure.Key)
	found, isSet := r.setterOf(failure.Key)
	if !isSet || len(failure.Key) == 0 && found.rank < 0 && len(r.top.defaults) == 0 {
		return trail
	}
	found.field.OnKey = failure.OnKey
	if isSensitive(failure.Key) {
		f.Message = "the value does not fit the chart's schema, at " + failure.Keyword
	}
	values := r.toValues(ctx, found, render.Query{}, trail)
	values.Secret = values.Secret || isSensitive(failure.Key)
	return values
}

// isSensitive goes by the key, since a value that a schema refuses never gets as far as a Secret.
func isSensitive(steps []string) bool {
	key := strings.ToLower(strings.Join(steps, "."))
	return slices.ContainsFunc([]string{"password", "secret", "token", "credential", "apikey", "privatekey"}, func(word string) bool { return strings.Contains(key, word) })
}

// key is the first that an assignment sets. Its value may be a secret.
func (v Values) key() string {
	key, _, _ := strings.Cut(v.Assignment, "=")
	return key
}

func (r *rendering) addDocuments(out *render.Output, documents []renderedDocument) {
	for _, rendered := range documents {
		file := r.files[rendered.File]
		written := finding.LinePlace(file.Name, rendered.Line)
		document := render.NewDocument(rendered.Text, &origin{r, rendered}, written, r.session.Limits)
		if r.isLeftOut(document) {
			continue
		}
		document.Template = rendered.Template
		if r.release.UnknownBelow > 0 {
			document.Unknown = render.UnknownChanges
		} else if r.release.Variables && bytes.Contains(rendered.Text, []byte("${")) {
			document.Unknown = render.UnknownVariables
		}
		out.Documents = append(out.Documents, document)
	}
}

// HookAnnotation lists the events for which Helm makes an object.
const HookAnnotation = "helm.sh/hook"

func (r *rendering) isLeftOut(document *render.Document) bool {
	if manifest.NewSource("", document.Text).IsEmpty() {
		return true
	}
	if !r.release.SkipHooks && !r.release.SkipTests {
		return false
	}
	for object := range document.Objects(HookAnnotation) {
		events := object.Node.At("metadata.annotations").Child(HookAnnotation).Text("")
		return events != "" && r.release.SkipHooks || strings.HasPrefix(events, "test")
	}
	return false
}
