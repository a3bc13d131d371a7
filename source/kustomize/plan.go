// Package kustomize builds kustomizations with Kustomize's own library, and traces a built field to
// the patch, kustomization or base that set it.
//
// Kustomize would fetch URLs and run git, past any file system that it is given. So a Plan first
// follows every path itself, and the build gets a file system that holds only those files.
package kustomize

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Plan is a kustomization with all that it loads.
type Plan struct {
	session  *render.Session
	rootOnly bool
	layers   []*layer
	// planned has the inputs, and what is wrong with the paths.
	planned render.Output
	// entries counts the list entries of all layers, in the order in which Kustomize comes to them.
	entries int
	// generators are numbered, so that an object can name the one that made it.
	generators []*generator
	// variables are the entries of vars, which hold in all layers.
	variables []render.Field
	// lacksObjects and lacksChanges are set when a base, or something that would change the objects, is not at hand.
	lacksObjects, lacksChanges bool
}

// layer is one use of a kustomization. A base that is included twice is two layers.
type layer struct {
	id     int
	view   tree.View
	folder string
	parent *layer
	// entry is the order of the parent's entry that names it.
	entry int
	// file is nil for a kustomization that a deployer generates. top is then where the deployer asks for it.
	file *tree.File
	top  render.Field
	// pulledBy is the entry that names the remote base that the layer lies in.
	pulledBy render.Field
	// asWritten is the way from the top layer's folder to this one, and asBuilt the same in the build's file system.
	asWritten, asBuilt string
	// holdsPlugins is set when the layer's resources are the settings of transformers or generators.
	holdsPlugins bool

	// settings has all but the lists.
	settings types.Kustomization
	lists    map[string][]entry
	// loads are the files that Kustomize will ask for, by their paths in the view.
	loads     map[string]*tree.File
	resources []*resource
	// steps are what changes the objects, in order. Those of components are among them.
	steps []step
}

// entry is an item of one of a kustomization's lists.
type entry struct {
	order int
	field render.Field
	value any
	// documents are those of a patch, or of a file of resources.
	documents []*render.Document
	resource  *resource
}

// resource is a file of objects, or a chart to inflate.
type resource struct {
	name      string
	documents []*render.Document
	chart     *inflation
}

// File returns the path of a folder's kustomization file, or "".
func File(view tree.View, folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if isDir, err := view.IsDir(path.Join(folder, name)); err == nil && !isDir {
			return path.Join(folder, name)
		}
	}
	return ""
}

