package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/wording"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

type sanitizeFlags struct {
	coreFlags
	steps       []string
	diff, write bool
}

func sanitizeCommand() *cobra.Command {
	var f sanitizeFlags
	command := &cobra.Command{
		Use:   "sanitize PATH... | -",
		Short: "Clean manifests, and keep their comments and layout",
		Long:  "Clean manifests, and keep their comments and layout.\nThe manifests go to standard output, and the list of changes to standard error.",
		Example: `  kubectl get deployment web -o yaml | kubevet sanitize -
  kubevet sanitize --steps export,defaults --diff deploy/`,
		RunE: f.run,
	}
	f.registerPaths(command)
	command.Flags().StringSliceVar(&f.steps, "steps", nil, "any of tpu, gke-tpu, affinity, export, defaults (default tpu,affinity,export)")
	command.Flags().BoolVar(&f.diff, "diff", false, "show the changes as a diff, with Secret values masked")
	command.Flags().BoolVar(&f.write, "write", false, "replace the files")
	command.MarkFlagsMutuallyExclusive("diff", "write")
	complete(command, "steps", "tpu", "gke-tpu", "affinity", "export", "defaults")
	return command
}

func (f *sanitizeFlags) run(command *cobra.Command, paths []string) error {
	switch {
	case f.write && slices.Contains(paths, "-"):
		return errors.New("--write cannot write to standard input")
	case command.Flags().Changed("steps") && len(f.steps) == 0:
		return errors.New("--steps names no step")
	}
	checker, err := f.checker()
	if err != nil {
		return err
	}
	files, err := f.find(command, checker, paths)
	if err != nil {
		return err
	}
	stderr := command.ErrOrStderr()
	var failure error
	for _, file := range files {
		request := policy.Request{Files: []manifest.Source{file.Source}, Wording: wording.For(api.WordingCli)}
		result, err := checker.SanitizeRequest(command.Context(), request, convert[api.Step](f.steps))
		if err != nil {
			return err
		}
		if len(result.Errors) > 0 {
			failure = errFailed
		}
		if f.write && len(result.Errors) > 0 {
			result.Changes = nil
			fmt.Fprintf(stderr, "left %s as it is, since it could not be read whole\n", report.Printable(file.Name))
		}
		if err := f.emit(command.OutOrStdout(), file, result, len(files) > 1); err != nil {
			return err
		}
		if err := textFor(stderr).WriteSanitized(stderr, file.Name, result); err != nil {
			return err
		}
	}
	return failure
}

// find returns the files to clean, and says which others a walk has passed over.
func (f *sanitizeFlags) find(command *cobra.Command, checker *policy.Checker, paths []string) (files []*tree.File, _ error) {
	in, err := f.reader.Read(paths)
	if err != nil {
		return nil, err
	}
	for i, stream := range in.Streams {
		files = append(files, &tree.File{Source: stream, Data: in.Bytes[i]})
	}
	if t := f.reader.Tree(&f.reader.FS, in.Layout); t != nil {
		request := policy.Request{Tree: t, Settings: f.used, Options: policy.Options{Exclude: f.exclude, AllowEmpty: f.reader.AllowEmpty}}
		found, err := checker.Manifests(command.Context(), request, func(name, reason string) {
			fmt.Fprintf(command.ErrOrStderr(), "skipped %s: %s\n", report.Printable(name), reason)
		})
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	files = slices.DeleteFunc(files, (*tree.File).IsEmpty)
	if len(files) == 0 && !f.reader.AllowEmpty {
		return nil, policy.ErrEmpty
	}
	return files, nil
}

func (f *sanitizeFlags) emit(out io.Writer, file *tree.File, result *api.Sanitized, several bool) (err error) {
	text := []byte(result.Manifest)
	switch {
	case f.write && len(result.Changes) > 0 && file.Tree == nil:
		return fmt.Errorf("--write cannot write to %s", file.Name)
	case f.write && len(result.Changes) > 0:
		return disk.Replace(file, text)
	case f.write:
	case f.diff:
		_, err = io.WriteString(out, report.PrintableDiff(policy.Diff(file.Source, text, f.config.Limits)))
	case several:
		if _, err := edit.Encode(file.Data, nil); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		// The line keeps JSON files apart too, and YAML reads those.
		_, err = fmt.Fprintf(out, "---\n%s\n", strings.TrimSuffix(result.Manifest, "\n"))
	default:
		if bytes.Equal(text, file.Text) {
			text = file.Data
		} else if text, err = edit.Encode(file.Data, text); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		_, err = out.Write(text)
	}
	return err
}
