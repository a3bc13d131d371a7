package policy

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
)

const (
	// The documents of a chunk go to a worker together.
	chunkDocuments, chunkBytes = 32, 256 << 10
	// wave is how many chunks are judged between two looks at the report's size.
	wave = 64
)

// judgeAll gives each object its verdict.
func (r *run) judgeAll() error {
	done, objects, budget := 0, 0, r.findingsBudget()
	for chunks := range slices.Chunk(r.chunks(), wave) {
		// One more than there are cores, since some wait for a worker's pipe.
		if err := parallel.Wide(r.ctx, runtime.GOMAXPROCS(0)+1, len(chunks), func(i int) error { return r.judgeChunk(chunks[i]) }); err != nil {
			return err
		}
		for _, d := range slices.Concat(chunks...) {
			done, objects = done+1, objects+len(d.objects)
			for _, o := range d.objects {
				budget = o.entry.fitInto(budget)
			}
		}
		if objects > r.limits.Objects {
			return r.tooManyObjects()
		}
		if r.Progress != nil && !r.isBase {
			r.Progress(done, len(r.documents))
		}
	}
	return nil
}

// chunks cuts the documents so that a small input still has work for every core.
func (r *run) chunks() (chunks [][]*document) {
	most := max(1, min(chunkDocuments, len(r.documents)/(2*runtime.GOMAXPROCS(0))))
	start, size := 0, 0
	for i, d := range r.documents {
		size += len(d.Text)
		if i+1-start == most || size > chunkBytes || i+1 == len(r.documents) {
			chunks, start, size = append(chunks, r.documents[start:i+1]), i+1, 0
		}
	}
	return chunks
}

// findingsBudget keeps a report in proportion to its input.
func (r *run) findingsBudget() int {
	const bytesPerFinding = 100
	size := 0
	for _, d := range r.documents {
		size += len(d.Text)
	}
	return 10*r.limits.Findings + size/bytesPerFinding
}

// trial is what an object's verdict is made of. All but the object may be absent.
type trial struct {
	*object
	// found is what needs no judge.
	found []finding.Finding
	// asked is in the whole cluster. stricter is in the checker's own context alone, which no request may loosen.
	asked, stricter *inquiry
}

func (t *trial) isPending() bool {
	return t.asked != nil && !t.asked.isAnswered() || t.stricter != nil && !t.stricter.isAnswered()
}

// judgeChunk concludes each document while its tree is open, unless it has to wait for a worker.
func (r *run) judgeChunk(documents []*document) error {
	var waiting batch
	defer waiting.abandon()
	var pending [][]trial
	for _, d := range documents {
		if d.unit.isLent {
			continue
		}
		err := r.open(d, func(op *opening) error {
			trials, err := r.beginDocument(op, &waiting)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(trials, func(t trial) bool { return t.isPending() }) {
				pending = append(pending, trials)
				return nil
			}
			return r.concludeDocument(op, trials)
		})
		if err == nil && waiting.isLarge() {
			err = waiting.send(r.ctx)
		}
		if err != nil {
			return err
		}
	}
	if err := waiting.send(r.ctx); err != nil {
		return err
	}
	for _, trials := range pending {
		if err := r.waitFor(trials); err != nil {
			return err
		}
		if err := r.open(trials[0].document, func(op *opening) error { return r.concludeDocument(op, trials) }); err != nil {
			return err
		}
	}
	return nil
}

// isLarge bounds what aliases can make of a chunk.
func (b batch) isLarge() bool {
	size := 0
	for _, q := range b {
		size += len(q.request.Content.JSON)
	}
	return size > 4*chunkBytes
}

