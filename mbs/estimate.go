package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"mbs/internal/filter"
	"mbs/internal/outfile"
	"mbs/internal/record"
	"mbs/observer"
)

type estimateFlags struct {
	out           fileName
	kind, between choice
	smooth        bool
	model         *modelFlags
}

func newEstimateCommand() *cobra.Command {
	flags := estimateFlags{kind: oneOf(filter.Types...), between: oneOf("linear", "hold")}
	cmd := &cobra.Command{
		Use:   "estimate MODEL LOG",
		Short: "Run a Kalman filter over a measured CSV",
		Long: `Run the model's Kalman filter over a log, and write the estimates and the model's outputs as CSV,
each with its standard deviation in a column NAME.sd. Columns of the log that are named like
sensors are their readings, and those named like inputs are played.`,
		Example: "  mbs estimate arm.yaml measured.csv --smooth --out estimates.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a model file and a log")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1]) },
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().VarP(&flags.out, "out", "o", "CSV file to write (default: standard output)")
	cmd.Flags().Var(&flags.kind, "filter", "override the model's type of filter: "+flags.kind.list())
	cmd.Flags().BoolVar(&flags.smooth, "smooth", false, "let each estimate use the later samples too")
	cmd.Flags().Var(&flags.between, "between", "what inputs do between samples: "+flags.between.list())
	flags.model = addModelFlags(cmd)
	return cmd
}

func (f *estimateFlags) run(cmd *cobra.Command, modelPath, logPath string) error {
	if !f.out.isStandardOutput() && outfile.Same(string(f.out), logPath) {
		return usagef("writing to %q would overwrite the log; choose another name", f.out)
	}
	loaded, err := loadModel(cmd, modelPath, f.model)
	if err != nil {
		return err
	}
	if f.kind.value != "" {
		loaded.model.Filter.Type = f.kind.value
	}
	estimator, err := observer.New(loaded.model, loaded.options)
	if err != nil {
		return err
	}
	played := slices.DeleteFunc(loaded.system.Summary().Inputs, func(name string) bool { return slices.Contains(estimator.Names(), name) })
	recording, err := readRecording(cmd, logPath, "sensors", estimator.Sensors(), played)
	if err != nil {
		return err
	}
	recording.Held = f.between.value == "hold"
	if absent := slices.DeleteFunc(played, func(name string) bool { return recording.Series[name] != nil }); len(absent) > 0 {
		remark(cmd, "note: these inputs are not in %s, and keep their defaults: %s", logPath, listNames(absent))
	}
	out, err := loaded.createOutput(cmd, f.out)
	if err != nil {
		return err
	}
	defer out.Discard()
	follow := estimator.Run
	if f.smooth {
		follow = estimator.Smooth
	}
	track, err := follow(cmd.Context(), recording)
	if err != nil {
		return fmt.Errorf("%s: %w", logPath, err)
	}
	for _, sensor := range track.Sensors {
		reportAgreement(cmd, sensor)
	}
	if err := writeTrack(out, track); err != nil {
		return err
	}
	return out.Commit()
}

func reportAgreement(cmd *cobra.Command, a observer.Agreement) {
	const overconfident = 2
	switch {
	case a.Used+a.Rejected == 0:
		remark(cmd, "warning: sensor %q has no readings in the log", a.Name)
	case a.Spread > overconfident || a.Rejected > a.Used:
		remark(cmd, "warning: sensor %q disagrees with the model: %d readings used, off by %.3g standard deviations, and %d rejected; check its units and sign, or raise the noises",
			a.Name, a.Used, a.Spread, a.Rejected)
	default:
		remark(cmd, "note: sensor %q: %d readings used, off by %.3g standard deviations, and %d rejected", a.Name, a.Used, a.Spread, a.Rejected)
	}
}

func writeTrack(w io.Writer, track *observer.Track) error {
	var names []string
	for _, name := range track.Names {
		names = append(names, name, name+".sd")
	}
	csv, row := record.NewCSV(w, names), make([]float64, len(names))
	for k, t := range track.Time {
		for i := range track.Names {
			row[2*i], row[2*i+1] = track.Values[k][i], track.Deviations[k][i]
		}
		if err := csv.Row(t, row); err != nil {
			return err
		}
	}
	return csv.Flush()
}
