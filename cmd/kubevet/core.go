package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/heap"
	"github.com/kubevet/kubevet/internal/settings"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/apiserver"
)

// coreFlags choose the target and the limits. Every command that checks has them.
type coreFlags struct {
	settingsFlags
	config      policy.Config
	gates       []string
	exclude     []string
	defaultPath string
	reader      disk.Reader
	// ownOnly are the flags that a remote server decides for itself.
	ownOnly *pflag.FlagSet
}

func supportedVersions() (versions []string) {
	for minor := apiserver.OldestMinor; minor <= apiserver.NewestMinor; minor++ {
		versions = append(versions, fmt.Sprint("1.", minor))
	}
	return versions
}

func (f *coreFlags) register(command *cobra.Command, defaults policy.Limits) {
	f.settingsFlags.register(command)
	versions := supportedVersions()
	newest := versions[len(versions)-1]
	command.Flags().StringVar(&f.config.KubernetesVersion, "kubernetes-version", "",
		"the `version` to judge by, "+versions[0]+" to "+newest+", or several with commas between (default "+newest+")")
	complete(command, "kubernetes-version", versions...)

	own, limits := pflag.NewFlagSet("", pflag.ContinueOnError), &f.config.Limits
	own.StringSliceVar(&f.gates, "feature-gates", nil, "Kubernetes' and the VPA's `gates`, as Name=true,Other=false")
	own.IntVar(&limits.Objects, "max-objects", defaults.Objects, "most objects in one input")
	own.IntVar(&limits.ObjectBytes, "max-object-bytes", defaults.ObjectBytes, "largest object, as JSON")
	own.IntVar(&limits.Values, "max-values", defaults.Values, "most scalars, maps and lists in one object")
	own.IntVar(&limits.ListItems, "max-list-items", defaults.ListItems, "longest list in an object")
	own.IntVar(&limits.Depth, "max-depth", defaults.Depth, "deepest nesting")
	own.IntVar(&limits.AliasBytes, "max-alias-bytes", defaults.AliasBytes, "most that YAML aliases may add to a document")
	own.IntVar(&limits.Findings, "max-findings", defaults.Findings, "most findings listed for one object")
	own.DurationVar(&limits.CheckTime, "max-check-time", defaults.CheckTime, "most processor time for one object that has CEL run")
	own.DurationVar(&limits.RenderTime, "max-render-time", defaults.RenderTime, "most processor time for rendering one chart")
	own.DurationVar(&limits.BuildTime, "max-build-time", defaults.BuildTime, "most processor time for one Kustomize build")
	own.Int64Var(&limits.WorkerMemory, "max-worker-memory", defaults.WorkerMemory, "most `bytes` for all the templates and CEL that run at once")
	own.Int64Var(&limits.RenderedBytes, "max-rendered-bytes", defaults.RenderedBytes, "most that all charts and overlays of one input may render")
	f.ownOnly = own
	command.Flags().AddFlagSet(own)
	command.Flags().Int64Var(&f.reader.MaxFileBytes, "max-file-bytes", 256<<20, "largest file that is read")
}

// registerPaths is for commands that take paths, and end with their input.
func (f *coreFlags) registerPaths(command *cobra.Command) {
	f.register(command, policy.DefaultLimits)
	f.reader.FS.OnRead = heap.AfterReading
	command.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave this `glob` out of folder walks; may be repeated")
	command.Flags().BoolVar(&f.reader.AllowEmpty, "allow-empty", false, "pass an input in which there is nothing to check")
	command.Args = func(command *cobra.Command, paths []string) error {
		f.reader.Stdin = command.InOrStdin()
		if len(paths) == 0 && f.defaultPath == "" {
			return errors.New("name files or folders, or - for standard input")
		}
		return nil
	}
}

// checker judges by the first version that is named in its own process.
func (f *coreFlags) checker() (_ *policy.Checker, err error) {
	config := f.config
	config.KubernetesVersion, _, _ = strings.Cut(config.KubernetesVersion, ",")
	if config.FeatureGates, err = settings.Gates(f.gates); err != nil {
		return nil, err
	}
	return policy.New(config)
}
