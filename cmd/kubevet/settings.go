package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/internal/settings"
	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

const variablePrefix = "KUBEVET_"

// settingsFlags make a command take each flag that is not given from its variable, or else from the settings file.
type settingsFlags struct {
	configPath string
	// used tells the core what came from the file, so that a subfolder's may change it.
	used policy.Settings
}

func (f *settingsFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.configPath, "config", "", "read settings from this `file` alone (default each "+tree.SettingsFile+" from the current folder down)")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if err := applyVariables(command.Flags()); err != nil {
			return err
		}
		f.used.Off = f.configPath != ""
		data, err := os.ReadFile(f.settingsPath())
		if f.configPath == "" && errors.Is(err, fs.ErrNotExist) {
			if _, err := os.Stat(".kubevet.yml"); err == nil {
				return errors.New("rename .kubevet.yml to " + tree.SettingsFile)
			}
			return nil
		} else if err != nil {
			return fmt.Errorf("read settings: %w", err)
		}
		return f.applyFile(command.Flags(), manifest.NewSource(f.settingsPath(), data))
	}
}

func (f *settingsFlags) settingsPath() string { return cmp.Or(f.configPath, tree.SettingsFile) }

func flagNames(command *cobra.Command) []string {
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// applyVariables lets names that are like no setting pass: Kubernetes sets KUBEVET_PORT for a Service of that name.
func applyVariables(flags *pflag.FlagSet) error {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		rest, ours := strings.CutPrefix(name, variablePrefix)
		if !ours || value == "" || rest == "PORT" {
			continue
		}
		setting := strings.ReplaceAll(strings.ToLower(rest), "_", "-")
		if meant := suggest.Closest(setting, settings.Names()); meant != "" && meant != setting {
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

func (f *settingsFlags) applyFile(flags *pflag.FlagSet, file manifest.Source) error {
	all, err := settings.Parse(file)
	for _, s := range all {
		if flag := flags.Lookup(s.Name); flag != nil && !flag.Changed {
			if err := setAll(flags, flag, s.Values); err != nil {
				return fmt.Errorf("%s: %w", s.Place, err)
			}
			f.used.FromFile = append(f.used.FromFile, s.Name)
		}
	}
	return err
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
		if meant := suggest.Closest(name, flagNames(command)); meant != "" {
			return fmt.Errorf("%w. Did you mean --%s?", err, meant)
		}
	}
	return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
}
