package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/walk"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// mostRounds is ample: one fix, such as a new apiVersion, may bring the next to light.
const mostRounds = 10

// mend makes the report's fixes, checks the result, and then writes it or shows it as a diff.
func (f *validateFlags) mend(command *cobra.Command, paths []string, check checkFunc, original *api.Report) error {
	if !f.diff && slices.Contains(paths, "-") {
		return errors.New("--fix cannot write to standard input; use --diff")
	}
	if f.diff && (f.output != api.FormatText || len(f.reports) > 0) {
		return errors.New("--diff prints a diff, and does not go with --output or --report")
	}
	before, result := slices.Clone(f.request.Files), original
	fixes := map[string]int{}
	for round := 0; round < mostRounds && applyFixes(f.request.Files, result, fixes); round++ {
		var err error
		if result, err = check(command.Context(), f.request); err != nil {
			return err
		}
	}
	var errs []error
	for i, file := range before {
		switch after := f.request.Files[i].Text; {
		case fixes[file.Name] == 0:
		case f.diff:
			fmt.Fprint(command.OutOrStdout(), policy.Diff(file, after, f.config.Limits))
		default:
			err := walk.Replace(file, after)
			if errs = append(errs, err); err == nil {
				fmt.Fprintf(command.ErrOrStderr(), "fixed %d in %s\n", fixes[file.Name], report.Printable(file.Name))
			}
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if !f.diff {
		return f.print(command, result)
	}
	// The files are as they were, and so is their verdict.
	stderr := command.ErrOrStderr()
	fmt.Fprintln(stderr, "With these changes:")
	if err := textFor(stderr).Write(stderr, result); err != nil {
		return err
	}
	if !original.Passed {
		return errFailed
	}
	return nil
}

// applyFixes edits the files' text, counts the fixes by file, and reports whether there were any.
// It leaves alone a file that could not be read whole.
func applyFixes(files []manifest.Source, result *api.Report, counts map[string]int) bool {
	fixes, unreadable := map[string][]*api.Fix{}, map[string]bool{}
	for _, r := range result.Results {
		unreadable[r.Source] = unreadable[r.Source] || r.Status == api.StatusUnreadable
		for _, f := range slices.Concat(r.Errors, r.Warnings) {
			if f.Fix != nil {
				fixes[r.Source] = append(fixes[r.Source], f.Fix)
			}
		}
	}
	changed := false
	for i, file := range files {
		if len(fixes[file.Name]) == 0 || unreadable[file.Name] {
			continue
		}
		var edits []api.Edit
		made := map[api.Edit]bool{}
		for _, fix := range fixes[file.Name] {
			edits, made[fix.Edits[0]] = append(edits, fix.Edits...), true
		}
		files[i].Text, changed = manifest.ApplyEdits(file.Text, edits), true
		counts[file.Name] += len(made)
	}
	return changed
}
