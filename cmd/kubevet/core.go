package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/internal/heap"
	"github.com/kubevet/kubevet/internal/walk"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/manifest"
)

// coreFlags choose the target and the limits. Every command that checks has them.
type coreFlags struct {
	config    policy.Config
	gates     []string
	reader    walk.Reader
	bytesRead int
	// ownOnly are the flags that a remote server decides for itself.
	ownOnly *pflag.FlagSet
}

func (f *coreFlags) register(command *cobra.Command) {
	var versions []string
	for minor := apiserver.OldestMinor; minor <= apiserver.NewestMinor; minor++ {
		versions = append(versions, fmt.Sprint("1.", minor))
	}
	newest := versions[len(versions)-1]
	command.Flags().StringVar(&f.config.KubernetesVersion, "kubernetes-version", "", "the `version` to judge by, "+versions[0]+" to "+newest+" (default "+newest+")")
	complete(command, "kubernetes-version", versions...)

	own, limits, defaults := pflag.NewFlagSet("", pflag.ContinueOnError), &f.config.Limits, policy.DefaultLimits
	own.StringSliceVar(&f.gates, "feature-gates", nil, "Kubernetes' and the VPA's `gates`, as Name=true,Other=false")
	own.IntVar(&limits.Objects, "max-objects", defaults.Objects, "most objects in one input")
	own.IntVar(&limits.ObjectBytes, "max-object-bytes", defaults.ObjectBytes, "largest object, as JSON")
	own.IntVar(&limits.Values, "max-values", defaults.Values, "most scalars, maps and lists in one object")
	own.IntVar(&limits.ListItems, "max-list-items", defaults.ListItems, "longest list in an object")
	own.IntVar(&limits.Depth, "max-depth", defaults.Depth, "deepest nesting")
	own.IntVar(&limits.AliasBytes, "max-alias-bytes", defaults.AliasBytes, "most that YAML aliases may add to a document")
	own.IntVar(&limits.Findings, "max-findings", defaults.Findings, "most findings listed for one object")
	f.ownOnly = own
	command.Flags().AddFlagSet(own)
	command.Flags().Int64Var(&f.reader.MaxFileBytes, "max-file-bytes", 256<<20, "largest file that is read")
}

// registerPaths is for commands that take paths.
func (f *coreFlags) registerPaths(command *cobra.Command) {
	f.register(command)
	command.Flags().StringArrayVar(&f.reader.Exclude, "exclude", nil, "leave this `glob` out of folder walks; may be repeated")
	command.Flags().BoolVar(&f.reader.AllowEmpty, "allow-empty", false, "pass an input in which there is nothing to check")
	command.Args = func(command *cobra.Command, paths []string) error {
		if f.reader.Stdin = command.InOrStdin(); len(paths) == 0 {
			return errors.New("name files or folders, or - for standard input")
		}
		return nil
	}
}

// read is for a run that ends with its input.
func (f *coreFlags) read(paths []string) ([]manifest.Source, error) {
	files, err := f.reader.Read(paths)
	for _, file := range files {
		f.bytesRead += len(file.Text)
	}
	if len(files) > 0 {
		heap.ForInput(f.bytesRead)
	}
	return files, err
}

func (f *coreFlags) checker() (*policy.Checker, error) {
	f.config.FeatureGates = map[string]bool{}
	for _, gate := range f.gates {
		name, value, _ := strings.Cut(gate, "=")
		on, err := strconv.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("write the feature gate %q as %s=true or %[2]s=false", gate, name)
		}
		f.config.FeatureGates[strings.TrimSpace(name)] = on
	}
	return policy.New(f.config)
}
