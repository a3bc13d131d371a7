package kustomize

import (
	"bytes"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

// A partial build lacks some objects, so it must not fail for the entries that are about those.

// leaveOutIdleLayers drops the bases that have none of the kept resources, and the replacements that change none.
// It reports false if nothing is kept.
func (b *build) leaveOutIdleLayers() bool {
	isBusy, kinds := map[*layer]bool{}, map[string]bool{}
	for _, from := range b.kept {
		for l := from.layer; l != nil; l = l.parent {
			isBusy[l] = true
		}
		if from.IsOneCRD() {
			kinds["CustomResourceDefinition"] = true
			continue
		}
		for object := range from.Objects() {
			kinds[object.Object.Kind] = true
		}
	}
	changesKept := func(s step) bool {
		replacement, isReplacement := s.(replacementStep)
		return isReplacement && replacement.mayChange(kinds)
	}
	// Such a replacement may take its value from any generator.
	if slices.ContainsFunc(b.layers, func(l *layer) bool { return isBusy[l] && slices.ContainsFunc(l.steps, changesKept) }) {
		return true
	}
	b.idle = map[*layer]bool{}
	for _, l := range b.layers {
		if l.parent != nil && (b.idle[l.parent] || l.owner() == l && !isBusy[l]) {
			b.idle[l], b.leftOut[l.entry] = true, entry{}
		}
		for _, e := range l.lists["replacements"] {
			b.leftOut[e.order] = e
		}
	}
	return len(b.kept) > 0
}

// leaveOutDemands finds the replicas and vars whose objects are not at hand.
func (b *build) leaveOutDemands() {
	for _, l := range b.layers {
		for _, e := range slices.Concat(l.lists["replicas"], l.lists["vars"]) {
			var kinds []string
			var name string
			switch value := e.value.(type) {
			case types.Replica:
				kinds, name = []string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}, value.Name
			case types.Var:
				kinds, name = []string{value.ObjRef.Kind}, value.ObjRef.Name
			}
			if !b.hasObject(l.owner(), kinds, name) {
				b.leftOut[e.order] = e
			}
		}
	}
}

func (b *build) hasObject(within *layer, kinds []string, name string) bool {
	isIt := func(kind string, o origin) bool {
		return slices.Contains(kinds, kind) && o.layer.isWithin(within) && slices.Contains(o.ownNames(), name)
	}
	if slices.ContainsFunc(b.generators, func(g *generator) bool { return !b.idle[g.layer] && isIt(g.kind, origin{layer: g.layer, generator: g}) }) {
		return true
	}
	for _, from := range b.sources {
		if !from.layer.isWithin(within) || bytes.Contains(from.Text, []byte(schemaKey)) && !slices.Contains(kinds, "CustomResourceDefinition") {
			continue
		}
		for object := range from.Objects(kinds...) {
			if isIt(object.Object.Kind, origin{layer: from.layer, source: from.Document, object: builtObject{Item: object.Object.ListIndex()}}) {
				return true
			}
		}
	}
	return false
}

// hasUnfilled reports whether an object has the $(NAME) of a variable that was left out.
func (b *build) hasUnfilled(text []byte) bool {
	for _, e := range b.leftOut {
		if variable, ok := e.value.(types.Var); ok && bytes.Contains(text, []byte("$("+variable.Name+")")) {
			return true
		}
	}
	return false
}

// withTargets gives each merge patch a target. A patch fails when it finds no object by its name, and not when its target matches none.
func withTargets(list string, e entry) []any {
	patch, isPatch := e.value.(types.Patch)
	if list != "patchesStrategicMerge" && (!isPatch || patch.Target != nil) {
		return []any{e.value}
	}
	var targeted []any
	for _, document := range e.documents {
		for object := range document.Objects() {
			id := resid.ResId{Gvk: resid.Gvk{Kind: object.Object.Kind}, Name: regexp.QuoteMeta(object.Object.Name), Namespace: regexp.QuoteMeta(object.Object.Namespace)}
			targeted = append(targeted, types.Patch{Patch: string(object.Object.JSON), Target: &types.Selector{ResId: id}, Options: patch.Options})
		}
	}
	return targeted
}
