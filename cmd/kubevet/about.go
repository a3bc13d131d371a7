package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/build"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/policy/apiserver"
)

func rulesCommand() *cobra.Command {
	output := api.FormatText
	command := &cobra.Command{
		Use: "rules", Short: "List the rules that findings can name", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if output == api.FormatJSON {
				return report.WriteJSON(command.OutOrStdout(), report.Rules())
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, rule := range report.Rules() {
				fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, rule.Summary)
			}
			return table.Flush()
		},
	}
	addChoice(command, &output, "output", "o", "the list's format", "text", "json")
	return command
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Show this build's version, and the Kubernetes versions that it knows", Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			fmt.Fprintf(command.OutOrStdout(), "kubevet %s, with the code of Kubernetes %s, for 1.%d to 1.%d\n",
				build.Version(), build.KubernetesLibrary(), apiserver.OldestMinor, apiserver.NewestMinor)
		},
	}
}
