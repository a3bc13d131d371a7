package flux

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/render"
)

// reference names an object that Flux looks up.
type reference struct{ kind, namespace, name string }

func referenceIn(field render.Field, namespace string) reference {
	return reference{field.String("kind"), cmp.Or(field.String("namespace"), namespace), field.String("name")}
}

func referenceTo(d render.Deployment) reference {
	return reference{d.Object.Kind, d.Namespace(), d.Object.Name}
}

// Objects finds sources, ConfigMaps and Secrets by name. The zero value is empty.
type Objects struct {
	byKind map[string]map[string][]render.Deployment
}

// AddSources takes in a unit's sources, but not what is only a patch to one.
func (o *Objects) AddSources(unit *render.Unit) {
	isSource := func(object render.Field) bool {
		isSet := func(key string) bool { return object.At("spec").Key(key).IsSet() }
		return strings.HasSuffix(object.Object.Group(), GroupSuffix) && strings.HasPrefix(object.Object.Group(), "source.") &&
			slices.ContainsFunc([]string{"url", "bucketName", "chart", "artifacts"}, isSet)
	}
	o.addFrom(unit, isSource, "source.toolkit"+GroupSuffix+"/", "source.extensions"+GroupSuffix+"/")
}

func (o *Objects) add(object render.Deployment) {
	kind, name := object.Object.Kind, object.Object.Name
	if o.byKind == nil {
		o.byKind = map[string]map[string][]render.Deployment{}
	}
	if o.byKind[kind] == nil {
		o.byKind[kind] = map[string][]render.Deployment{}
	}
	o.byKind[kind][name] = append(o.byKind[kind][name], object)
}

// addFrom parses only the documents that hold one of the words.
func (o *Objects) addFrom(unit *render.Unit, wanted func(render.Field) bool, words ...string) {
	for _, document := range unit.Documents {
		if document.MayHold("CustomResourceDefinition") && document.MayHold("openAPIV3Schema") {
			continue
		}
		for object := range document.Objects(words...) {
			if wanted(object) {
				o.add(render.Deployment{Field: object, Parent: unit})
			}
		}
	}
}

func (o *Objects) names(kind string) []string { return slices.Sorted(maps.Keys(o.byKind[kind])) }

// find lets a namespace that is not written stand for any. Of several objects, it takes the one whose
// deployer is nearest to the asking unit, and then the last. asking may be nil.
func (o *Objects) find(ref reference, asking *render.Unit) (best render.Deployment, found bool) {
	var bestRank []int
	for _, object := range o.byKind[ref.kind][ref.name] {
		rank := []int{1, sharedAncestors(object.Parent, asking)}
		switch {
		case object.Namespace() == ref.namespace:
		case object.Namespace() == "" || ref.namespace == "":
			rank[0] = 0
		default:
			continue
		}
		if slices.Compare(rank, bestRank) >= 0 {
			best, bestRank = object, rank
		}
	}
	return best, bestRank != nil
}

func sharedAncestors(a, b *render.Unit) (shared int) {
	for ; a != nil; a = a.Parent {
		for other := b; other != nil; other = other.Parent {
			if a == other {
				shared++
			}
		}
	}
	return shared
}
