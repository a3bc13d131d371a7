package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
)

type validateFlags struct {
	checkFlags
	as        string
	failOn    []string
	fix, diff bool
}

var jobs = map[string]policy.Job{"pod": policy.ValidatePods, "vpa": policy.ValidateVPAs, "log-options": policy.ValidateLogOptions}

func validateCommand() *cobra.Command {
	var f validateFlags
	command := &cobra.Command{
		Use:   "validate PATH... | -",
		Short: "Say what a cluster would say to manifests, charts, overlays and GitOps trees",
		Example: `  kubevet validate .
  kubevet validate charts/web --values prod.yaml
  kubevet validate --pull .
  kubevet validate --base main --only-new .
  kubevet validate --kubernetes-version 1.34,1.37 .
  kubevet validate --context crds.yaml --pod-security restricted deploy/`,
		RunE: f.run,
	}
	f.register(command)
	flags, options := command.Flags(), &f.request.Options
	addChoice(command, &f.as, "as", "", "check only this type, and assume it where none is written", "pod", "vpa", "log-options")
	addChoice(command, &options.PodSecurity, "pod-security", "", "a level to enforce in every namespace", "privileged", "baseline", "restricted")
	addChoice(command, &options.Apply, "apply", "", "how objects are sent, where Flux or Argo CD does not say", "any", "create", "client", "server")
	addChoice(command, &options.Subresource, "subresource", "", "with --previous, the part that is updated", "none", "status", "resize")
	flags.StringArrayVar(&f.previous, "previous", nil, "a `path` with the objects as they are now, to check an update; may be repeated")
	flags.StringVar(&f.base, "base", "", "check the change since this git `ref`, as an update")
	flags.BoolVar(&options.OnlyNew, "only-new", false, "leave out the findings that --base or --previous has too")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "what fails the input beside errors: warning, skipped")
	flags.StringSliceVar(&options.IgnoreRules, "ignore-rule", nil, "drop the findings of these `rules`")
	flags.StringSliceVar(&options.IgnoreKinds, "ignore-kind", nil, "skip these `kinds`, as Kind or group/version/Kind")
	flags.StringArrayVar(&options.IgnorePaths, "ignore-path", nil, "skip files, folders and Helm templates that match this `glob`; may be repeated")
	flags.BoolVar(&f.fix, "fix", false, "mend what has exactly one safe answer, in the files")
	flags.BoolVar(&f.diff, "diff", false, "show what --fix would change, and write nothing")
	flags.StringVar(&f.defaultPath, "default-path", "", "the path to check if none is named, for the pre-commit hook")
	flags.Lookup("default-path").Hidden = true
	complete(command, "fail-on", "error", "warning", "skipped")
	complete(command, "ignore-rule", finding.IDs()...)
	return command
}

func (f *validateFlags) run(command *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		paths = []string{f.defaultPath}
	}
	switch {
	case f.as != "" && len(f.previous) > 0:
		return errors.New("--as does not go with --previous")
	case f.base != "" && len(f.previous) > 0:
		return errors.New("--base does not go with --previous")
	case f.fix && !f.diff && slices.Contains(paths, "-"):
		return errors.New("--fix cannot write to standard input; use --diff")
	case f.diff && (f.output != api.FormatText || len(f.reports) > 0):
		return errors.New("--diff prints a diff, and does not go with --output or --report")
	}
	f.request.Job, f.request.FailOn = jobs[f.as], convert[api.FailOn](f.failOn)
	c, err := f.prepare(command, paths)
	if err != nil {
		return err
	}
	defer c.close()
	result, err := c.run()
	if err != nil {
		return err
	}
	if f.fix || f.diff {
		return c.fix(command, result, f.diff)
	}
	return c.print(command, result)
}
