package policy

import (
	"bytes"
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/sanitize"
)

// Sanitize cleans a file with the chosen steps, or the default ones. A document that cannot be
// read or edited is left as it is, and named in Errors.
func (c *Checker) Sanitize(ctx context.Context, file manifest.Source, steps []api.Step) (*api.Sanitized, error) {
	if len(steps) == 0 {
		steps = sanitize.DefaultSteps
	}
	if i := slices.IndexFunc(steps, func(step api.Step) bool { return !step.Valid() }); i >= 0 {
		return nil, badInput("there is no step %q: choose from tpu, gke-tpu, affinity, export and defaults", steps[i])
	}
	documents, err := c.split(ctx, []manifest.Source{file})
	if err != nil {
		return nil, err
	}
	if documents[0].Document == nil {
		return nil, ErrEmpty
	}
	parts, edited := make([]api.Sanitized, len(documents)), make([][]byte, len(documents))
	err = inParallel(ctx, len(documents), func(i int) {
		c.open(ctx, documents[i].Document, func(tree *manifest.Tree) { parts[i], edited[i] = sanitizeTree(tree, steps) })
	})
	if err != nil {
		return nil, err
	}
	all := &api.Sanitized{Changes: []api.Change{}, Warnings: []api.Finding{}, Errors: []api.Finding{}}
	var splices []manifest.Splice
	for i, part := range parts {
		all.Changes, all.Warnings, all.Errors = append(all.Changes, part.Changes...), append(all.Warnings, part.Warnings...), append(all.Errors, part.Errors...)
		if d := documents[i]; len(part.Changes) > 0 {
			splices = append(splices, manifest.Splice{Start: d.Offset, End: d.Offset + len(d.Text), Text: string(edited[i])})
		}
	}
	all.Manifest = string(manifest.ApplySplices(file.Text, splices))
	return all, nil
}

func sanitizeTree(tree *manifest.Tree, steps []api.Step) (out api.Sanitized, edited []byte) {
	add := func(o *manifest.Object, found []finding.Finding) {
		const most = 100
		for _, f := range found[:min(len(found), most)] {
			if f.Warning {
				out.Warnings = append(out.Warnings, o.Locate(f))
			} else {
				out.Errors = append(out.Errors, o.Locate(f))
			}
		}
	}
	for _, o := range tree.Objects {
		// What is no manifest is none of our business, and an edit would break a SOPS file's checksum.
		if !o.Unreadable && (o.SkipReason() != "" || o.Kind == "" || o.APIVersion == "") {
			continue
		}
		if faults := o.Faults(); finding.HasErrors(faults) {
			add(o, faults)
			continue
		}
		add(o, survive(o, func() []finding.Finding {
			changes, warnings := sanitize.Plan(o, steps)
			out.Changes = append(out.Changes, changes...)
			return warnings
		}))
	}
	if len(out.Errors) == 0 && len(out.Changes) > 0 {
		var err error
		if edited, err = tree.Edited(); err != nil {
			f := finding.Sanitize.New("", "the document was left as it is: %v", err)
			f.Warning = false
			add(tree.Objects[0], []finding.Finding{f})
		}
	}
	if len(out.Errors) > 0 {
		out.Changes = nil
	}
	return out, edited
}

// Diff shows a change to a file as a unified diff, with the values of Secrets masked.
func Diff(file manifest.Source, after []byte, limits Limits) string {
	if bytes.Equal(file.Text, after) {
		return ""
	}
	return udiff.Unified(file.Name, file.Name, manifest.Masked(file.Text, limits.Limits), manifest.Masked(after, limits.Limits))
}
