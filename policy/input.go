package policy

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// input is some files and a tree: those to check, their previous version, or context.
type input struct {
	checker *Checker
	files   []manifest.Source
	// tree is nil, or has been walked into found.
	tree       *tree.Tree
	found      *source.Input
	isPrevious bool

	// given are the caller's settings, and top those that hold for all of the input.
	given, top    *folder
	fromFile      []string
	readsSettings bool
	folders       parallel.Memo[string, *folder]
}

// findInputs walks the request's trees, and reads its context. previous is nil if the request has none.
func (w *work) findInputs() (current, previous *input, err error) {
	current = w.newInput(w.Files, w.Tree)
	if current.top.context, err = w.readContext(w.Context, w.ContextTree, current.top); err != nil {
		return nil, nil, err
	}
	if !w.hasPrevious() {
		return current, nil, w.walk(current, w.session, w.Release.Values)
	}
	previous = w.newInput(w.Previous, w.PreviousTree)
	previous.isPrevious, previous.top.context = true, current.given.context
	values := w.Release.Values
	if w.Base != nil && w.Base.Values != nil {
		values = w.Base.Values
	}
	if w.Base != nil && w.OnlyNew {
		w.useBaseSettings(current, previous)
	}
	var errs [2]error
	err = parallel.Each(w.ctx, len(errs), func(side int) error {
		if side == 0 {
			errs[0] = w.walk(current, w.session, w.Release.Values)
		} else if err := w.walk(previous, w.session.Lenient(), values); !errors.Is(err, errNoChart) {
			// The previous objects may come from a cluster, where those of a chart are no chart.
			errs[1] = err
		}
		return nil
	})
	return current, previous, cmp.Or(err, errs[0], errs[1])
}

func (w *work) newInput(files []manifest.Source, t *tree.Tree) *input {
	top := w.topFolder()
	return &input{checker: w.Checker, files: files, tree: t, given: top, top: top, fromFile: w.Settings.FromFile, readsSettings: t != nil && !w.Settings.Off}
}

// useBaseSettings has the base judged by its own context and settings file, so that a change to those shows.
// What cannot be used of the base's is left out.
func (w *work) useBaseSettings(current, base *input) {
	if w.Base.ContextTree != nil {
		base.top.context, _ = w.readContext(w.Context, w.Base.ContextTree, base.top)
	}
	if !base.readsSettings || !current.readsSettings || bytes.Equal(settingsText(current.tree), settingsText(base.tree)) {
		return
	}
	bare := new(*base.top)
	for _, name := range base.fromFile {
		if key, forFolder := folderKeys[name]; forFolder {
			key.clear(bare)
		}
	}
	if slices.Contains(base.fromFile, "context") {
		bare.context = nil
	}
	if own, err := base.readSettings(base.tree.Working, bare); err == nil {
		base.top = own
	}
}

func settingsText(t *tree.Tree) []byte {
	if file, err := t.View().Open(path.Join(t.Working, tree.SettingsFile)); err == nil {
		return file.Text
	}
	return nil
}

var errNoChart = badInput("%v", source.ErrNoChart)

func (w *work) walk(in *input, session *render.Session, values []manifest.Source) (err error) {
	release := source.Release{Name: w.Release.Name, Set: w.Release.Set}
	for _, file := range values {
		release.Values = append(release.Values, standalone(file))
	}
	if in.tree == nil && release.IsSet() {
		return errNoChart
	} else if in.tree == nil {
		return nil
	}
	// With no working folder, the file at the top of the tree is the one that a run starts with.
	if in.tree.Working == "" {
		if in.top, err = in.folderAt("."); err != nil {
			return err
		}
	}
	options := source.Options{Excludes: in.excludes, AllowEmpty: w.AllowEmpty || in.isPrevious, Release: release}
	in.found, err = source.Find(w.ctx, session, in.tree, options)
	return w.asInputError(err)
}

