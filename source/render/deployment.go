package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// Deployment is an object that tells Flux or Argo CD to deploy something.
type Deployment struct {
	Field
	// Parent is the unit that has the object.
	Parent *Unit
}

// Namespace is the object's own.
func (d Deployment) Namespace() string { return cmp.Or(d.Object.Namespace, d.Parent.Namespace) }

// Spec follows a path below the object's spec.
func (d Deployment) Spec(path finding.Path) Field { return d.At("spec").At(path) }

// Label names the object as reports do.
func (d Deployment) Label() string {
	if d.Namespace() == "" {
		return d.Object.Kind + " " + d.Object.Name
	}
	return fmt.Sprintf("%s %s/%s", d.Object.Kind, d.Namespace(), d.Object.Name)
}

// NewUnit returns the object's unit, with nothing in it yet.
func (d Deployment) NewUnit(deployer Deployer) *Unit {
	root := d.Parent
	for root.Parent != nil {
		root = root.Parent
	}
	unit := &Unit{Name: d.Label(), Key: path.Join(root.Key, d.Label()), Path: root.Path, Cluster: d.Parent.Cluster, Parent: d.Parent, Deployer: deployer}
	unit.Secrets = slices.Clip(d.Parent.Secrets)
	return unit
}

// IsAsWritten reports whether no deployer has had a chance to change the object.
func (d Deployment) IsAsWritten() bool { return d.Parent.Deployer == NoDeployer }

// MayHavePlaceholders reports whether a ${NAME} in the object is yet to be filled in.
func (d Deployment) MayHavePlaceholders() bool {
	return d.Document.Unknown != AllKnown || d.IsAsWritten()
}

// IsUnknown reports whether one of some fields of the object holds a variable whose value only the cluster has.
func (d Deployment) IsUnknown(fields ...Field) bool {
	return d.MayHavePlaceholders() && slices.ContainsFunc(fields, func(field Field) bool {
		_, found := field.Search(manifest.HasPlaceholder)
		return found
	})
}

// IsNamedLike reports whether both are one object in a cluster. One that is written with no namespace may get any.
func (d Deployment) IsNamedLike(other Deployment) bool {
	inOneNamespace := d.Namespace() == other.Namespace() || d.Namespace() == "" || other.Namespace() == ""
	return d.Object.Kind == other.Object.Kind && d.Object.Name == other.Object.Name && inOneNamespace
}

// Repeats reports whether following the object would add nothing to an earlier one: it says the same, or has come from it.
func (d Deployment) Repeats(earlier Deployment) bool {
	if !d.IsNamedLike(earlier) {
		return false
	}
	for unit := d.Parent; unit != nil; unit = unit.Parent {
		if unit.Parent == earlier.Parent && unit.Name == earlier.Label() {
			return true
		}
	}
	return bytes.Equal(d.At("spec").Value().JSON(), earlier.At("spec").Value().JSON())
}

// MayMatch notes that a deployer's patches may have their targets among objects that were not rendered.
func (o *Output) MayMatch(patches Field) {
	for patch := range patches.Items() {
		if target := patch.At("target"); target.IsSet() {
			o.Targets = append(o.Targets, PatchTarget{Field: target, Matched: true})
		}
	}
}

// Rewritten returns a copy of a map in which each string value has been changed. It traces to the original.
func (f Field) Rewritten(change func(text string) any) Field {
	if !f.Value().Is(manifest.Map) {
		return f
	}
	var rewrite func(n *manifest.Node) any
	rewrite = func(n *manifest.Node) any {
		switch n = n.Resolved(); {
		case n.Is(manifest.String):
			return change(n.Value)
		case n.Is(manifest.Map):
			entries := map[string]any{}
			for name, inner := range n.All() {
				entries[name] = rewrite(inner)
			}
			return entries
		case n.Is(manifest.List):
			items := []any{}
			for _, inner := range n.All() {
				items = append(items, rewrite(inner))
			}
			return items
		}
		return json.RawMessage(n.JSON())
	}
	text, _ := json.Marshal(rewrite(f.Node)) // it came from JSON
	return f.Document.Derive(text, rewritten{f}).Top()
}

type rewritten struct{ original Field }

func (r rewritten) Trace(ctx context.Context, field Field, q Query) Trail {
	written := r.original.Like(field.Spot)
	if written.String("") == field.String("") {
		return written.Trace(ctx, q)
	}
	return written.Where(ctx).Partly()
}

// RequireFolder reports whether a folder that a deployer names is there, and else notes an error at that line.
func RequireFolder(ctx context.Context, view tree.View, folder string, named Field, out *Output) bool {
	isDir, err := view.IsDir(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(named.String(""), "<"):
		out.Skip(named.Where(ctx), finding.Placeholder.Because("its path has placeholders that some other tool fills in"))
	case errors.Is(err, fs.ErrNotExist):
		beside, _ := view.List(path.Dir(folder)) // its parent may be missing too
		out.Fail(named.Where(ctx), Errorf("the path %s does not exist", named.String("")).WithHint("%s", suggest.DidYouMean(path.Base(folder), beside)))
	case err != nil:
		out.Fail(named.Where(ctx), Errorf("cannot read %s: %v", named.String(""), err))
	case !isDir:
		out.Fail(named.Where(ctx), Errorf("the path %s is not a folder", named.String("")))
	}
	return err == nil && isDir
}
