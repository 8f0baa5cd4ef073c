package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"mbs"
)

// mostNames bounds each list of names in a report.
const mostNames = 12

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL",
		Short: "Assemble a model and report its variables, constraints, freedom and redundancy",
		Args:  oneModel,
	}
	flags := addModelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		loaded, err := loadModel(cmd, args[0], flags)
		if err != nil {
			return err
		}
		summary := loaded.system.Summary()
		if err := loaded.system.NewSimulator().Outputs(make([]float64, len(summary.Outputs))); err != nil {
			return err
		}
		_, err = io.WriteString(cmd.OutOrStdout(), describe(summary))
		return err
	}
	return cmd
}

func describe(s mbs.Summary) string {
	var text []byte
	if s.Name != "" {
		text = fmt.Appendf(text, "model:       %s\n", s.Name)
	}
	text = fmt.Appendf(text, "variables:   %d\nconstraints: %d\nfreedom:     %d\nredundant:   %d\n",
		s.Variables, s.Constraints, s.Freedom, s.Redundant)
	if len(s.Redundancies) > 0 {
		text = fmt.Appendf(text, "  among:     %s\n", listNames(s.Redundancies))
	}
	text = fmt.Appendf(text, "states:      %d\n", s.States)
	text = fmt.Appendf(text, "parameters:  %s\ninputs:      %s\noutputs:     %s\nwarnings:    %d\n",
		listNames(s.Parameters), listNames(s.Inputs), listNames(s.Outputs), len(s.Warnings))
	return string(text)
}

func listNames(names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > mostNames:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames], ", "), len(names)-mostNames)
	}
	return strings.Join(names, ", ")
}