// IsFileName reports whether Kustomize takes a file of this name as a kustomization.
func IsFileName(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// NewPlan follows the kustomization in a folder, as a deployer's edits leave it.
func NewPlan(ctx context.Context, s *render.Session, view tree.View, folder string, edits Edits) *Plan {
	p := &Plan{session: s, rootOnly: edits.RootOnly}
	p.addLayer(ctx, &layer{view: view, folder: folder, top: edits.Entry}, &edits)
	return p
}

// Inputs are the files that the plan has read.
func (p *Plan) Inputs() []*tree.File { return p.planned.Inputs }

// IsComponent reports whether the kustomization is a Component, which is never built alone.
func (p *Plan) IsComponent() bool { return p.layers[0].settings.Kind == types.ComponentKind }

// mostLayers stops a kustomization whose bases include each other ever more often.
const mostLayers = 5000

func (p *Plan) addLayer(ctx context.Context, l *layer, edits *Edits) {
	l.id, l.lists, l.loads = len(p.layers), map[string][]entry{}, map[string]*tree.File{}
	p.layers = append(p.layers, l)
	var written types.Kustomization
	if edits.Resources == nil && edits.Documents == nil {
		var ok bool
		if written, ok = p.read(ctx, l); !ok {
			return
		}
	}
	p.addContent(ctx, l, written, edits)
}

func (l *layer) editable(ctx context.Context, trail render.Trail) render.Trail {
	trail.SharesLine = trail.SharesLine || mayShowLiteral(trail.Spot)
	return trail.Editable(ctx, finding.Base, l.pulledBy)
}

func (p *Plan) fail(ctx context.Context, l *layer, at render.Field, f finding.Finding) {
	if at.Document == nil {
		f.Place = finding.LinePlace(l.view.NameOf(File(l.view, l.folder)), 1)
		p.planned.Problems = append(p.planned.Problems, render.Problem{Place: f.Place, Findings: []finding.Finding{f}})
		return
	}
	p.planned.Fail(l.editable(ctx, at.Where(ctx)), f)
}

func (p *Plan) add(l *layer, list string, field render.Field, value any, documents ...*render.Document) {
	p.entries++
	l.lists[list] = append(l.lists[list], entry{order: p.entries, field: field, value: value, documents: documents})
}

// addResource follows an entry of resources, components, or one of the lists of plugins.
func (p *Plan) addResource(ctx context.Context, l *layer, list, name string, field render.Field) (added []*render.Document) {
	below := &layer{view: l.view, parent: l, top: field, pulledBy: l.pulledBy, holdsPlugins: l.holdsPlugins || list != "resources" && list != "components"}
	if repository, folder, isRemote := remote.ParseBase(name); (isRemote || isURL(name)) && !tree.Exists(l.view, path.Join(l.folder, name)) {
		var pulled *tree.Tree
		if !isRemote || isFileURL(name) {
			pulled, folder = p.session.Pull(ctx, remote.File{URL: name}, field, &p.planned), remote.FileName
		} else {
			pulled = p.session.Pull(ctx, repository, field, &p.planned)
		}
		if pulled == nil {
			p.lacksObjects, p.lacksChanges = true, p.lacksChanges || list != "resources"
			return nil
		}
		below.view, below.folder, below.pulledBy = pulled.View(), folder, field
		if isDir, _ := below.view.IsDir(folder); !isDir {
			return p.addFile(l, list, p.open(ctx, &layer{view: below.view, folder: "."}, folder, field), field)
		}
	} else {
		at, isDir, ok := p.locate(ctx, l, name, field)
		if !ok {
			return nil
		}
		if !isDir {
			return p.addFile(l, list, p.open(ctx, l, name, field), field)
		}
		below.folder = at
	}
	switch {
	case below.holdsOuter() && File(below.view, below.folder) != "":
		p.fail(ctx, l, field, render.Errorf("%s is, or holds, the folder of a kustomization that includes it, which Kustomize refuses as a cycle", name).
			WithHint("Move what is shared into a folder of its own, beside this one."))
		return nil
	case File(below.view, below.folder) == "":
		p.fail(ctx, l, field, render.Errorf("the folder %s has no kustomization.yaml", name))
		return nil
	case len(p.layers) == mostLayers:
		p.fail(ctx, l, field, render.Errorf("the kustomization includes more than %d others", mostLayers))
		p.layers = append(p.layers, &layer{})
		fallthrough
	case len(p.layers) > mostLayers:
		return nil
	}
	first := len(p.layers)
	way := path.Join(strings.Repeat("../", depthOf(l.folder)+1), strconv.Itoa(first), below.folder)
	below.asWritten, below.asBuilt = path.Join(l.asWritten, name), path.Join(l.asBuilt, way)
	p.add(l, list, field, way)
	below.entry = p.entries
	p.addLayer(ctx, below, &Edits{})
	if list == "components" {
		l.steps = append(l.steps, below.steps...)
	}
	for _, inner := range p.layers[first:] {
		for _, r := range inner.resources {
			added = append(added, r.documents...)
		}
	}
	return added
}

// holdsOuter follows Kustomize's errIfArgEqualOrHigher, which the folders of the build's own file system would never trip.
func (l *layer) holdsOuter() bool {
	for above := l.parent; above != nil; above = above.parent {
		if above.view == l.view && tree.Within(above.folder, l.folder) {
			return true
		}
	}
	return false
}

// isFileURL tells a file from a repository, which Kustomize does by trying the one and then the other.
func isFileURL(name string) bool {
	address, _, _ := strings.Cut(name, "?")
	return isURL(name) && (tree.MayBeManifest(address) || strings.Contains(address, "/releases/") || strings.Contains(address, "raw."))
}

func depthOf(folder string) int {
	if folder == "." {
		return 0
	}
	return strings.Count(folder, "/") + 1
}

func (p *Plan) addFile(l *layer, list string, file *tree.File, field render.Field) []*render.Document {
	if file == nil {
		return nil
	}
	documents := p.session.Documents(file)
	p.addDocuments(l, list, &resource{name: field.String(""), documents: documents}, field)
	return documents
}

func (p *Plan) addDocuments(l *layer, list string, r *resource, field render.Field) {
	p.add(l, list, field, resourceName(len(l.resources)), r.documents...)
	l.lists[list][len(l.lists[list])-1].resource, l.resources = r, append(l.resources, r)
}

// resourceName is the name under which the build gets a layer's resources, with their markers.
func resourceName(index int) string { return "kubevet-resource-" + strconv.Itoa(index) + ".yaml" }
