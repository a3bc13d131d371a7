package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/source/tree"
)

// outputFlags say where a report goes, and in which form.
type outputFlags struct {
	output         api.Format
	reports        []string
	quiet, verbose bool
}

func (f *outputFlags) register(command *cobra.Command) {
	f.output = api.FormatText
	addChoice(command, &f.output, "output", "o", "the report's format", "text", "json", "sarif", "junit", "github", "gitlab", "markdown")
	flags := command.Flags()
	flags.StringArrayVar(&f.reports, "report", nil, "also write a report to a file, as `format=path`; may be repeated")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only errors and the summary")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print every warning and skip, however often it repeats")
}

func (f *outputFlags) validate() error {
	var paths []string
	for _, target := range f.reports {
		format, path, _ := strings.Cut(target, "=")
		if !api.Format(format).Valid() || path == "" {
			return fmt.Errorf("write --report %q as FORMAT=PATH, such as sarif=kubevet.sarif", target)
		}
		if slices.Contains(paths, path) && !strings.HasPrefix(path, "/dev/") {
			return fmt.Errorf("two reports would go to %s", path)
		}
		paths = append(paths, path)
	}
	return nil
}

func (f *outputFlags) writerFor(out io.Writer) report.Writer {
	w := textFor(out)
	w.Quiet, w.Verbose, w.ListAll = f.quiet, f.verbose, "--verbose lists all."
	if f.output != api.FormatText && f.output != api.FormatJSON || len(f.reports) > 0 {
		w.RepositoryPath = disk.RepositoryPaths()
	}
	return w
}

// print writes the reports, and returns errFailed if the input did not pass.
func (c *checking) print(command *cobra.Command, result *api.Report) error {
	out := command.OutOrStdout()
	err := c.writerFor(out).Write(out, c.output, result)
	for _, target := range c.reports {
		format, path, _ := strings.Cut(target, "=")
		err = errors.Join(err, c.writeReportFile(path, api.Format(format), result))
	}
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if result.Passed {
		return nil
	}
	// A pipeline's log should say why it failed, also when the report went to a file.
	if c.output != api.FormatText && c.output != api.FormatGithub {
		fmt.Fprintln(command.ErrOrStderr(), strings.Join(report.Summary(result), "\n"))
	}
	return errFailed
}

func (c *checking) writeReportFile(path string, format api.Format, result *api.Report) error {
	if c.isInput(path) {
		return fmt.Errorf("%s is one of the files that were read, and stays as it is", path)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(c.writerFor(file).Write(file, format, result), file.Close())
}

// isInput reports whether a file is one that this run has read. An earlier report that a walk has met is none.
func (c *checking) isInput(path string) bool {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	isTarget := func(info os.FileInfo, err error) bool { return err == nil && os.SameFile(info, target) }
	if stdin, isFile := c.reader.Stdin.(*os.File); isFile && isTarget(stdin.Stat()) || isTarget(os.Stat(c.settingsPath())) || isTarget(os.Stat(c.tokenFile)) {
		return true
	}
	return slices.ContainsFunc(c.trees, func(t *tree.Tree) bool {
		return t != nil && slices.ContainsFunc(t.Opened(), func(file *tree.File) bool {
			return int64(len(file.Data)) == target.Size() && !report.IsReport(file.Data) && isTarget(os.Stat(disk.Native(file.Path)))
		})
	})
}
