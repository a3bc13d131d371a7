package source

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/argocd"
	"github.com/kubevet/kubevet/source/render"
)

// branchOf returns the unit of the outermost deployer that leads to a deployer's unit. Its parent is a root's.
func branchOf(unit *render.Unit) *render.Unit {
	for unit.Parent.Parent != nil {
		unit = unit.Parent
	}
	return unit
}

func rootOf(unit *render.Unit) *render.Unit { return branchOf(unit).Parent }

// separateAlternatives splits an Argo CD destination that cannot be one cluster, as when each cluster's own
// Argo CD calls it in-cluster. That is so where two branches have an Application of one name, or two roots an object.
func separateAlternatives(units []*render.Unit, limits manifest.Limits) {
	byCluster := map[string][]*render.Unit{}
	for _, unit := range units {
		if strings.HasPrefix(unit.Cluster, argocd.ClusterPrefix) {
			byCluster[unit.Cluster] = append(byCluster[unit.Cluster], unit)
		}
	}
	byName := func(unit *render.Unit) []string { return []string{unit.Name} }
	byObjects := func(unit *render.Unit) []manifest.ID { return objectIDs(unit, limits) }
	for _, members := range byCluster {
		if len(members) < 2 {
			continue
		}
		separate(members, rootOf, clashing(members, rootOf, byName))
		separate(members, rootOf, clashing(members, rootOf, byObjects))
		separate(members, branchOf, clashing(members, branchOf, byName))
	}
}

// clashing finds the groups of units that share a key with another group of the same cluster.
func clashing[Key comparable](units []*render.Unit, groupOf func(*render.Unit) *render.Unit, keysOf func(*render.Unit) []Key) map[*render.Unit]bool {
	groups := map[string]map[*render.Unit]bool{}
	for _, unit := range units {
		if groups[unit.Cluster] == nil {
			groups[unit.Cluster] = map[*render.Unit]bool{}
		}
		groups[unit.Cluster][groupOf(unit)] = true
	}
	type inCluster struct {
		cluster string
		key     Key
	}
	owners, clashes := map[inCluster]*render.Unit{}, map[*render.Unit]bool{}
	for _, unit := range units {
		if len(groups[unit.Cluster]) < 2 {
			continue
		}
		group := groupOf(unit)
		for _, key := range keysOf(unit) {
			if owner := owners[inCluster{unit.Cluster, key}]; owner != nil && owner != group {
				clashes[owner], clashes[group] = true, true
			}
			owners[inCluster{unit.Cluster, key}] = group
		}
	}
	return clashes
}

// separate gives each of the chosen groups a cluster of its own.
func separate(units []*render.Unit, groupOf func(*render.Unit) *render.Unit, chosen map[*render.Unit]bool) {
	numbers := map[*render.Unit]int{}
	for _, unit := range units {
		group := groupOf(unit)
		if !chosen[group] {
			continue
		}
		if numbers[group] == 0 {
			numbers[group] = len(numbers) + 1
		}
		unit.Cluster += " of " + group.Key + " " + strconv.Itoa(numbers[group])
	}
}

// objectIDs leaves out Namespaces and CRDs, which many parts of one cluster may have.
func objectIDs(unit *render.Unit, limits manifest.Limits) (ids []manifest.ID) {
	for _, document := range unit.Documents {
		if document.MayHold("openAPIV3Schema") {
			continue
		}
		for _, o := range document.Parse(limits).Objects {
			if o.Name != "" && o.Kind != "Namespace" && o.Kind != "CustomResourceDefinition" {
				ids = append(ids, o.ID(true, unit.Namespace))
			}
		}
	}
	return ids
}

// qualifyNames adds its root to the name of a deployer's unit: for Flux if there are several
// entry points, since each cluster has the same names, and else where two roots have one name.
func qualifyNames(units []*render.Unit) {
	fluxRoots, rootsByName := map[*render.Unit]bool{}, map[string]map[*render.Unit]bool{}
	for _, unit := range units {
		switch {
		case unit.Parent == nil:
			continue
		case unit.Deployer == render.FluxKustomization:
			fluxRoots[rootOf(unit)] = true
		}
		if rootsByName[unit.Name] == nil {
			rootsByName[unit.Name] = map[*render.Unit]bool{}
		}
		rootsByName[unit.Name][rootOf(unit)] = true
	}
	for _, unit := range units {
		if unit.Parent != nil && (len(rootsByName[unit.Name]) > 1 || len(fluxRoots) > 1 && fluxRoots[rootOf(unit)]) {
			unit.Name += " (" + rootOf(unit).Name + ")"
		}
	}
}
