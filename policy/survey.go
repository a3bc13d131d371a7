package policy

import (
	"context"

	"github.com/kubevet/kubevet/source/tree"
)

// Survey reads every file of a request's trees that a check would, and judges nothing. It returns
// those that only the walk has read, and that a check has no use for, so that a client need not send them.
func (c *Checker) Survey(ctx context.Context, request Request) (unused map[*tree.File]bool, _ error) {
	w := c.newWork(ctx, request)
	w.unused = map[*tree.File]bool{}
	if err := w.validate(); err != nil {
		return nil, err
	}
	current, previous, err := w.findInputs()
	if err != nil {
		return nil, err
	}
	minors, err := w.targetsOf(current.top)
	if err != nil {
		return nil, err
	}
	for _, in := range []*input{current, previous} {
		for i := 0; in != nil && i < len(minors); i++ {
			rendered, err := w.render(in, minors[i], nil)
			if err != nil {
				return nil, err
			}
			r := &run{work: w, rendering: rendered}
			if err := inSequence(r.listUnits, r.readCatalogs); err != nil {
				return nil, err
			}
		}
	}
	return w.unused, nil
}

// readCatalogs looks up each custom resource of a folder that has catalogs of its own.
func (r *run) readCatalogs() error {
	if err := r.readAll(func(d *document) bool { return len(d.unit.folder.catalogs) > 0 }); err != nil {
		return err
	}
	for o := range r.objects {
		if o.isSendable() {
			if _, err := r.definitionFor(o); err != nil {
				return err
			}
		}
	}
	return nil
}

// Manifests returns the files of a request's tree that are manifests as they stand, and gives skipped each other one.
func (c *Checker) Manifests(ctx context.Context, request Request, skipped func(name, reason string)) ([]*tree.File, error) {
	w := c.newWork(ctx, request)
	if err := w.validate(); err != nil {
		return nil, err
	}
	in := w.newInput(nil, request.Tree)
	if err := w.walk(in, w.session, nil); err != nil {
		return nil, err
	}
	files, err := in.found.Manifests(skipped)
	return files, w.asInputError(err)
}
