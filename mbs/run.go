package main

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"mbs"
	"mbs/internal/audit"
	"mbs/internal/core"
	"mbs/internal/outfile"
	"mbs/internal/progress"
	"mbs/internal/record"
)

// flushInterval is the longest that a reader of a pipe waits for rows that are ready.
const flushInterval = 200 * time.Millisecond

type runFlags struct {
	out, stats fileName
	span       *spanFlags
	inputs     *inputFlags
	model      *modelFlags
	realtime   *realtimeFlags
}

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run MODEL",
		Short: "Simulate a model and write its outputs as CSV",
		Long: `Simulate a model and write its outputs as CSV: a row at t = 0, and one every sample
up to the duration. Each flag overrides its own key in the model's simulation section.
Where neither gives a choice, the first one listed applies.

A run that fails or is interrupted keeps the rows so far, and exits with status 1.`,
		Example: "  mbs run testdata/double-four-bar.yaml --step 0.01 --out result.csv",
		Args:    oneModel,
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().VarP(&flags.out, "out", "o", "CSV file to write (default: standard output)")
	cmd.Flags().Var(&flags.stats, "stats", "JSON file to write sizes, counts and timings to")
	flags.span, flags.inputs, flags.model = addSpanFlags(cmd), addInputFlags(cmd), addModelFlags(cmd)
	flags.realtime = addRealtimeFlags(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, path string) error {
	if !f.out.isStandardOutput() && outfile.Same(string(f.out), string(f.stats)) {
		return usagef("--out and --stats both name %q; give each its own file", f.out)
	}
	if err := f.realtime.check(cmd); err != nil {
		return err
	}
	start := time.Now()
	loaded, err := loadModel(cmd, path, f.model)
	if err != nil {
		return err
	}
	sim := loaded.system.NewSimulator()
	setup := time.Since(start)
	player, end, err := f.inputs.player(cmd, loaded, f.out, f.stats)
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

	run := record.Run{Plan: plan}
	if player != nil {
		run.Inputs = func() { player.Set((*core.Simulator)(sim), plan.Step) }
		if last := plan.Time(plan.Rows - 1); last > end+plan.Step {
			remark(cmd, "note: the inputs end at %g s, and hold their last values until %g s", end, last)
		}
	}

	out, err := loaded.createOutput(cmd, f.out)
	if err != nil {
		return err
	}
	defer out.Discard()
	var stats output = stream{io.Discard}
	if f.stats != "" {
		if stats, err = loaded.createOutput(cmd, f.stats); err != nil {
			return err
		}
		defer stats.Discard()
	}

	follow := simulate
	if f.realtime.on {
		follow = f.realtime.simulate
	}
	stepping, failed := follow(cmd, sim, run, out)
	report := newRunStats(sim, failed == nil, setup, stepping)
	if report.Capped > 0 {
		remark(cmd, "warning: %d of %d steps stopped at the cap on iterations; a shorter step would be more accurate", report.Capped, report.Steps)
	}
	return errors.Join(failed, report.write(stats))
}

// simulate writes the rows of a plan to out. It commits them even if the
// simulation fails part of the way, but not if there are none, or one was lost.
func simulate(cmd *cobra.Command, sim *mbs.Simulator, run record.Run, out output) (time.Duration, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	names := sim.System().Summary().Outputs
	if len(names) == 0 {
		remark(cmd, "note: the model has no outputs, so the result holds only the time; add some, such as outputs: {energy: energy}")
	}
	var bar *progress.Bar
	if s, isStream := out.(stream); !isStream || !progress.IsTerminal(s.Writer) {
		bar = progress.New(cmd.ErrOrStderr())
	}
	defer bar.Clear()

	table, values := record.NewCSV(out, names), make([]float64, len(names))
	energy := audit.NewEnergy((*core.Simulator)(sim), run.Plan.Rows)
	begun, flushed := false, time.Now()
	stepping, failed := record.Run{
		Plan: run.Plan, Inputs: run.Inputs,
		Row: func(t float64) error {
			if err := sim.Outputs(values); err != nil {
				return err
			}
			begun = true
			energy.Row()
			return table.Row(t, values)
		},
		Progress: func(share float64) {
			if bar.Show(share); time.Since(flushed) > flushInterval {
				_, flushed = table.Flush(), time.Now() // the next row returns the error
			}
		},
	}.Follow(ctx, sim)
	if !begun {
		return stepping, failed
	}
	if err := table.Flush(); err != nil {
		return stepping, err
	}
	if warning := energy.Warning(); warning != "" && failed == nil {
		bar.Clear()
		remark(cmd, "warning: %s", warning)
	}
	return stepping, errors.Join(failed, out.Commit())
}

// runStats is the content of the --stats file.
type runStats struct {
	Variables    int     `json:"variables"`
	Constraints  int     `json:"constraints"`
	Freedom      int     `json:"dof"`
	Redundant    int     `json:"redundant"`
	Coords       string  `json:"coords"`
	Formulation  string  `json:"formulation"`
	Integrator   string  `json:"integrator"`
	Solver       string  `json:"solver"`
	Engine       string  `json:"engine"`
	Step         float64 `json:"step"`
	Steps        int64   `json:"steps"`
	Iterations   int64   `json:"iterations"`
	Capped       int64   `json:"capped"`
	Completed    bool    `json:"completed"`
	SetupSeconds float64 `json:"setup_seconds"`
	StepSeconds  float64 `json:"step_seconds"`
}

func newRunStats(sim *mbs.Simulator, completed bool, setup, stepping time.Duration) runStats {
	size, options, work := sim.System().Summary(), sim.System().Options(), sim.Stats()
	return runStats{
		Variables: size.Variables, Constraints: size.Constraints, Freedom: size.Freedom, Redundant: size.Redundant,
		Coords: options.Coordinates.Name(), Formulation: options.Formulation.Name(), Integrator: options.Integrator.Name(),
		Solver: options.Solver.Name(), Engine: options.Engine.String(),
		Step: sim.StepSize(), Steps: work.Steps, Iterations: work.Iterations, Capped: work.Capped, Completed: completed,
		SetupSeconds: setup.Seconds(), StepSeconds: stepping.Seconds(),
	}
}

func (s runStats) write(out output) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(s); err != nil {
		return err
	}
	return out.Commit()
}
