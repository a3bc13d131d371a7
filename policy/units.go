package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// unit is what one apply sends, or one file of loose manifests.
type unit struct {
	// One of these is set.
	rendered *render.Unit
	file     *source.File
	// isLent is set on a part of a unit that is not checked, and only applies to others.
	isLent bool

	folder *folder
	// location is the same for the unit in the previous input.
	location string
	// pathName is the unit's path as reports give it.
	pathName string
	// argument is the index of the tree's path that the unit came from.
	argument  int
	member    *cluster.Node
	documents []*document
	// governs is set when it has objects that apply to others.
	governs bool
	judge   *judge.Judge
	// before is the unit in the base, if only new findings are wanted. excuses are for the findings of no object.
	before  *unit
	excuses *excuses
}

func (u *unit) path() string {
	if u.rendered != nil {
		return u.rendered.Path
	}
	return u.file.Found.Path
}

func (u *unit) name() string {
	if u.rendered != nil {
		return u.rendered.Name
	}
	return ""
}

// gitOpsCluster is "" unless Flux or Argo CD says where the unit goes.
func (u *unit) gitOpsCluster() string {
	if u.rendered != nil {
		return u.rendered.Cluster
	}
	return u.file.Cluster
}

// isWalked reports whether the unit is a loose file that nobody has named.
func (u *unit) isWalked() bool { return u.file != nil && !u.file.IsNamed() }

// namespace is that of the unit's objects that name none.
func (u *unit) namespace() string {
	if u.rendered != nil && u.rendered.Namespace != "" {
		return u.rendered.Namespace
	}
	return cmp.Or(u.folder.Namespace, defaultNamespace)
}

// listUnits puts the units in order, each with its settings and its documents.
func (r *run) listUnits() error {
	for _, file := range r.files {
		named := standalone(file)
		r.units = append(r.units, &unit{file: &source.File{File: named, Found: tree.Found{Path: named.Path, Argument: named.Path}}, folder: r.top, location: named.Path})
	}
	if r.tree != nil {
		if err := r.listUnitsOfTree(); err != nil {
			return err
		}
	}
	for _, u := range r.units {
		if err := r.listDocuments(u); err != nil {
			return err
		}
	}
	return nil
}

// findJudges gives each unit the judge of its Kubernetes version and gates.
func (r *run) findJudges() (err error) {
	for i, u := range r.units {
		if i > 0 && u.folder == r.units[i-1].folder {
			u.judge = r.units[i-1].judge
		} else if u.judge, err = r.judgeFor(cmp.Or(u.folder.ownMinor, r.minor), u.folder.gates); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) listUnitsOfTree() error {
	var units []*unit
	for _, file := range r.Loose {
		units = append(units, &unit{file: file, isLent: r.lendsLoose && !r.mayBeTiedToUnit(file)})
	}
	for i, rendered := range slices.Concat(r.Units, r.lent) {
		units = append(units, &unit{rendered: rendered, pathName: r.tree.NameOf(rendered.Path), isLent: i >= len(r.Units)})
	}
	arguments := map[string]int{}
	for i, argument := range slices.Backward(r.tree.Paths) {
		arguments[argument] = i
	}
	for _, u := range units {
		argument := r.argumentOf(u, arguments)
		u.argument, u.location = arguments[argument], r.locationOf(u, argument)
		if err := r.findSettings(u); err != nil {
			return err
		}
	}
	inWalkOrder := func(name string) string { return strings.ReplaceAll(name, "/", "\x00") }
	if len(r.Units) > 0 {
		slices.SortStableFunc(units, func(a, b *unit) int {
			return cmp.Or(a.argument-b.argument, strings.Compare(inWalkOrder(a.path()), inWalkOrder(b.path())))
		})
	}
	r.units = append(r.units, units...)
	return nil
}

// mayBeTiedToUnit holds for a loose file whose verdict may follow a rendered unit's objects: a part of its cluster, or an unused patch.
func (r *run) mayBeTiedToUnit(file *source.File) bool {
	return file.Cluster != "" || file.IsPatch != nil && slices.ContainsFunc(r.Units, func(u *render.Unit) bool {
		return slices.ContainsFunc(u.Inputs, func(input *tree.File) bool {
			return kustomize.IsFileName(input.Path) && tree.Within(file.File.Path, path.Dir(input.Path))
		})
	})
}

func (r *run) argumentOf(u *unit, arguments map[string]int) string {
	if u.file != nil {
		return u.file.Argument
	}
	name := u.path()
	for name != "." {
		if _, isArgument := arguments[name]; isArgument {
			break
		}
		name = path.Dir(name)
	}
	return name
}

// locationOf leaves out the folder that was named, if it is the only one: it differs between two trees.
func (r *run) locationOf(u *unit, argument string) string {
	if u.file != nil && u.file.IsNamed() {
		argument = path.Dir(argument)
	}
	var within string
	if u.file != nil {
		within = u.file.Location()
	} else {
		within = u.rendered.Key
	}
	switch location := path.Join(argument, within); {
	case r.Base != nil && r.isPrevious:
		return cmp.Or(r.Base.Renames[location], location)
	case r.Base != nil, len(r.tree.Paths) > 1:
		return location
	}
	return within
}

func (r *run) findSettings(u *unit) (err error) {
	name := u.path()
	if u.file != nil {
		name = path.Dir(name)
	}
	if u.folder, err = r.folderAt(name); err != nil {
		return err
	}
	for f := u.folder; f != nil; f = f.parent {
		if f.contextPaths == nil {
			continue
		}
		contextTree := &tree.Tree{FS: r.tree.FS, Layout: tree.Layout{Paths: f.contextPaths, Roots: r.tree.Roots}, Name: r.tree.NameOf, MaxFileBytes: r.tree.MaxFileBytes}
		f.contextPaths = nil
		if f.context, err = r.readContext(nil, contextTree, f); err != nil && !r.isPrevious {
			return err
		}
	}
	return nil
}

func (r *run) listDocuments(u *unit) error {
	first := len(r.documents)
	switch {
	case u.rendered != nil:
		for _, rendered := range u.rendered.Documents {
			r.documents = append(r.documents, &document{Document: rendered, unit: u})
		}
	case u.file.Skip != "" || u.file.PartOf != "":
	case u.isLent:
		for _, d := range r.session.Documents(u.file.File) {
			if !d.IsOneCRD() || r.needs.mayDefine(d.Text) {
				r.documents = append(r.documents, &document{Document: d, unit: u})
			}
		}
	default:
		for part := range manifest.Split(u.file.Name, u.file.Text, r.limits.Limits) {
			r.documents = append(r.documents, &document{Document: render.FileDocument(u.file.File, part, r.limits.Limits), unit: u})
			if len(r.documents) > r.limits.Objects {
				break
			}
		}
	}
	u.documents = slices.Clip(r.documents[first:])
	if len(r.documents) > r.limits.Objects {
		return r.tooManyObjects()
	}
	return r.ctx.Err()
}
