package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"mbs/analysis"
)

type fitFlags struct {
	parameters nameList
	noise      settings
	between    choice
	json       bool
	model      *modelFlags
}

func newFitCommand() *cobra.Command {
	flags := fitFlags{between: oneOf("linear", "hold")}
	cmd := &cobra.Command{
		Use:   "fit MODEL LOG",
		Short: "Fit parameters to a measured CSV",
		Long: `Find the parameters for which a run best matches a log, with their standard errors. Columns
named like inputs are played, and those named like outputs are compared. The model's values, or
those of --set, are the first guess.`,
		Example: "  mbs fit arm.yaml measured.csv --parameters mass,damping",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a model file and a log")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1]) },
	}
	cmd.Flags().VarP(&flags.parameters, "parameters", "p", "the parameters to fit")
	cmd.Flags().Var(&flags.noise, "noise", "an output's standard deviation; may be repeated (default: from the residuals)")
	cmd.Flags().Var(&flags.between, "between", "what inputs do between samples: "+flags.between.list())
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON instead of tables")
	flags.model = addModelFlags(cmd)
	return cmd
}

// fitReport is the content of --json.
type fitReport struct {
	Parameters map[string]float64 `json:"parameters"`
	Deviations map[string]float64 `json:"deviations"`
	Residuals  map[string]float64 `json:"residuals"`
	Runs       int                `json:"runs"`
}

func (f *fitFlags) run(cmd *cobra.Command, modelPath, logPath string) error {
	if f.parameters == nil {
		return usagef("name the parameters to fit, as in --parameters mass,damping")
	}
	loaded, err := loadModel(cmd, modelPath, f.model)
	if err != nil {
		return err
	}
	sim, summary := loaded.system.NewSimulator(), loaded.system.Summary()
	for _, name := range f.parameters {
		if _, err := sim.Parameter(name); err != nil {
			return usagef("--parameters: %w", err)
		}
	}
	recording, err := readRecording(cmd, logPath, "outputs", summary.Outputs, summary.Inputs)
	if err != nil {
		return err
	}
	recording.Held = f.between.value == "hold"
	options := analysis.FitOptions{Parameters: f.parameters, Noise: map[string]float64{}}
	for _, s := range f.noise {
		options.Noise[s.name] = s.value
	}
	fitted, err := analysis.Fit(cmd.Context(), sim, recording, options)
	if err != nil {
		return fmt.Errorf("%s: %w", logPath, err)
	}
	if f.json {
		return writeJSON(cmd.OutOrStdout(), fitReport{
			byName(fitted.Parameters, fitted.Values), byName(fitted.Parameters, fitted.Deviations), fitted.Residuals, fitted.Runs,
		})
	}
	var t tables
	t.add("parameters", fitted.Parameters, []string{"value", "standard error"}, func(i, j int) float64 {
		return [...]float64{fitted.Values[i], fitted.Deviations[i]}[j]
	})
	outputs := slices.Sorted(maps.Keys(fitted.Residuals))
	t.add("outputs", outputs, []string{"RMS residual"}, func(i, _ int) float64 { return fitted.Residuals[outputs[i]] })
	return t.print(cmd.OutOrStdout())
}
