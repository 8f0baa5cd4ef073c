package main

import (
	"io"

	"github.com/spf13/cobra"

	"mbs"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain MODEL",
		Short: "Print a model's equations, its step program and their counts of operations",
		Args:  oneModel,
	}
	flags := addModelFlags(cmd)
	format := cmd.Flags().String("format", "text", "text, or latex for a document of the equations")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		write, known := map[string]func(*mbs.System, io.Writer) error{
			"text": (*mbs.System).Explain, "latex": (*mbs.System).ExplainLaTeX,
		}[*format]
		if !known {
			return usagef("--format must be text or latex, not %q", *format)
		}
		loaded, err := loadModel(cmd, args[0], flags)
		if err != nil {
			return err
		}
		return write(loaded.system, cmd.OutOrStdout())
	}
	return cmd
}
