package helm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	helmrelease "helm.sh/helm/v4/pkg/release/v1"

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
	// MayHavePlaceholders is set when some other tool may fill in a ${NAME} before Helm gets the values.
	MayHavePlaceholders bool
	Target              render.Target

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
	// key stands for the request.
	key worker.Key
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
	for _, values := range r.release.Values {
		out.Secrets = append(out.Secrets, values.secrets()...)
	}
	if !r.isInstallable(ctx, &out) {
		return out
	}
	result, err := r.run(ctx, release.Target.BuiltIn)
	if asks := r.asksFor(result); asks != nil {
		out.AsksFor = append(out.AsksFor, asks)
		if custom := r.visibleAPIs(result, asks); len(custom) > 0 {
			result, err = r.run(ctx, slices.Concat(release.Target.BuiltIn, custom))
		}
	}
	if err != nil {
		r.addLimit(ctx, &out, err)
		return out
	}
	out.Secrets = append(out.Secrets, result.Secrets...)
	r.addCRDs(&out, result.CRDs)
	r.addAbsent(ctx, &out, result)
	if len(result.Failures) > 0 {
		r.addFailures(ctx, &out, result.Failures)
		return out
	}
	r.addDocuments(&out, result)
	r.addLiveCalls(ctx, &out, result.LiveCalls)
	out.Findings = append(out.Findings, r.unreadValues(ctx)...)
	if release.IsStored {
		out.Findings = append(out.Findings, r.checkStoredSize(ctx, result.Documents)...)
	}
	return out
}

// run renders the release for a cluster that serves some APIs.
func (r *rendering) run(ctx context.Context, apis []string) (result, error) {
	release := r.release
	r.request = request{
		Chart: r.shared, Name: cmp.Or(release.Name, DefaultReleaseName), Namespace: cmp.Or(release.Namespace, release.Target.Namespace),
		Version: release.Target.Version, APIVersions: apis, SkipSchema: release.SkipSchema, HasCluster: release.IsStored,
		MayBeUpgrade: r.session.HasPrevious, MayHavePlaceholders: release.Variables || release.MayHavePlaceholders,
	}
	for _, values := range release.Values {
		r.request.Values = append(r.request.Values, values.wire())
	}
	text, _ := json.Marshal(r.request) // it holds only text and numbers
	r.key = worker.KeyOf(text)
	return render.Render(r.session, renderKey(r.key), result.size, func() (result, error) {
		return renderTask.Run(ctx, r.session.Pool, r.call(), r.request)
	})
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

func (r *rendering) call() worker.Call {
	call := worker.Call{Time: r.session.ChartTime, MayNeedMore: true}
	r.shared.Attach(&call)
	return call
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

func (r *rendering) addDocuments(out *render.Output, result result) {
	for _, rendered := range result.Documents {
		if r.isLeftOut(rendered) {
			continue
		}
		file := r.files[rendered.File]
		written := finding.LinePlace(file.Name, rendered.Line)
		document := render.NewDocument(rendered.Text, &origin{r, rendered}, written, r.session.Limits)
		document.Template, document.LacksDependency, document.IsNewEachTime = rendered.Template, len(result.Absent) > 0, rendered.IsNewEachTime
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

func (r *rendering) isLeftOut(document renderedDocument) bool {
	return manifest.Source{Text: document.Text}.IsEmpty() ||
		r.release.SkipHooks && len(document.Events) > 0 || r.release.SkipTests && slices.Contains(document.Events, helmrelease.HookTest)
}
