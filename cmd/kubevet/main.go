// Command kubevet gives Kubernetes' own verdict on manifests, with no cluster.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/build"
	_ "github.com/kubevet/kubevet/internal/headstart"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/wording"
)

const (
	exitPassed = iota
	exitFailed
	exitCouldNotRun
)

// errFailed ends a command whose output has already said what is wrong with the input.
var errFailed = errors.New("the input did not pass")

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "kubevet",
		Short:   "Kubernetes' own verdict on what a repository deploys, with no cluster",
		Long:    "Kubernetes' own verdict on what a repository deploys, with no cluster.\n\nExit codes: 0 passed, 1 did not pass, 2 could not run.",
		Version: build.Version(),

		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(validateCommand(), qosCommand(), sanitizeCommand(), serveCommand(), healthCommand(), rulesCommand(), versionCommand())
	root.SetFlagErrorFunc(suggestFlag)
	return root
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFailed):
		return exitFailed
	default:
		for line := range strings.Lines(wording.Error(api.WordingCli, err)) {
			if line = strings.TrimSpace(line); line != "" {
				fmt.Fprintln(stderr, "kubevet:", report.Printable(line))
			}
		}
		return exitCouldNotRun
	}
}
