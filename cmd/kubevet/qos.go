package main

import (
	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/policy"
)

func qosCommand() *cobra.Command {
	f := checkFlags{request: policy.Request{Job: policy.ExplainQoS}}
	command := &cobra.Command{
		Use:   "qos PATH... | -",
		Short: "Explain the QoS class of Pods and workloads",
		Example: `  kubevet qos --node-memory 16Gi web.yaml
  kubevet qos --require Guaranteed deploy/`,
		RunE: func(command *cobra.Command, paths []string) error {
			c, err := f.prepare(command, paths)
			if err != nil {
				return err
			}
			result, err := c.run()
			if err != nil {
				return err
			}
			return c.print(command, result)
		},
	}
	f.register(command)
	addChoice(command, &f.request.Require, "require", "", "the lowest class that passes", "Guaranteed", "Burstable", "BestEffort")
	command.Flags().StringVar(&f.request.NodeMemory, "node-memory", "", "the node's memory, such as 16Gi, for the OOM score of Burstable containers")
	return command
}
