package policy

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/catalog"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
)

// definitions are the CRDs that a request brings.
type definitions struct {
	byKind map[kindName][]*object
	// fromCatalogs has what each folder's catalogs gave for a type.
	fromCatalogs parallel.Memo[catalogKey, worker.Shared[kinds.Definition]]
}

// kindName is in lower case, so that a kind in the wrong case finds the CRD that can say so.
type kindName struct{ Group, Kind string }

type catalogKey struct {
	folder           *folder
	apiVersion, kind string
}

func kindNameOf(group, kind string) kindName { return kindName{group, strings.ToLower(kind)} }

func addDefinitions(byKind map[kindName][]*object, objects []*object) {
	for _, o := range objects {
		if o.definition == nil {
			continue
		}
		if o.shared == nil || o.shared.definition == nil {
			o.shared = &sharing{definition: sync.OnceValue(func() worker.Shared[kinds.Definition] {
				return judge.ShareDefinition(&kinds.Definition{Definition: o.definition, Place: o.place()})
			})}
		}
		name := kindNameOf(o.definition.Group, o.definition.Kind)
		byKind[name] = append(byKind[name], o)
	}
}

// findDefinitions finds the CRDs in the input and in its context.
func (r *run) findDefinitions() error {
	if err := r.readAll(func(d *document) bool { return d.MayHold("CustomResourceDefinition") }); err != nil {
		return err
	}
	r.definitions.byKind = map[kindName][]*object{}
	addDefinitions(r.definitions.byKind, r.contextObjects())
	addDefinitions(r.definitions.byKind, slices.Collect(r.objects))
	return nil
}

// contextObjects are those of the request and of its folders, the outermost first.
func (r *run) contextObjects() (objects []*object) {
	seen := map[*folder]bool{}
	var add func(*folder)
	add = func(f *folder) {
		if f != nil && !seen[f] {
			seen[f] = true
			add(f.parent.withContext())
			objects = append(objects, f.context...)
		}
	}
	add(r.top.withContext())
	for _, u := range r.units {
		add(u.folder.withContext())
	}
	return objects
}

// isContext reports whether the object exists in the cluster, and is no part of the input.
func (o *object) isContext() bool { return o.unit().member == nil }

// idOf names the object within its cluster.
func (r *run) idOf(o *object) manifest.ID {
	var some *kinds.Definition
	if !kinds.IsBuiltIn(&o.Content) {
		name := kindNameOf(o.Group(), o.Kind)
		if known := slices.Concat(r.definitions.byKind[name], r.context.definitions[name]); len(known) > 0 {
			some = &kinds.Definition{Definition: known[0].definition}
		}
	}
	return o.ID(kinds.Namespaced(&o.Content, some), o.unit().namespace())
}

// definitionFor returns the CRD or the schema that judges an object. It is zero if there is none.
func (r *run) definitionFor(o *object) (none worker.Shared[kinds.Definition], _ error) {
	if kinds.IsBuiltIn(&o.Content) {
		return none, nil
	}
	name := kindNameOf(o.Group(), o.Kind)
	if candidates := slices.Concat(r.context.definitions[name], r.definitions.byKind[name]); len(candidates) > 0 {
		return r.bestDefinition(o, candidates).shared.definition(), nil
	}
	if !kinds.MayBeCustom(&o.Content) || kinds.IsAddOn(&o.Content) {
		return none, nil
	}
	f := o.unit().folder
	return r.definitions.fromCatalogs.Get(catalogKey{f, o.APIVersion, o.Kind}, func() (worker.Shared[kinds.Definition], error) {
		catalogs := f.catalogs
		if len(catalogs) == 0 && r.defaultCatalog != nil {
			catalogs = []*catalog.Catalog{r.defaultCatalog}
		}
		for _, c := range catalogs {
			definition, err := c.Find(r.ctx, &o.Content)
			if err != nil {
				return none, err
			} else if definition != nil {
				return judge.ShareDefinition(definition), nil
			}
		}
		return none, nil
	})
}

// The standings of a CRD for an object. A higher one wins.
const (
	inOtherCluster = iota
	// Helm never updates a CRD from a chart's crds folder, so the cluster's own wins over it.
	createdOnly
	inContext
	inOwnCluster
	inOwnUnit
)

// bestDefinition takes the CRD of the object's own cluster, and then the nearest by path. Of equals, the last wins.
func (r *run) bestDefinition(o *object, candidates []*object) *object {
	viewer := o.unit()
	if len(candidates) == 1 || viewer.member == nil {
		return candidates[len(candidates)-1]
	}
	if chosen := r.assumed.definitionAmong(viewer, candidates); chosen != nil {
		return chosen
	}
	ofInput := slices.DeleteFunc(slices.Clone(candidates), (*object).isContext)
	visible := cluster.Visible(viewer.member, ofInput, (*object).member)
	rank := func(d *object) []int {
		standing, nearness := inOtherCluster, 0
		switch {
		case d.isContext() && d.reaches(viewer):
			standing = inContext
		case !slices.Contains(visible, d):
		case d.document.CreatedOnly:
			standing = createdOnly
		case d.unit() == viewer:
			standing = inOwnUnit
		default:
			standing = inOwnCluster
		}
		if !d.isContext() {
			nearness = sharedFolders(viewer.path(), d.unit().path())
		}
		// Another cluster's CRD proves nothing against a version that it lacks.
		if standing == inOtherCluster && !d.definition.Serves(&o.Content) {
			nearness = -1
		}
		if d.unit() == viewer {
			nearness++
		}
		return []int{standing, nearness}
	}
	best, bestRank := candidates[0], rank(candidates[0])
	for _, d := range candidates[1:] {
		if own := rank(d); slices.Compare(own, bestRank) >= 0 {
			best, bestRank = d, own
		}
	}
	return best
}

func sharedFolders(a, b string) int {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	return shared
}

// ownDefinitionFor is the checker's own CRD for an object, or else the one that was chosen.
func (r *run) ownDefinitionFor(o *object, chosen worker.Shared[kinds.Definition]) worker.Shared[kinds.Definition] {
	if len(r.context.definitions) == 0 {
		return chosen
	}
	own := r.context.definitions[kindNameOf(o.Group(), o.Kind)]
	if len(own) == 0 {
		return chosen
	}
	return own[len(own)-1].shared.definition()
}