func (r *run) waitFor(trials []trial) error {
	for _, t := range trials {
		for _, q := range []*inquiry{t.asked, t.stricter} {
			if q == nil {
				continue
			}
			if err := q.wait(r.ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) beginDocument(op *opening, waiting *batch) ([]trial, error) {
	if err := op.read(); err != nil {
		return nil, err
	}
	trials := make([]trial, len(op.document.objects))
	for i, o := range op.document.objects {
		trials[i].object = o
		if err := cmp.Or(r.begin(&trials[i], waiting), r.ctx.Err()); err != nil {
			return nil, err
		}
	}
	return trials, nil
}

// begin settles what needs no judge, and asks the judge for the rest.
func (r *run) begin(t *trial, waiting *batch) error {
	o := t.object
	switch f := o.unit().folder; {
	case o.document.isIgnored():
		o.entry.ignore("its path is ignored")
	case o.skip.IsSet():
		o.entry.skip = o.skip
	case !o.unreadable && slices.ContainsFunc(f.IgnoreKinds, func(name string) bool { return isKind(&o.Content, name) }):
		o.entry.ignore("its kind is ignored")
	case !o.isSendable():
		t.found = o.faults
	case r.judgesItself(t):
	default:
		t.found = o.faults
		return r.ask(t, waiting)
	}
	return nil
}

func (d *document) isIgnored() bool {
	globs := d.unit.folder.IgnorePaths
	return len(globs) > 0 && (MatchesPath(globs, d.WrittenAt().Source) || MatchesPath(globs, d.Template) || d.unit.isIgnored())
}

func (u *unit) isIgnored() bool {
	if u.file != nil {
		return MatchesPath(u.folder.IgnorePaths, u.file.Name)
	}
	return MatchesPath(u.folder.IgnorePaths, u.pathName)
}

// requestFor gathers all that an object's verdict depends on.
func (r *run) requestFor(o *object) (request judge.Request, err error) {
	u, id := o.unit(), r.idOf(o)
	request.Content = &o.Content
	request.Options = judge.Options{
		Namespace: id.Namespace, Way: o.way(), MayRepeat: o.mayRepeat, Subresource: string(r.Subresource),
		PodSecurity: admission.Stricter(string(u.folder.PodSecurity), string(r.config.PodSecurity)),
		ExplainQoS:  r.Job == ExplainQoS, NodeMemory: u.folder.nodeMemory(),
	}
	if previous := o.existingVersion(); previous != nil {
		request.Previous = &previous.Content
	}
	if request.Definition, err = r.definitionFor(o); err != nil {
		return request, err
	}
	request.Context, err = r.contextFor(r.governing, u, id.Namespace)
	return request, err
}

func (r *run) ask(t *trial, waiting *batch) error {
	o := t.object
	if o.refusal != nil && o.previous == nil {
		t.asked = o.refusal
		return nil
	}
	request, err := r.requestFor(o)
	if err != nil {
		return err
	}
	if definition := request.Definition.Get(); definition != nil {
		o.catalog = definition.Catalog
	}
	t.asked = r.inquire(request, o, o.existingVersion(), waiting)

	alone := request
	alone.Definition = r.ownDefinitionFor(o, request.Definition)
	if r.context.governing != nil {
		if alone.Context, err = r.contextFor(r.context.governing, o.unit(), request.Namespace); err != nil {
			return err
		}
	}
	if alone.Definition.Key != request.Definition.Key || alone.Context.Key != request.Context.Key {
		t.stricter = r.inquire(alone, o, o.existingVersion(), waiting)
	}
	return nil
}

func (r *run) concludeDocument(op *opening, trials []trial) error {
	for i := range trials {
		t := &trials[i]
		found := slices.Clone(t.found)
		if t.asked != nil {
			found = append(found, r.conclude(t)...)
		}
		if err := r.record(op, t.object, found); err != nil {
			return err
		}
		// Nothing reads a loose object again, and a large input must fit in memory.
		if !r.isRepeated(t.document) && t.shared == nil {
			t.JSON = nil
		}
	}
	return nil
}

// conclude takes in the judge's answers, and returns their findings.
func (r *run) conclude(t *trial) []finding.Finding {
	o, verdict := t.object, t.asked.verdict
	o.entry.skip, o.entry.isUpdate, o.entry.qos = verdict.Skip, verdict.IsUpdate, verdict.QoS
	o.facts = r.placeFacts(o, t.asked.facts)
	found := slices.Clone(verdict.Findings)
	for i, f := range found {
		// Operators add fields faster than catalogs follow them.
		if o.catalog != "" && f.Rule == finding.UnknownField && f.Cause != finding.FieldSlip && !f.Field.Within("metadata") {
			found[i].Warning = true
		}
	}
	if t.stricter != nil {
		found = append(found, slices.DeleteFunc(slices.Clone(t.stricter.verdict.Findings), func(f finding.Finding) bool { return f.Warning })...)
	}
	if r.lacksNamespace(o, t.asked) {
		found = append(found, fluxNeedsNamespace())
	}
	if o.isAmbiguous && !o.isNeverUpdated() {
		found = append(found, ambiguousPrevious())
	}
	return r.addForJob(o, found, t.asked.warnings)
}
