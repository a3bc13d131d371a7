package kustomize

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// build is one run of a plan.
type build struct {
	*Plan
	// sources are the documents of all resources, by the numbers of their markers.
	sources []source
	// kept are the sources that are wanted for themselves, in a build of only some resources.
	kept []source
	// numbers are the markers of each resource's documents.
	numbers map[*resource][]int
	// leftOut are the entries whose objects a partial build lacks, by their order.
	leftOut map[int]entry
	// idle are the layers that a build of only some resources does without.
	idle    map[*layer]bool
	built   []*render.Document
	objects []builtObject
}

type source struct {
	*render.Document
	layer *layer
}

// Build returns the plan's objects, or why it has none.
func (p *Plan) Build(ctx context.Context, target render.Target) render.Output {
	return p.BuildOnly(ctx, target, nil)
}

// BuildOnly is Build for the resources that keep picks. What needs any other is left out with them.
func (p *Plan) BuildOnly(ctx context.Context, target render.Target, keep func(*render.Document) bool) render.Output {
	var out render.Output
	out.Add(p.planned)
	isScaffold := func(problem render.Problem) bool { return problem.Skip.Code == finding.Placeholder }
	if i := slices.IndexFunc(out.Problems, isScaffold); i >= 0 {
		out.Problems = out.Problems[i : i+1]
		return out
	}
	b := &build{Plan: p, numbers: map[*resource][]int{}, leftOut: map[int]entry{}}
	if !out.Failed() {
		b.gatherSources(ctx, target, keep, &out)
	}
	if out.Failed() || keep != nil && !b.leaveOutIdleLayers() {
		return out
	}
	isPartial := p.lacksObjects || keep != nil || len(out.Problems) > 0
	if isPartial {
		b.leaveOutDemands()
	}
	result, err := b.run(ctx, p.layers[0], extent{lastEntry: p.entries, isPartial: isPartial})
	switch {
	case err != nil:
		p.failInto(ctx, &out, p.layers[0], p.layers[0].top, p.session.WorkerFailure(err, "the build", "max-build-time"))
	case result.Failure != "" && isPartial && len(out.Problems) > 0:
		// What is not at hand has its own result. The rest needs it.
		out.Problems[0].Skip.Reason += ", and the kustomization does not build without it"
	case result.Failure != "":
		b.explain(ctx, result.Failure, &out)
	default:
		b.addObjects(result.Objects, &out)
		out.Secrets = append(out.Secrets, b.copiedSecrets()...)
		out.Targets = append(out.Targets, b.patchTargets(isPartial)...)
	}
	return out
}

func (p *Plan) failInto(ctx context.Context, out *render.Output, l *layer, at render.Field, f finding.Finding) {
	out.Fail(l.editable(ctx, at.Where(ctx)), f)
}

func (b *build) gatherSources(ctx context.Context, target render.Target, keep func(*render.Document) bool, out *render.Output) {
	for _, l := range b.layers {
		for _, r := range l.resources {
			documents := r.documents
			if r.chart != nil {
				inflated := r.chart.render(ctx, target)
				documents, inflated.Documents = inflated.Documents, nil
				out.Add(inflated)
			}
			for _, document := range documents {
				isKept := keep != nil && !l.holdsPlugins && keep(document)
				if isKept {
					b.kept = append(b.kept, source{document, l})
				}
				if keep == nil || isKept || l.holdsPlugins || isPluginSettings(document.Text) {
					b.numbers[r], b.sources = append(b.numbers[r], len(b.sources)), append(b.sources, source{document, l})
				}
			}
		}
	}
}

type buildKey worker.Key

// extent says how much of a plan a build has.
type extent struct {
	lastEntry int
	// lastValue, if set, takes the place of the last entry's.
	lastValue any
	// isPartial is set when some objects are missing.
	isPartial bool
}

// run builds one layer.
func (b *build) run(ctx context.Context, root *layer, only extent) (result, error) {
	q := request{Root: root.virtualFolder()}
	var keys [][]byte
	reached := b.layersThatReachSchemas()
	for _, l := range b.layers[root.id:] {
		if !l.isWithin(root) {
			break
		} else if b.idle[l] {
			continue
		}
		q.Files = append(q.Files, wireFile{Path: path.Join(l.virtualFolder(), "kustomization.yaml"), Data: b.kustomization(l, only)})
		for _, name := range slices.Sorted(maps.Keys(l.loads)) {
			q.Files = append(q.Files, wireFile{Path: path.Join("/", strconv.Itoa(l.id), name), Data: l.loads[name].Data})
		}
		for i, r := range l.resources {
			file := wireFile{Path: path.Join(l.virtualFolder(), resourceName(i)), FromHelm: r.chart != nil, KeepsSchemas: slices.ContainsFunc(reached, l.isWithin)}
			for _, number := range b.numbers[r] {
				file.Documents = append(file.Documents, wireDocument{number, b.sources[number].Text})
			}
			q.Files = append(q.Files, file)
		}
	}
	for _, file := range q.Files {
		keys = append(keys, []byte(file.Path), file.Data)
		for _, document := range file.Documents {
			keys = append(keys, []byte(strconv.Itoa(document.Number)), document.Text)
		}
	}
	return render.Render(b.session, buildKey(worker.KeyOf(keys...)), result.size, func() (result, error) {
		return buildTask.Run(ctx, b.session.Pool, worker.Call{Time: b.session.BuildTime, MayNeedMore: true}, q)
	})
}

