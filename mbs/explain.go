package main

import "github.com/spf13/cobra"

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain MODEL",
		Short: "Print a model's equations, its step program and their counts of operations",
		Args:  oneModel,
	}
	flags := addModelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		loaded, err := loadModel(cmd, args[0], flags)
		if err != nil {
			return err
		}
		return loaded.system.Explain(cmd.OutOrStdout())
	}
	return cmd
}
