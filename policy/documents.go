package policy

import (
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/render"
)

// document is one document of a unit.
type document struct {
	*render.Document
	unit *unit
	// objects are set once isRead is.
	objects []*object
	isRead  bool
}

// opening lends a document's tree, and parses it only if that is asked for. A tree is many times
// its text, so trees are not kept, and large ones take turns.
type opening struct {
	*work
	document *document
	tree     *manifest.Tree
	mask     *redact.Mask
	// weight is what the tree holds of the checker's room for parsing.
	weight int64
}

// open lends a document to use.
func (w *work) open(d *document, use func(*opening) error) error {
	op := opening{work: w, document: d}
	defer op.close()
	return use(&op)
}

func (op *opening) parsed() (*manifest.Tree, error) {
	const light, bytesPerValue = 2000, 8
	if op.tree != nil {
		return op.tree, nil
	}
	wait := func(values int) error {
		if op.weight > 0 || values <= light {
			return nil
		}
		wanted := int64(min(values, op.limits.Values))
		err := op.parsing.Acquire(op.ctx, wanted)
		if err == nil {
			op.weight = wanted
		}
		return err
	}
	d := op.document
	if len(d.Text) > light {
		if err := wait(d.Separators()); err != nil {
			return nil, err
		}
	}
	if d.unit.isWalked() {
		op.tree = d.ParseTemplate(op.limits.Limits)
	} else {
		op.tree = d.Parse(op.limits.Limits)
	}
	for _, o := range op.tree.Objects {
		op.Job.assumeType(o)
	}
	return op.tree, wait(op.tree.Expansion() / bytesPerValue)
}

func (op *opening) close() {
	if op.tree != nil {
		op.tree.Release()
	}
	if op.weight > 0 {
		op.parsing.Release(op.weight)
	}
}

// read gives the document its objects, if it does not have them yet.
func (op *opening) read() error {
	d := op.document
	if d.isRead {
		return nil
	}
	subjects, err := op.subjectsOnce()
	objects := make([]object, len(subjects))
	for i, s := range subjects {
		objects[i] = object{subject: s, document: d, index: i}
		d.objects = append(d.objects, &objects[i])
	}
	d.isRead = true
	return err
}

// isRepeated reports whether documents of the same text are likely, as in the overlays of one base.
func (w *work) isRepeated(d *document) bool { return d.unit.rendered != nil || w.OnlyNew }

func (op *opening) subjectsOnce() ([]*subject, error) {
	readAll := func() ([]*subject, error) {
		tree, err := op.parsed()
		if err != nil {
			return nil, err
		}
		return subjectsOf(tree), nil
	}
	d := op.document
	if !op.isRepeated(d) || !d.StandsAlone() {
		return readAll()
	}
	return op.subjects.Get(worker.KeyOf(d.Text, strconv.AppendBool(nil, d.unit.isWalked())), readAll)
}

func (r *run) readEverything() error { return r.readAll(func(*document) bool { return true }) }

// readAll reads the documents that wanted picks.
func (r *run) readAll(wanted func(*document) bool) error {
	unread := slices.DeleteFunc(slices.Clone(r.documents), func(d *document) bool { return d.isRead })
	err := parallel.Each(r.ctx, len(unread), func(i int) error {
		if !wanted(unread[i]) {
			return nil
		}
		return r.open(unread[i], (*opening).read)
	})
	if err != nil {
		return err
	}
	count := 0
	for _, d := range r.documents {
		count += len(d.objects)
	}
	if count > r.limits.Objects {
		return r.tooManyObjects()
	}
	return nil
}

// objects yields those that have been read, in order.
func (r *run) objects(yield func(*object) bool) {
	for _, d := range r.documents {
		for _, o := range d.objects {
			if !yield(o) {
				return
			}
		}
	}
}
