package policy

import (
	"cmp"
	"context"
	"slices"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/bundle"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// batch is how many documents are judged between two looks at the report's size.
const batch = 512

// run is the work on one request.
type run struct {
	*Checker
	Request
	ctx context.Context
	// whole is the checker's cluster, with all that the request brings.
	whole      *cluster.Cluster
	previous   map[cluster.ID]previous
	nodeMemory int64
}

// Check judges a request's files. It returns an *InputError if they cannot be checked at all,
// and the context's error if that ends first.
func (c *Checker) Check(ctx context.Context, request Request) (*api.Report, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	r := &run{Checker: c, Request: request, ctx: ctx, nodeMemory: request.nodeMemory()}
	r.Namespace, r.PodSecurity = cmp.Or(r.Namespace, defaultNamespace), cluster.Stricter(r.PodSecurity, c.podSecurity)
	if r.Subresource == api.SubresourceNone {
		r.Subresource = ""
	}
	if r.Subresource != "" && len(r.Previous) == 0 {
		return nil, badInput("a subresource can only be updated, so it needs the previous objects")
	}
	documents, err := c.split(ctx, r.Files)
	if err != nil {
		return nil, err
	}
	members, neighbours, err := c.readContext(ctx, r.Context, r.Namespace)
	if err != nil {
		return nil, err
	}
	if r.whole, err = r.gather(documents, members); err != nil {
		return nil, err
	}
	if r.previous, err = r.readPrevious(); err != nil {
		return nil, err
	}
	entries, err := r.judgeAll(documents)
	if err != nil {
		return nil, err
	}
	if err := r.compare(documents, entries, c.index.With(neighbours)); err != nil {
		return nil, err
	}
	return r.report(entries)
}

// judgeAll returns the entries of each document.
func (r *run) judgeAll(documents []document) ([][]entry, error) {
	entries := make([][]entry, len(documents))
	objects, room := 0, r.roomForFindings()
	for start := 0; start < len(documents); start += batch {
		end := min(start+batch, len(documents))
		err := inParallel(r.ctx, end-start, func(i int) { entries[start+i] = r.judgeDocument(documents[start+i]) })
		if err != nil {
			return nil, err
		}
		for _, ofDocument := range entries[start:end] {
			if objects += len(ofDocument); objects > r.limits.Objects {
				return nil, r.tooManyObjects()
			}
			for i := range ofDocument {
				room = ofDocument[i].fitInto(room)
			}
		}
		if r.Progress != nil {
			r.Progress(end, len(documents))
		}
	}
	return entries, nil
}

// roomForFindings keeps a report in proportion to its input.
func (r *run) roomForFindings() int {
	const bytesPerFinding = 100
	size := 0
	for _, file := range r.Files {
		size += len(file.Text)
	}
	return 10*r.limits.Findings + size/bytesPerFinding
}

func (r *run) judgeDocument(d document) []entry {
	e := entry{Result: api.Result{Source: d.file.Name, Line: 1, Status: api.StatusSkipped}}
	switch {
	case d.Document == nil:
		e.Reason, e.empty = cmp.Or(d.file.Skip, "the file holds no documents"), d.file.Skip == ""
		e.Ignored = MatchesPath(r.IgnorePaths, d.file.Name)
		return []entry{e}
	case MatchesPath(r.IgnorePaths, d.file.Name), MatchesPath(r.IgnorePaths, d.Template):
		e.Template, e.Line, e.Reason, e.Ignored = d.Template, d.Line(), "its path is ignored", true
		return []entry{e}
	}
	var entries []entry
	r.open(r.ctx, d.Document, func(tree *manifest.Tree) {
		entries = make([]entry, len(tree.Objects))
		for i, o := range tree.Objects {
			if r.ctx.Err() == nil {
				entries[i] = r.judgeObject(d, o)
			}
		}
	})
	return entries
}

// compare adds the warnings between objects. It opens again only the documents that get one.
func (r *run) compare(documents []document, entries [][]entry, context *bundle.Index) error {
	var objects []*bundle.Object
	for _, ofDocument := range entries {
		for i := range ofDocument {
			if object := ofDocument[i].object; object != nil {
				objects = append(objects, object)
			}
		}
	}
	if len(objects) == 0 {
		return nil
	}
	index := context.With(objects)
	return inParallel(r.ctx, len(documents), func(d int) {
		found, some := make([][]finding.Finding, len(entries[d])), false
		for i := range entries[d] {
			if e := &entries[d][i]; e.object != nil && !e.isContext {
				found[i] = index.Check(e.object, r.whole)
				some = some || len(found[i]) > 0
			}
		}
		if some {
			r.open(r.ctx, documents[d].Document, func(tree *manifest.Tree) {
				for i, o := range tree.Objects {
					r.record(&entries[d][i], o, found[i])
				}
			})
		}
	})
}

func (r *run) report(entries [][]entry) (*api.Report, error) {
	report := &api.Report{KubernetesVersion: r.KubernetesVersion(), Results: make([]api.Result, 0, len(entries))}
	summary, unchecked, empty := &report.Summary, 0, true
	for d, ofDocument := range entries {
		for _, e := range ofDocument {
			e.Errors, e.Warnings = orEmpty(e.Errors), orEmpty(e.Warnings)
			report.Results = append(report.Results, e.Result)
			summary.Errors, summary.Warnings, summary.Ignored = summary.Errors+e.errors, summary.Warnings+e.warnings, summary.Ignored+e.ignored
			switch e.Status {
			case api.StatusValid:
				summary.Valid++
			case api.StatusInvalid:
				summary.Invalid++
			case api.StatusUnreadable:
				summary.Unreadable++
			case api.StatusSkipped:
				if summary.Skipped++; !e.Ignored {
					unchecked++
				}
			}
			empty = empty && e.empty
		}
		entries[d] = nil
	}
	if empty && !r.AllowEmpty {
		return nil, ErrEmpty
	}
	summary.Objects = len(report.Results)
	failed := summary.Invalid+summary.Unreadable > 0
	report.Valid = !failed && summary.Valid > 0
	report.Passed = !failed && (summary.Valid > 0 || r.AllowEmpty) &&
		(summary.Warnings == 0 || !slices.Contains(r.FailOn, api.FailOnWarning)) &&
		(unchecked == 0 || !slices.Contains(r.FailOn, api.FailOnSkipped))
	return report, nil
}

// ErrEmpty is the *InputError for files that hold nothing but comments, or nothing at all.
var ErrEmpty = badInput("the input holds no documents; did the command that makes it fail? (--allow-empty lets that pass)")

// orEmpty makes a list that JSON writes as [].
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
