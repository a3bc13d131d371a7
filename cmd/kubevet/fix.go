package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/tree"
)

// mostRounds is ample: one fix, such as a new apiVersion, may bring the next to light.
const mostRounds = 10

// fixing is the edits of one command, which stay in memory until the end.
type fixing struct {
	*checking
	stderr io.Writer
	// files are by their names in reports.
	files map[string]*fixedFile
}

type fixedFile struct {
	// original has no tree if it is a stream.
	original *tree.File
	text     []byte
	fixes    int
	// isStuck is set once its fixes could not be made.
	isStuck bool
	// mayFeedSecret is set on a source of rendered objects, if a Secret is among those. isSecret is set if the report hides a fixed line.
	mayFeedSecret, isSecret bool
}

// fix makes the report's fixes, checks the result, and then writes it or shows it as a diff.
func (c *checking) fix(command *cobra.Command, original *api.Report, onlyShow bool) (err error) {
	f := &fixing{checking: c, stderr: command.ErrOrStderr(), files: map[string]*fixedFile{}}
	c.reader.FS.Edited = map[string][]byte{}
	result := original
	for round := 0; round < mostRounds && f.applyFixes(result); round++ {
		if result, err = c.run(); err != nil {
			return err
		}
	}
	if !onlyShow {
		if err := f.write(); err != nil {
			return err
		}
		return c.print(command, result)
	}
	for _, file := range f.changed() {
		fmt.Fprint(command.OutOrStdout(), report.PrintableDiff(f.diff(file)))
	}
	// The files are as they were, and so is their verdict.
	if len(f.changed()) > 0 {
		fmt.Fprintln(f.stderr, "With these changes:")
	}
	if err := c.writerFor(f.stderr).Write(f.stderr, api.FormatText, result); err != nil {
		return err
	}
	if !original.Passed {
		return errFailed
	}
	return nil
}

func (f *fixing) diff(file *fixedFile) string {
	if file.mayFeedSecret {
		return policy.DiffOfSource(file.original.Source, file.text, f.config.Limits, file.isSecret)
	}
	return policy.Diff(file.original.Source, file.text, f.config.Limits)
}

// noteSecrets marks the files whose diff could show a value that the report does not.
func (f *fixing) noteSecrets(result *api.Report) {
	if !slices.ContainsFunc(result.Results, func(r api.Result) bool { return r.Unit != "" && r.Kind == "Secret" }) {
		return
	}
	for _, r := range result.Results {
		for _, found := range slices.Concat(r.Errors, r.Warnings) {
			isOwnManifest := found.Source == r.Source && !kustomize.IsFileName(path.Base(found.Source))
			if file := f.files[found.Source]; file != nil && found.Fix != nil && r.Unit != "" && !isOwnManifest {
				file.mayFeedSecret, file.isSecret = true, file.isSecret || found.Excerpt == nil
			}
		}
	}
}

func (f *fixing) changed() (files []*fixedFile) {
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		if f.files[name].fixes > 0 {
			files = append(files, f.files[name])
		}
	}
	return files
}

func (f *fixing) write() error {
	var errs []error
	for _, file := range f.changed() {
		if file.original.Tree == nil {
			return fmt.Errorf("--fix cannot write to %s; use --diff", file.original.Name)
		}
		switch err := disk.Replace(file.original, file.text); {
		case errors.Is(err, disk.ErrInterrupted):
			return err
		case err != nil:
			errs = append(errs, err)
		default:
			fmt.Fprintf(f.stderr, "fixed %d in %s\n", file.fixes, report.Printable(file.original.Name))
		}
	}
	return errors.Join(errs...)
}

// applyFixes edits the files' text, and reports whether any has changed. It leaves alone a file that could not be read whole.
func (f *fixing) applyFixes(result *api.Report) (changed bool) {
	edits, made, unreadable := map[string][]edit.Edit{}, map[string]map[api.Edit]bool{}, map[string]bool{}
	for _, r := range result.Results {
		unreadable[r.Source] = unreadable[r.Source] || r.Status == api.StatusUnreadable
		for _, found := range slices.Concat(r.Errors, r.Warnings) {
			// A fix that only a newer version needs may break an older one.
			if found.Fix == nil || len(found.Versions) > 0 {
				continue
			}
			if made[found.Source] == nil {
				made[found.Source] = map[api.Edit]bool{}
			}
			made[found.Source][found.Fix.Edits[0]] = true
			for _, one := range found.Fix.Edits {
				edits[found.Source] = append(edits[found.Source], edit.Edit(one))
			}
		}
	}
	if len(edits) > 0 {
		f.findFiles()
		f.noteSecrets(result)
	}
	for name, ofFile := range edits {
		file := f.files[name]
		if file == nil || file.isStuck || unreadable[name] {
			continue
		}
		text, err := edit.Apply(file.text, ofFile, f.config.Limits.Limits)
		if err != nil {
			file.isStuck = true
			fmt.Fprintf(f.stderr, "could not fix %s: %v\n", report.Printable(name), err)
			continue
		}
		file.text, file.fixes, changed = text, file.fixes+len(made[name]), true
		f.substitute(file)
	}
	return changed
}

// findFiles takes in the files of the input and its values, but not the context or the previous objects.
func (f *fixing) findFiles() {
	add := func(file *tree.File) {
		if f.files[file.Name] == nil {
			f.files[file.Name] = &fixedFile{original: file, text: file.Text}
		}
	}
	for _, t := range f.trees[:2] {
		if t != nil {
			for _, file := range t.Opened() {
				add(file)
			}
		}
	}
	for _, stream := range f.input.Streams {
		add(&tree.File{Source: stream})
	}
}

// substitute has the next run read a file's new text.
func (f *fixing) substitute(file *fixedFile) {
	if file.original.Tree != nil {
		f.reader.FS.Edited[file.original.Path] = file.text
		return
	}
	i := slices.IndexFunc(f.input.Streams, func(stream manifest.Source) bool { return stream.Name == file.original.Name })
	f.input.Streams[i].Text = file.text
}
