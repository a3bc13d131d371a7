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
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/walk"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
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
	return withSettings(command)
}

func (f *sanitizeFlags) run(command *cobra.Command, paths []string) error {
	if f.write && slices.Contains(paths, "-") {
		return errors.New("--write cannot write to standard input")
	}
	checker, err := f.checker()
	if err != nil {
		return err
	}
	f.reader.Original = map[string][]byte{}
	files, err := f.read(paths)
	if err != nil {
		return err
	}
	stderr := command.ErrOrStderr()
	files = slices.DeleteFunc(files, func(file manifest.Source) bool {
		if file.Skip != "" {
			fmt.Fprintf(stderr, "skipped %s: %s\n", report.Printable(file.Name), file.Skip)
		}
		return file.Skip != "" || file.IsEmpty()
	})
	if len(files) == 0 && !f.reader.AllowEmpty {
		return policy.ErrEmpty
	}
	var failure error
	for _, file := range files {
		result, err := checker.Sanitize(command.Context(), file, convert[api.Step](f.steps))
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
		if err := errors.Join(f.emit(command.OutOrStdout(), file, result, len(files) > 1), textFor(stderr).WriteSanitized(stderr, file.Name, result)); err != nil {
			return err
		}
	}
	return failure
}

func (f *sanitizeFlags) emit(out io.Writer, file manifest.Source, result *api.Sanitized, several bool) (err error) {
	text := []byte(result.Manifest)
	switch {
	case f.write && len(result.Changes) > 0:
		return walk.Replace(file, text)
	case f.write:
	case f.diff:
		_, err = io.WriteString(out, policy.Diff(file, text, f.config.Limits))
	case several:
		if _, err := manifest.Encode(f.reader.Original[file.Name], nil); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		// The line keeps JSON files apart too, and YAML reads those.
		_, err = fmt.Fprintf(out, "---\n%s\n", strings.TrimSuffix(result.Manifest, "\n"))
	default:
		if original := f.reader.Original[file.Name]; bytes.Equal(text, file.Text) {
			text = original
		} else if text, err = manifest.Encode(original, text); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		_, err = out.Write(text)
	}
	return err
}
