package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mbs/analysis"
	"mbs/internal/core"
	"mbs/internal/logfile"
	"mbs/internal/outfile"
	"mbs/internal/playback"
)

// readRecording reads those columns of a log that have one of the names. It needs
// one of the wanted ones, which are the model's inputs or outputs, as what says.
func readRecording(cmd *cobra.Command, path, what string, wanted, optional []string) (analysis.Recording, error) {
	log, err := logfile.Read(path)
	if err != nil {
		return analysis.Recording{}, err
	}
	series, err := log.Select(slices.Concat(wanted, optional))
	if err != nil {
		return analysis.Recording{}, err
	}
	if !slices.ContainsFunc(wanted, func(name string) bool { return series[name] != nil }) {
		return analysis.Recording{}, fmt.Errorf("%s: no column is named like one of the model's %s (%s); the log has %s",
			path, what, listNames(wanted), listNames(log.Unused()))
	}
	for _, note := range log.Notes {
		remark(cmd, "note: %s", note)
	}
	if unused := log.Unused(); len(unused) > 0 {
		remark(cmd, "note: %s: these columns are not used: %s", path, listNames(unused))
	}
	return analysis.Recording{Time: log.Time, Series: series}, nil
}

// inputFlags are the flags that play recorded inputs.
type inputFlags struct {
	path    fileName
	between choice
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	f := &inputFlags{between: oneOf("linear", "hold", "smooth")}
	cmd.Flags().Var(&f.path, "inputs", "CSV file of inputs to play, with a column of time")
	cmd.Flags().Var(&f.between, "between", "what those inputs do between samples: "+f.between.list())
	return f
}

// player returns the player that the flags ask for, or nil, and the time of its last
// sample. It refuses results that would replace the log.
func (f *inputFlags) player(cmd *cobra.Command, l *loadedModel, results ...fileName) (*playback.Player, float64, error) {
	if f.path == "" {
		if f.between.value != "" {
			return nil, 0, usagef("--between needs --inputs")
		}
		return nil, 0, nil
	}
	for _, result := range results {
		if !result.isStandardOutput() && outfile.Same(string(result), string(f.path)) {
			return nil, 0, usagef("writing to %q would overwrite the inputs; choose another name", result)
		}
	}
	r, err := readRecording(cmd, string(f.path), "inputs", l.system.Summary().Inputs, nil)
	if err != nil {
		return nil, 0, err
	}
	if absent := slices.DeleteFunc(l.system.Summary().Inputs, func(name string) bool { return r.Series[name] != nil }); len(absent) > 0 {
		remark(cmd, "note: these inputs are not in %s, and keep their defaults: %s", f.path, listNames(absent))
	}
	if r.Time[0] > 0 {
		remark(cmd, "note: the inputs begin at %g s, and hold their first values until then", r.Time[0])
	}
	between := map[string]playback.Between{"hold": playback.Hold, "smooth": playback.Smooth}[f.between.value]
	player, err := playback.New((*core.System)(l.system), r.Time, r.Series, between)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", f.path, err)
	}
	return player, r.Time[len(r.Time)-1], nil
}
