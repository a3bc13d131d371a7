package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/remote"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/policy"
)

// checkFlags are shared by the commands that print a report.
type checkFlags struct {
	coreFlags
	request   policy.Request
	context   []string
	output    api.Format
	reports   []string
	server    string
	tokenFile string
}

// checkFunc is a local checker's Check, or a server's.
type checkFunc func(context.Context, policy.Request) (*api.Report, error)

func (f *checkFlags) register(command *cobra.Command) {
	f.registerPaths(command)
	f.output = api.FormatText
	addChoice(command, &f.output, "output", "o", "the report's format", "text", "json", "sarif", "junit", "github", "gitlab")
	flags := command.Flags()
	flags.StringArrayVar(&f.reports, "report", nil, "also write a report to a file, as `format=path`; may be repeated")
	flags.StringArrayVar(&f.context, "context", nil, "a `path` with objects that exist in the cluster, such as CRDs; may be repeated")
	flags.StringVarP(&f.request.Namespace, "namespace", "n", "default", "the namespace of objects that name none")
	flags.StringVar(&f.server, "server", "", "have the kubevet server at this `URL` do the check")
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` with the server's bearer token")
}

// prepare reads the input into the request, and returns what checks it.
func (f *checkFlags) prepare(command *cobra.Command, paths []string) (check checkFunc, err error) {
	for _, target := range f.reports {
		if format, path, _ := strings.Cut(target, "="); !api.Format(format).Valid() || path == "" {
			return nil, fmt.Errorf("write --report %q as FORMAT=PATH, such as sarif=kubevet.sarif", target)
		}
	}
	f.request.AllowEmpty = f.reader.AllowEmpty
	if check, err = f.connect(); err != nil {
		return nil, err
	}
	if err := errors.Join(f.request.Validate(), policy.Options{IgnorePaths: f.reader.Exclude}.Validate()); err != nil {
		return nil, err
	}
	if f.request.Files, err = f.read(paths); err != nil {
		return nil, err
	}
	// A folder that is kept out of the check is often the one that holds the context.
	f.reader.Exclude = nil
	f.request.Context, err = f.read(f.context)
	f.request.Progress = progressLine(command.ErrOrStderr())
	return check, err
}

func (f *checkFlags) connect() (checkFunc, error) {
	if f.server == "" {
		checker, err := f.checker()
		return checker.Check, err
	}
	var err error
	f.ownOnly.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s does not go with --server, which has its own", flag.Name)
		}
	})
	token, tokenErr := readToken(f.tokenFile)
	return remote.Server{URL: f.server, Token: token, KubernetesVersion: f.config.KubernetesVersion}.Check, errors.Join(err, tokenErr)
}

// print writes the reports, and returns errFailed if the input did not pass.
func (f *checkFlags) print(command *cobra.Command, result *api.Report) error {
	out := command.OutOrStdout()
	var err error
	if f.output == api.FormatText {
		err = textFor(out).Write(out, result)
	} else {
		err = report.Write(out, f.output, result)
	}
	for _, target := range f.reports {
		format, path, _ := strings.Cut(target, "=")
		err = errors.Join(err, writeReportFile(path, api.Format(format), result))
	}
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if result.Passed {
		return nil
	}
	// A pipeline's log should say why it failed, also when the report went to a file.
	if f.output != api.FormatText && f.output != api.FormatGithub {
		fmt.Fprintln(command.ErrOrStderr(), strings.TrimSpace(report.Summary(result)+"\n"+report.QuietFailure(result)))
	}
	return errFailed
}

func writeReportFile(path string, format api.Format, result *api.Report) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(report.Write(file, format, result), file.Close())
}
