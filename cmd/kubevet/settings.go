package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const (
	settingsFile   = ".kubevet.yaml"
	variablePrefix = "KUBEVET_"
)

// notInFile keeps a checked-out repository from making kubevet write files or use the network.
var notInFile = []string{"config", "server", "token-file", "listen", "report", "fix", "write", "diff"}

// withSettings makes a command take each flag that is not given from its variable, or else from the settings file.
func withSettings(command *cobra.Command) *cobra.Command {
	path := command.Flags().String("config", "", "read settings from this `file` (default "+settingsFile+", if there is one)")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		known := settingNames(command.Root())
		if err := applyVariables(command.Flags(), known); err != nil {
			return err
		}
		data, err := os.ReadFile(cmp.Or(*path, settingsFile))
		if *path == "" && errors.Is(err, fs.ErrNotExist) {
			if _, err := os.Stat(".kubevet.yml"); err == nil {
				return errors.New("rename .kubevet.yml to " + settingsFile)
			}
			return nil
		} else if err != nil {
			return fmt.Errorf("read settings: %w", err)
		}
		return applyFile(command.Flags(), known, manifest.NewSource(cmp.Or(*path, settingsFile), data))
	}
	return command
}

func settingNames(root *cobra.Command) []string {
	var names []string
	for _, command := range root.Commands() {
		names = append(names, flagNames(command)...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "help" })
}

func flagNames(command *cobra.Command) []string {
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// applyVariables lets names that are like no setting pass: Kubernetes sets KUBEVET_PORT for a Service of that name.
func applyVariables(flags *pflag.FlagSet, known []string) error {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		rest, ours := strings.CutPrefix(name, variablePrefix)
		if !ours || value == "" || rest == "PORT" {
			continue
		}
		setting := strings.ReplaceAll(strings.ToLower(rest), "_", "-")
		if meant := finding.Closest(setting, known); meant != "" && meant != setting {
			return fmt.Errorf("%s is no setting. Did you mean %s?", name, variablePrefix+strings.ReplaceAll(strings.ToUpper(meant), "-", "_"))
		}
		if flag := flags.Lookup(setting); flag != nil && !flag.Changed {
			if err := setAll(flags, flag, strings.Split(value, ",")); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func applyFile(flags *pflag.FlagSet, known []string, file manifest.Source) error {
	if file.IsEmpty() {
		return nil
	}
	var settings map[string]yaml.Node
	if err := yaml.Load(file.Text, &settings); err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	for name, node := range settings {
		var err error
		switch flag := flags.Lookup(name); {
		case !slices.Contains(known, name):
			err = errors.New(strings.TrimSpace(fmt.Sprintf("there is no setting %q. %s", name, finding.DidYouMean(name, known))))
		case slices.Contains(notInFile, name):
			err = fmt.Errorf("%s can only be given as a flag or a variable", name)
		case flag != nil && !flag.Changed:
			err = setAll(flags, flag, valuesOf(&node))
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file.Name, node.Line, err)
		}
	}
	return nil
}

// valuesOf keeps scalars as written, so that the version 1.40 is not the number 1.4. A map gives key=value.
func valuesOf(node *yaml.Node) []string {
	var values []string
	switch node.Kind {
	case yaml.AliasNode:
		return valuesOf(node.Alias)
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			values = append(values, pair[0].Value+"="+pair[1].Value)
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
	default:
		if node.ShortTag() != "!!null" {
			values = append(values, node.Value)
		}
	}
	return values
}

func setAll(flags *pflag.FlagSet, flag *pflag.Flag, values []string) error {
	if _, isList := flag.Value.(pflag.SliceValue); !isList && len(values) > 0 {
		values = []string{strings.Join(values, ",")}
	}
	for _, value := range values {
		if err := flags.Set(flag.Name, value); err != nil {
			return err
		}
	}
	return nil
}

func suggestFlag(command *cobra.Command, err error) error {
	if name, ok := strings.CutPrefix(err.Error(), "unknown flag: --"); ok {
		if meant := finding.Closest(name, flagNames(command)); meant != "" {
			return fmt.Errorf("%w. Did you mean --%s?", err, meant)
		}
	}
	return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
}