// layersThatReachSchemas returns those in which a patch or a field path may lead into a CRD's schema. It must name the schema to do so.
func (b *build) layersThatReachSchemas() (reached []*layer) {
	inFile := func(f *tree.File) bool { return bytes.Contains(f.Text, []byte(schemaKey)) }
	inEntry := func(e entry) bool {
		return bytes.Contains(e.field.Value().JSON(), []byte(schemaKey)) || slices.ContainsFunc(e.documents, func(d *render.Document) bool { return d.MayHold(schemaKey) })
	}
	for _, l := range b.layers {
		// Configurations also hold in the layers above.
		if slices.ContainsFunc(l.lists["configurations"], inEntry) {
			return b.layers[:1]
		}
		isReached := slices.ContainsFunc(slices.Collect(maps.Values(l.loads)), inFile)
		for list, entries := range l.lists {
			isReached = isReached || (list != "resources" || l.holdsPlugins) && slices.ContainsFunc(entries, inEntry)
		}
		if isReached {
			reached = append(reached, l.owner())
		}
	}
	return reached
}

// owner is the layer whose objects a component or a folder of plugins works on, and else the layer itself.
func (l *layer) owner() *layer {
	for l.parent != nil && (l.settings.Kind == types.ComponentKind || l.holdsPlugins) {
		l = l.parent
	}
	return l
}

// virtualFolder keeps the layer's own path below a folder of its number, so that its relative paths hold.
func (l *layer) virtualFolder() string { return path.Join("/", strconv.Itoa(l.id), l.folder) }

func (l *layer) isWithin(outer *layer) bool {
	for ; l != nil; l = l.parent {
		if l == outer {
			return true
		}
	}
	return false
}

// kustomization writes a layer's file for the build.
func (b *build) kustomization(l *layer, only extent) []byte {
	var all map[string]any
	settings, _ := json.Marshal(l.settings) // it came from JSON
	_ = json.Unmarshal(settings, &all)
	for list, entries := range l.lists {
		var values []any
		for _, e := range entries {
			switch _, isLeftOut := b.leftOut[e.order]; {
			case e.order > only.lastEntry, isLeftOut:
			case e.order == only.lastEntry && only.lastValue != nil:
				values = append(values, only.lastValue)
			case only.isPartial:
				values = append(values, withTargets(list, e)...)
			default:
				values = append(values, e.value)
			}
		}
		all[list] = values
	}
	if only.isPartial {
		// These come first, as patchesStrategicMerge would.
		merges, _ := all["patchesStrategicMerge"].([]any)
		patches, _ := all["patches"].([]any)
		all["patches"], all["patchesStrategicMerge"] = append(merges, patches...), nil
	}
	data, _ := json.Marshal(all)
	return data
}

func (b *build) addObjects(objects []builtObject, out *render.Output) {
	b.objects = objects
	asKustomize := b.metadataAsKustomize()
	for _, object := range objects {
		o := &origin{build: b, object: object, layer: b.layers[0]}
		written := b.layers[0].top.Document.WrittenAt()
		switch {
		case object.Source >= 0 && object.Source < len(b.sources):
			from := b.sources[object.Source]
			o.source, o.layer, written = from.Document, from.layer, from.WrittenAt()
		case object.Generator >= 0 && object.Generator < len(b.generators):
			o.generator = b.generators[object.Generator]
			place := o.generator.field.Place()
			o.layer, written = o.generator.layer, finding.LinePlace(place.Source, place.Line)
		}
		document := render.NewDocument(asKustomize(object.JSON), o, written, b.session.Limits)
		if o.source != nil {
			document.Template, document.Traits = o.source.Template, o.source.Traits
		}
		if b.lacksChanges {
			document.Unknown = render.MissingChanges
		} else if b.hasUnfilled(object.JSON) {
			document.Unknown = max(document.Unknown, render.UnknownChanges)
		}
		b.built = append(b.built, document)
	}
	out.Documents = append(out.Documents, b.built...)
}
