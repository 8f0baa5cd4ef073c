package main

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mbs/internal/core"
	"mbs/internal/progress"
	"mbs/internal/record"
	"mbs/view"
)

type viewFlags struct {
	out    fileName
	span   *spanFlags
	inputs *inputFlags
	model  *modelFlags
}

func newViewCommand() *cobra.Command {
	var flags viewFlags
	cmd := &cobra.Command{
		Use:   "view MODEL",
		Short: "Simulate a model and write an animation, as one HTML page",
		Long: `Simulate a model and write one HTML page that works offline, with an animation and
plots of the outputs. It records every step unless --sample is given, and thins a long run.

A run that fails or is interrupted shows the motion so far, and exits with status 1.`,
		Example: "  mbs view testdata/double-four-bar.yaml --out four-bar.html",
		Args:    oneModel,
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().VarP(&flags.out, "out", "o", "HTML file to write (default: NAME.view.html in this folder)")
	flags.span, flags.inputs, flags.model = addSpanFlags(cmd), addInputFlags(cmd), addModelFlags(cmd)
	cmd.Flags().Lookup("sample").Usage = "time between records in s (default: every step)"
	return cmd
}

// orNamedAfter returns the name if it was given, and else that of a file with a new ending.
func (f fileName) orNamedAfter(path, ending string) fileName {
	if f != "" {
		return f
	}
	return fileName(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + ending)
}

func (f *viewFlags) run(cmd *cobra.Command, path string) error {
	name := f.out.orNamedAfter(path, ".view.html")
	loaded, err := loadModel(cmd, path, f.model)
	if err != nil {
		return err
	}
	player, end, err := f.inputs.player(cmd, loaded, name)
	if err != nil {
		return err
	}
	if end > 0 && !f.span.duration.given && loaded.model.Simulation.Duration == "" {
		f.span.duration.value, f.span.duration.given = end, true
	}
	plan, err := f.span.plan(cmd, loaded)
	if err != nil {
		return err
	}
	if !f.span.sample.given {
		// The steps stay those of mbs run, but the model's sample may be too coarse to watch.
		plan.Rows, plan.Denominator, plan.Stride = plan.Steps()+1, plan.Denominator*float64(plan.Stride), 1
	}
	out, err := loaded.createOutput(cmd, name)
	if err != nil {
		return err
	}
	defer out.Discard()

	ctx, stop := interruptible(cmd)
	defer stop()
	sim := loaded.system.NewSimulator()
	recorder, err := view.NewRecorder(sim)
	if err != nil {
		return err
	}
	for _, warning := range recorder.Warnings() {
		remark(cmd, "warning: %s", warning)
	}
	bar := progress.New(cmd.ErrOrStderr())
	run := record.Run{Plan: plan, Row: func(float64) error { return recorder.Record() }, Progress: bar.Show}
	if player != nil {
		run.Inputs = func() { player.Set((*core.Simulator)(sim), plan.Step) }
	}
	_, failed := run.Follow(ctx, sim)
	if bar.Clear(); failed != nil {
		recorder.Note("The run ended early: " + failed.Error())
	}
	if err = recorder.WriteHTML(out); err == nil {
		err = out.Commit()
	}
	if err == nil && !name.isStandardOutput() {
		remark(cmd, "wrote %s; open it in a browser", name)
	}
	return errors.Join(failed, err)
}
