package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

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
	// Argo CD's names are unique. Flux has the same ones in each cluster.
	if deployer != ArgoCD && root.Name != "" {
		unit.Name += " (" + root.Name + ")"
	}
	unit.Secrets = slices.Clip(d.Parent.Secrets)
	return unit
}

// IsUnknown reports whether a field of the object holds a variable whose value only the cluster has.
func (d Deployment) IsUnknown(field Field) bool {
	_, found := field.Search(manifest.HasPlaceholder)
	return found && (d.Document.Unknown != AllKnown || d.Parent.Deployer == NoDeployer)
}

// RequireFolder reports whether a folder that a deployer names is there, and else notes an error at that line.
func RequireFolder(ctx context.Context, view tree.View, folder string, named Field, out *Output) bool {
	isDir, err := view.IsDir(folder)
	switch {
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