// asInputError marks the failures of reading a tree as the caller's to mend.
func (w *work) asInputError(err error) error {
	_, isInput := errors.AsType[*InputError](err)
	_, isEmpty := errors.AsType[*tree.EmptyError](err)
	_, isUnreadable := errors.AsType[*tree.ReadError](err)
	_, isTooLarge := errors.AsType[*tree.TooLargeError](err)
	switch {
	case isInput:
		return err
	case errors.Is(err, source.ErrNoChart):
		return errNoChart
	case isEmpty:
		return badInput("%v", err).withOption(finding.AllowEmpty, "")
	case isTooLarge:
		return badInput("%v", err).withOption(finding.RaiseLimit, "max-file-bytes")
	case errors.Is(err, render.ErrTooMuch):
		tooLarge := badInput("the input renders more than %d bytes", w.limits.RenderedBytes).withOption(finding.RaiseLimit, "max-rendered-bytes")
		tooLarge.TooLarge = true
		return tooLarge
	case isUnreadable:
		return badInput("%v", err)
	}
	return err
}

var noTree = &tree.Tree{}

// standalone is a file that came by itself.
func standalone(file manifest.Source) *tree.File {
	return &tree.File{Tree: noTree, Path: path.Clean(file.Name), Data: file.Text, Source: file}
}

// rendering is an input as it would deploy on one Kubernetes version.
type rendering struct {
	*input
	*source.Rendered
	minor int
	// lent are parts of the units that were put off: the objects that may apply to others.
	lent []*render.Unit
	// needs chose those. lendsLoose is set when loose files that have not changed are not checked either.
	needs      *needs
	lendsLoose bool
}

// render returns nil for a nil input. putOff may be nil.
func (w *work) render(in *input, minor int, putOff func(*source.Deferred) bool) (*rendering, error) {
	if in == nil {
		return nil, nil
	}
	r := &rendering{input: in, Rendered: &source.Rendered{}, minor: minor}
	if in.found == nil {
		return r, nil
	}
	if err := w.renderWith(r, nil, putOff); err != nil {
		return nil, err
	}
	return r, w.renderAgainForCRDs(r, putOff)
}

func (w *work) renderWith(r *rendering, custom []string, putOff func(*source.Deferred) bool) (err error) {
	target := func(name string) render.Target {
		f, err := r.folderAt(name)
		if err != nil {
			// Listing the units reports it.
			f = r.top
		}
		minor := cmp.Or(f.ownMinor, r.minor)
		return render.Target{Version: versionOf(minor), BuiltIn: builtInAPIs(minor), Custom: custom, Namespace: cmp.Or(f.Namespace, defaultNamespace)}
	}
	if r.Rendered, err = r.found.Render(w.ctx, target, putOff); err != nil {
		return w.asInputError(err)
	}
	if w.unused != nil {
		for file, isUsed := range r.found.Usage(r.Rendered) {
			wasUnused, known := w.unused[file]
			w.unused[file] = !isUsed && (wasUnused || !known)
		}
	}
	return nil
}

// renderAgainForCRDs lets the charts that ask for an API see the CRDs at hand, which are known only
// once everything has been rendered. What asks for none comes from memory.
func (w *work) renderAgainForCRDs(r *rendering, putOff func(*source.Deferred) bool) error {
	if !slices.ContainsFunc(r.Units, func(u *render.Unit) bool { return len(u.AsksFor) > 0 }) {
		return nil
	}
	first := &run{work: w, rendering: r}
	if err := inSequence(first.listUnits, first.findDefinitions); err != nil {
		return err
	}
	var custom []string
	for key, objects := range first.definitions.byKind {
		if !r.asksFor(key.Group) {
			continue
		}
		for _, o := range objects {
			for _, version := range o.definition.Versions {
				custom = append(custom, key.Group+"/"+version, key.Group+"/"+version+"/"+o.definition.Kind)
			}
		}
	}
	if len(custom) == 0 {
		return nil
	}
	slices.Sort(custom)
	return w.renderWith(r, slices.Compact(custom), putOff)
}

func (r *rendering) asksFor(group string) bool {
	return slices.ContainsFunc(r.Units, func(u *render.Unit) bool {
		return slices.ContainsFunc(u.AsksFor, func(asks func(string) bool) bool { return asks(group) })
	})
}

var builtInsByMinor parallel.Memo[int, []string]

// builtInAPIs lists what a default cluster serves, as Helm's Capabilities do.
func builtInAPIs(minor int) []string {
	apis, _ := builtInsByMinor.Get(minor, func() (apis []string, _ error) {
		for _, kind := range apiserver.Served(minor) {
			apis = append(apis, kind.APIVersion(), kind.APIVersion()+"/"+kind.Kind)
		}
		slices.Sort(apis)
		return slices.Compact(apis), nil
	})
	return apis
}
