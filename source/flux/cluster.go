// Package flux renders what Flux's Kustomizations and HelmReleases would deploy.
package flux

import (
	"context"
	"path"
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// GroupSuffix ends the name of each of Flux's API groups.
const GroupSuffix = ".fluxcd.io"

// IsKustomization tells Flux's from Kustomize's own.
func IsKustomization(object render.Field) bool {
	return object.Object.Kind == "Kustomization" && object.Object.Group() == "kustomize.toolkit"+GroupSuffix
}

// IsHelmRelease reports whether the object is one.
func IsHelmRelease(object render.Field) bool {
	return object.Object.Kind == "HelmRelease" && object.Object.Group() == "helm.toolkit"+GroupSuffix
}

// Cluster follows the Kustomizations and HelmReleases that one part of the input leads to.
type Cluster struct {
	Session *render.Session
	Tree    *tree.Tree
	Target  render.Target
	// Home is the folder at or above which a git repository may be checked out.
	Home string
	// Elsewhere gives the sources in the rest of the repository, as their files have them.
	Elsewhere func() *Objects
	// MayHaveParent is set when a Kustomization that is not in the input may deploy the first ones, and give them variables.
	MayHaveParent bool

	objects Objects
	// units are those whose documents objects has, or has yet to read.
	units []*render.Unit
	// hasConfig is set once ConfigMaps and Secrets are among the objects. Most clusters never need them.
	hasConfig bool

	// followed has each Kustomization and HelmRelease by its name, and all has them in order.
	followed map[string][]render.Deployment
	all      []render.Deployment
	// These are yet to be rendered.
	kustomizations, releases []render.Deployment
	// paths are those that are taken from each source.
	paths     map[reference][]string
	artifacts parallel.Memo[artifactKey, tree.View]
}

// Add takes in a unit that has been rendered, and queues its Kustomizations and HelmReleases.
func (c *Cluster) Add(ctx context.Context, unit *render.Unit) {
	c.Learn(unit)
	for _, document := range unit.Documents {
		for object := range document.Objects("toolkit"+GroupSuffix+"/", operatorGroup+"/") {
			switch {
			case IsKustomization(object), IsHelmRelease(object):
				c.queue(render.Deployment{Field: object, Parent: unit})
			case object.Object.Kind == "ResourceSet" && object.Object.Group() == operatorGroup && unit.Deployer != render.NoDeployer:
				unit.Skip(object.At("spec").OnItsKey().Where(ctx), finding.Unsupported.Because("the objects that a ResourceSet generates are not rendered"))
			}
		}
	}
}

// operatorGroup is that of the Flux Operator.
const operatorGroup = "fluxcd.controlplane.io"

// Learn takes in objects that exist in the cluster, and follows none of them.
func (c *Cluster) Learn(unit *render.Unit) {
	c.units = append(c.units, unit)
	c.objects.AddSources(unit)
	c.indexConfig(unit)
}

func (c *Cluster) indexConfig(units ...*render.Unit) {
	if !c.hasConfig {
		return
	}
	for _, unit := range units {
		c.objects.addFrom(unit, func(o render.Field) bool { return o.Object.APIVersion == "v1" }, "ConfigMap", "Secret")
	}
}

func (c *Cluster) queue(d render.Deployment) {
	if c.followed == nil {
		c.followed, c.paths = map[string][]render.Deployment{}, map[reference][]string{}
	}
	waiting, source, taken := &c.kustomizations, d.Spec("sourceRef"), d.Spec("path")
	if IsHelmRelease(d.Field) {
		waiting, source, taken = &c.releases, d.Spec("chart.spec.sourceRef"), d.Spec("chart.spec.chart")
	}
	// An entry point that deploys itself gives its objects their patches and variables.
	isReplaced := func(earlier render.Deployment) bool {
		return earlier.IsAsWritten() && !d.IsAsWritten() && d.IsNamedLike(earlier)
	}
	isRepeated := func(earlier render.Deployment) bool {
		return earlier.Parent.Cluster == d.Parent.Cluster && d.Repeats(earlier)
	}
	if i := slices.IndexFunc(*waiting, isReplaced); i >= 0 {
		*waiting = slices.Delete(*waiting, i, i+1)
	} else if slices.ContainsFunc(c.followed[d.Object.Name], isRepeated) {
		return
	}
	*waiting, c.all = append(*waiting, d), append(c.all, d)
	c.followed[d.Object.Name] = append(c.followed[d.Object.Name], d)

	ref := referenceIn(source, d.Namespace())
	c.paths[ref] = append(c.paths[ref], taken.String(""))
	if !c.hasConfig && (d.Spec("postBuild.substituteFrom").IsSet() || d.Spec("valuesFrom").IsSet()) {
		c.hasConfig = true
		c.indexConfig(c.units...)
	}
}

// Next renders what has been queued, and can be rendered best now. It returns nothing when the queue is empty.
// Give each unit to Add before the next call.
func (c *Cluster) Next(ctx context.Context) ([]*render.Unit, error) {
	if len(c.kustomizations) == 0 {
		// By now, all that could hold a release's chart or values is known.
		releases := c.releases
		c.releases = nil
		return each(ctx, releases, c.renderRelease)
	}
	ready := c.takeReady()
	units, err := each(ctx, ready, c.build)
	if err != nil {
		return nil, err
	}
	// A Kustomization may take its variables from a ConfigMap that it, or one beside it, makes.
	c.indexConfig(units...)
	variables := make([]variables, len(units))
	for i, d := range ready {
		variables[i] = c.variablesOf(d, units)
	}
	return units, parallel.Each(ctx, len(units), func(i int) error {
		c.substitute(ctx, ready[i], variables[i], units[i])
		return nil
	})
}

// takeReady takes from the queue the Kustomizations that have the least to gain from waiting.
func (c *Cluster) takeReady() []render.Deployment {
	for _, isReady := range []func(render.Deployment) bool{c.deploysEntryPoint, c.hasAllThatItNames, c.dependsOnNoneQueued} {
		var ready, waiting []render.Deployment
		for _, d := range c.kustomizations {
			if isReady(d) {
				ready = append(ready, d)
			} else {
				waiting = append(waiting, d)
			}
		}
		if ready != nil {
			c.kustomizations = waiting
			return ready
		}
	}
	rest := c.kustomizations
	c.kustomizations = nil
	return rest
}

// deploysEntryPoint holds for the Kustomization that bootstrap writes.
func (c *Cluster) deploysEntryPoint(d render.Deployment) bool {
	if !d.IsAsWritten() {
		return false
	}
	named := d.String("spec.path")
	checkout, exists := c.Tree.Checkout(d.Parent.Path, "", []string{named})
	return exists && tree.Within(d.Parent.Path, path.Join(checkout, named))
}

func (c *Cluster) hasAllThatItNames(d render.Deployment) bool {
	for from := range d.Spec("postBuild.substituteFrom").Items() {
		if _, found := c.objects.find(referenceIn(from, d.Namespace()), d.Parent); !found {
			return false
		}
	}
	source := referenceIn(d.Spec("sourceRef"), d.Namespace())
	if source.kind == externalArtifact {
		return len(c.objects.generatorsOf(source)) > 0
	}
	_, found := c.objects.find(source, d.Parent)
	return found
}

func (c *Cluster) dependsOnNoneQueued(d render.Deployment) bool {
	for _, needed := range dependenciesOf(d) {
		if slices.ContainsFunc(c.kustomizations, func(other render.Deployment) bool { return referenceTo(other) == needed }) {
			return false
		}
	}
	return true
}

func each(ctx context.Context, deployments []render.Deployment, do func(context.Context, render.Deployment) *render.Unit) ([]*render.Unit, error) {
	units := make([]*render.Unit, len(deployments))
	return units, parallel.Wide(ctx, render.Width, len(units), func(i int) error {
		units[i] = do(ctx, deployments[i])
		return nil
	})
}

// newUnit puts what goes through a kubeConfig into a cluster of its own.
func newUnit(d render.Deployment, deployer render.Deployer) *render.Unit {
	unit := d.NewUnit(deployer)
	if remote := d.Spec("kubeConfig"); remote.IsSet() {
		unit.Cluster += " to " + d.Namespace() + "/" + string(remote.Node.JSON())
	}
	return unit
}
