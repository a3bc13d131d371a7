// Package flux renders what Flux's Kustomizations and HelmReleases would deploy.
package flux

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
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
	// Elsewhere has the sources in the rest of the input, as their files have them.
	Elsewhere *Objects

	objects Objects
	// units are those whose documents objects has, or has yet to read.
	units []*render.Unit
	// hasConfig is set once ConfigMaps and Secrets are among the objects. Most clusters never need them.
	hasConfig bool

	seen                     map[reference]bool
	all                      []render.Deployment
	kustomizations, releases []render.Deployment
	// paths are those that are taken from each source.
	paths map[reference][]string
}

// reference names an object that Flux looks up.
type reference struct{ kind, namespace, name string }

func referenceIn(field render.Field, namespace string) reference {
	return reference{field.String("kind"), cmp.Or(field.String("namespace"), namespace), field.String("name")}
}

// Objects finds sources, ConfigMaps and Secrets by name. The zero value is empty.
type Objects struct {
	byName map[[2]string][]render.Deployment
}

// Add takes in an object. A later one replaces an earlier.
func (o *Objects) Add(object render.Deployment) {
	if o.byName == nil {
		o.byName = map[[2]string][]render.Deployment{}
	}
	key := [2]string{object.Object.Kind, object.Object.Name}
	o.byName[key] = append(o.byName[key], object)
}

// find lets a namespace that is not written stand for any.
func (o *Objects) find(ref reference) (render.Deployment, bool) {
	for _, lenient := range []bool{false, true} {
		for _, object := range slices.Backward(o.byName[[2]string{ref.kind, ref.name}]) {
			if object.Namespace() == ref.namespace || lenient && (object.Namespace() == "" || ref.namespace == "") {
				return object, true
			}
		}
	}
	return render.Deployment{}, false
}

// Add takes in a unit that has been rendered, and queues its Kustomizations and HelmReleases.
func (c *Cluster) Add(unit *render.Unit) {
	c.Learn(unit)
	for _, document := range unit.Documents {
		for object := range document.Objects("toolkit" + GroupSuffix + "/") {
			c.queue(render.Deployment{Field: object, Parent: unit})
		}
	}
}

// Learn takes in objects that exist in the cluster, and follows none of them.
func (c *Cluster) Learn(unit *render.Unit) {
	c.units = append(c.units, unit)
	c.index(unit, func(o render.Field) bool { return strings.HasSuffix(o.Object.Group(), GroupSuffix) }, "source.toolkit"+GroupSuffix+"/", "source.extensions"+GroupSuffix+"/")
	if c.hasConfig {
		c.indexConfig(unit)
	}
}

func (c *Cluster) index(unit *render.Unit, wanted func(render.Field) bool, words ...string) {
	for _, document := range unit.Documents {
		if document.MayHold("CustomResourceDefinition") && document.MayHold("openAPIV3Schema") {
			continue
		}
		for object := range document.Objects(words...) {
			if wanted(object) {
				c.objects.Add(render.Deployment{Field: object, Parent: unit})
			}
		}
	}
}

func (c *Cluster) indexConfig(unit *render.Unit) {
	c.index(unit, func(o render.Field) bool { return o.Object.APIVersion == "v1" }, "ConfigMap", "Secret")
}

func (c *Cluster) queue(d render.Deployment) {
	self := reference{d.Object.Kind, d.Namespace(), d.Object.Name}
	if !IsKustomization(d.Field) && !IsHelmRelease(d.Field) || c.seen[self] {
		return
	}
	if c.seen == nil {
		c.seen, c.paths = map[reference]bool{}, map[reference][]string{}
	}
	c.seen[self], c.all = true, append(c.all, d)
	source, path := d.Spec("sourceRef"), d.Spec("path")
	if IsKustomization(d.Field) {
		c.kustomizations = append(c.kustomizations, d)
	} else {
		c.releases = append(c.releases, d)
		source, path = d.Spec("chart.spec.sourceRef"), d.Spec("chart.spec.chart")
	}
	ref := referenceIn(source, d.Namespace())
	c.paths[ref] = append(c.paths[ref], path.String(""))
	if !c.hasConfig && (d.Spec("postBuild.substituteFrom").IsSet() || d.Spec("valuesFrom").IsSet()) {
		c.hasConfig = true
		for _, unit := range c.units {
			c.indexConfig(unit)
		}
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
	var ready, waiting []render.Deployment
	for _, d := range c.kustomizations {
		if c.hasAllThatItNames(d) {
			ready = append(ready, d)
		} else {
			waiting = append(waiting, d)
		}
	}
	if ready == nil {
		ready, waiting = waiting, nil
	}
	c.kustomizations = waiting
	units, err := each(ctx, ready, c.build)
	if err != nil {
		return nil, err
	}
	// A Kustomization may take its variables from a ConfigMap that it, or one beside it, makes.
	for _, unit := range units {
		if c.hasConfig {
			c.indexConfig(unit)
		}
	}
	return units, parallel.Each(ctx, len(units), func(i int) error {
		c.substitute(ctx, ready[i], units[i])
		return nil
	})
}

func each(ctx context.Context, deployments []render.Deployment, do func(context.Context, render.Deployment) *render.Unit) ([]*render.Unit, error) {
	units := make([]*render.Unit, len(deployments))
	return units, parallel.Wide(ctx, render.Width, len(units), func(i int) error {
		units[i] = do(ctx, deployments[i])
		return nil
	})
}

func (c *Cluster) hasAllThatItNames(d render.Deployment) bool {
	source := referenceIn(d.Spec("sourceRef"), d.Namespace())
	_, hasSource := c.objects.find(source)
	if source.kind == "ExternalArtifact" {
		_, _, hasSource = c.generatorOf(source)
	}
	for from := range d.Spec("postBuild.substituteFrom").Items() {
		if _, found := c.objects.find(referenceIn(from, d.Namespace())); !found {
			return false
		}
	}
	return hasSource
}

// entry is one key of a ConfigMap or a Secret.
type entry struct {
	text  string
	field render.Field
	// isKnown is not set on an encrypted value, or one with a variable that only the cluster has.
	isKnown, isSecret bool
}

func entriesOf(object render.Deployment) map[string]entry {
	entries := map[string]entry{}
	isSecret, isEncrypted := object.Object.Kind == "Secret", object.Node.Has("sops")
	for _, holder := range []string{"data", "stringData"} {
		for field := range object.Key(holder).Items() {
			e := entry{text: field.String(""), field: field, isKnown: !isEncrypted, isSecret: isSecret}
			if isSecret && holder == "data" {
				decoded, err := base64.StdEncoding.DecodeString(e.text)
				e.text, e.isKnown = string(decoded), e.isKnown && err == nil
			}
			entries[field.Name()] = e
		}
	}
	return entries
}
