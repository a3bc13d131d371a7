package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
)

type validateFlags struct {
	checkFlags
	as               string
	previous, failOn []string
	fix, diff        bool
}

var jobs = map[string]policy.Job{"pod": policy.ValidatePods, "vpa": policy.ValidateVPAs, "log-options": policy.ValidateLogOptions}

func validateCommand() *cobra.Command {
	var f validateFlags
	command := &cobra.Command{
		Use:   "validate PATH... | -",
		Short: "Say what a cluster would say to manifests",
		Example: `  kubevet validate deploy/
  helm template ./chart | kubevet validate -
  kubevet validate --context crds.yaml --pod-security restricted .
  kubevet validate --previous live.yaml web.yaml`,
		RunE: f.run,
	}
	f.register(command)
	flags, options := command.Flags(), &f.request.Options
	addChoice(command, &f.as, "as", "", "check only this type, and assume it where none is written", "pod", "vpa", "log-options")
	addChoice(command, &options.PodSecurity, "pod-security", "", "a level to enforce in every namespace", "privileged", "baseline", "restricted")
	addChoice(command, &options.Subresource, "subresource", "", "with --previous, the part that is updated", "none", "status", "resize")
	flags.StringArrayVar(&f.previous, "previous", nil, "a `path` with the objects as they are now, to check an update; may be repeated")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "what fails the input beside errors: warning, skipped")
	flags.StringSliceVar(&options.IgnoreRules, "ignore-rule", nil, "drop the findings of these `rules`")
	flags.StringSliceVar(&options.IgnoreKinds, "ignore-kind", nil, "skip these `kinds`, as Kind or group/version/Kind")
	flags.StringArrayVar(&options.IgnorePaths, "ignore-path", nil, "skip files and Helm templates that match this `glob`; may be repeated")
	flags.BoolVar(&f.fix, "fix", false, "mend what has exactly one safe answer, in the files")
	flags.BoolVar(&f.diff, "diff", false, "show what --fix would change, and write nothing")
	complete(command, "fail-on", "error", "warning", "skipped")
	complete(command, "ignore-rule", finding.IDs()...)
	return withSettings(command)
}

func (f *validateFlags) run(command *cobra.Command, paths []string) error {
	if f.as != "" && len(f.previous) > 0 {
		return errors.New("--as does not go with --previous")
	}
	f.request.Job, f.request.FailOn = jobs[f.as], convert[api.FailOn](f.failOn)
	check, err := f.prepare(command, paths)
	if err != nil {
		return err
	}
	if f.request.Previous, err = f.read(f.previous); err != nil {
		return err
	}
	result, err := check(command.Context(), f.request)
	if err != nil {
		return err
	}
	if f.fix || f.diff {
		return f.mend(command, paths, check, result)
	}
	return f.print(command, result)
}
