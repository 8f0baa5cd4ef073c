package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"mbs/cosim"
	"mbs/internal/outfile"
	"mbs/internal/progress"
	"mbs/internal/record"
	"mbs/internal/systemfile"
	"mbs/model"
)

type cosimFlags struct {
	out              fileName
	duration, sample number
	scheme           choice
	set              settings
	recommend        bool
}

func newCosimCommand() *cobra.Command {
	flags := cosimFlags{
		duration: seconds(), sample: seconds(),
		scheme: oneOf(systemfile.Schemes...),
	}
	cmd := &cobra.Command{
		Use:   "cosim SYSTEM",
		Short: "Couple models, FMUs and other processes, and write one CSV",
		Long: `Run the models, FMUs and other processes that a system file wires together, each at its
own step, and write their outputs as CSV. docs/coupling.md describes the file. It can
load an FMU's machine code and open connections, so run only one that you trust.

A run that fails or is interrupted keeps the rows so far, and exits with status 1.`,
		Example: "  mbs cosim examples/coupled/system.yaml --out result.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one system file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().VarP(&flags.out, "out", "o", "file to write (default: standard output)")
	cmd.Flags().Var(&flags.duration, "duration", "time to simulate in s (default: the file's)")
	cmd.Flags().Var(&flags.sample, "sample", "time between rows in s (default: the file's, or the longest step)")
	cmd.Flags().Var(&flags.scheme, "scheme", flags.scheme.list())
	cmd.Flags().Var(&flags.set, "set", "override a parameter or a constant, named as in subsystem.name; may be repeated")
	cmd.Flags().BoolVar(&flags.recommend, "recommend", false, "instead of the run, try each scheme and order briefly, and print the best")
	cmd.MarkFlagsMutuallyExclusive("recommend", "scheme")
	cmd.MarkFlagsMutuallyExclusive("recommend", "sample")
	return cmd
}

// read returns the system file with the flags applied.
func (f *cosimFlags) read(path string) (*systemfile.File, error) {
	file, err := systemfile.Read(path)
	if err != nil {
		return nil, err
	}
	for _, s := range f.set {
		if err := file.Set(s.name, s.value); err != nil {
			return nil, usagef("--set: %w", err)
		}
	}
	if f.scheme.value != "" {
		file.Options.Scheme = cosim.Scheme(slices.Index(systemfile.Schemes, f.scheme.value))
		file.Options.Parallel = file.Options.Parallel && file.Options.Scheme == cosim.Jacobi
	}
	if f.recommend {
		return file, file.CheckRepeatable()
	}
	if file.Duration, file.Sample = f.duration.or(file.Duration), f.sample.or(file.Sample); file.Duration == 0 {
		return nil, fmt.Errorf("%s: there is no duration; add simulation: {duration: 10}, or use --duration", path)
	}
	return file, nil
}

func (f *cosimFlags) run(cmd *cobra.Command, path string) (err error) {
	file, err := f.read(path)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	if slices.ContainsFunc(file.Parts, func(p systemfile.Part) bool { return p.FMU != "" }) {
		defer outliveBrokenPipe()()
	}
	say := sharedRemark(cmd)
	for _, p := range file.Parts {
		if !f.recommend && p.Step > file.Duration {
			say("warning: %s:%d: subsystem %q: its step of %g s is longer than the run of %g s; steps are in seconds", path, p.Line, p.Name, p.Step, file.Duration)
		}
	}
	rig, err := file.Load(systemfile.Host{
		Remark:    say,
		ReadModel: func(path string) (*model.Model, error) { return readModel(cmd, path, &modelFlags{}) },
	})
	if errors.As(err, new(systemfile.SettingError)) {
		return usagef("--set: %w", err)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rig.Close()) }()

	out, err := createSystemOutput(cmd, f.out, file, rig)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := rig.Connect(ctx); ctx.Err() != nil {
		return errors.New("interrupted before the start")
	} else if err != nil {
		return err
	}
	if f.recommend {
		return recommend(ctx, rig, f.duration.value, out)
	}
	var bar *progress.Bar
	if s, isStream := out.(stream); !isStream || !progress.IsTerminal(s.Writer) {
		bar = progress.New(cmd.ErrOrStderr())
	}
	defer bar.Clear()
	file.Options.Warn = func(r cosim.Residual) {
		bar.Clear()
		say("warning: %v; shorten the steps, or see what --recommend finds", r)
	}
	return couple(ctx, file, rig, out, bar, say)
}

// outliveBrokenPipe makes a closed standard output an error, not the end of the process,
// which would leave the FMUs' temporary folders behind.
func outliveBrokenPipe() (restore func()) {
	const sigpipe = syscall.Signal(13) // not every platform names it
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, sigpipe)
	return func() { signal.Stop(caught) }
}

// createSystemOutput is like createOutput, and spares all the files of a system.
func createSystemOutput(cmd *cobra.Command, path fileName, file *systemfile.File, rig *systemfile.Rig) (output, error) {
	sources := []string{file.Path}
	for _, p := range file.Parts {
		sources = append(sources, cmp.Or(p.Model, p.FMU, file.Path))
	}
	for _, m := range rig.Models() {
		sources = appendFiles(sources, m, map[*model.Model]bool{})
	}
	if i := slices.IndexFunc(sources, func(source string) bool { return outfile.Same(string(path), source) }); i >= 0 && !path.isStandardOutput() {
		return nil, usagef("writing to %q would overwrite %q, a part of the system; choose another name", path, sources[i])
	}
	return (&loadedModel{path: file.Path}).createOutput(cmd, path)
}

// couple writes the rows of a system to out, and commits them as simulate does.
func couple(ctx context.Context, file *systemfile.File, rig *systemfile.Rig, out output, bar *progress.Bar, say func(string, ...any)) (err error) {
	system, err := rig.System(ctx)
	if err != nil {
		return err
	}
	master, err := cosim.New(system, file.Options)
	if err != nil {
		return cmp.Or(interruption(ctx, 0), rig.Explain(err))
	}
	defer func() { err = errors.Join(err, master.Close()) }()
	names, signals, err := rig.Columns(master)
	if err != nil {
		return err
	}
	table, begun, flushed := record.NewCSV(out, names), false, time.Now()
	var lost error
	failed := master.Record(ctx, cosim.Recording{Signals: signals, Until: file.Duration, Interval: file.Sample}, func(t float64, values []float64) error {
		if begun, lost = true, table.Row(t, values); lost == nil && time.Since(flushed) > flushInterval {
			bar.Show(t / file.Duration)
			lost, flushed = table.Flush(), time.Now()
		}
		return lost
	})
	if inputs := master.Unstable(); len(inputs) > 0 {
		bar.Clear()
		say("warning: the coupling seems unstable: input %q jumps by ever more between steps; "+
			"shorten the steps, lower the order, or put a state in a loop of outputs that depend directly on inputs", inputs[0])
	}
	if failed != nil {
		failed = cmp.Or(lost, interruption(ctx, master.Time()), rig.Explain(failed))
	}
	if !begun || lost != nil {
		return failed
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return errors.Join(failed, out.Commit())
}

// interruption returns nil unless the context has ended. That closes the connections, whose errors then mean nothing.
func interruption(ctx context.Context, t float64) error {
	if ctx.Err() == nil {
		return nil
	}
	return fmt.Errorf("interrupted at t = %.9g s", t)
}

// recommend prints the outcome of the trial: the best as lines for the file, and then all.
func recommend(ctx context.Context, rig *systemfile.Rig, duration float64, out output) error {
	trials, err := cosim.Recommend(ctx, func() (cosim.System, error) { return rig.System(ctx) }, cosim.TrialOptions{Duration: duration})
	if ctx.Err() != nil {
		return errors.New("the trial was interrupted")
	} else if err != nil {
		return rig.Explain(err)
	}
	var text strings.Builder
	best := trials[0]
	fmt.Fprintf(&text, "recommended: {scheme: %v, order: %d, smooth: %t}\n", best.Scheme, best.Order, best.Smooth)
	if best.Warned {
		text.WriteString("The indicator warned even then, so shorten the steps.\n")
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(table, "\nscheme\torder\tsmooth\tdeviation\tindicator\n")
	for _, t := range trials {
		outcome := fmt.Sprintf("%.2g\t%.2g", t.Deviation, t.Share)
		if t.Err != nil {
			outcome = "-\tfailed"
		} else if t.Warned {
			outcome += " (warned)"
		}
		_, _ = fmt.Fprintf(table, "%v\t%d\t%t\t%s\n", t.Scheme, t.Order, t.Smooth, outcome)
	}
	_ = table.Flush() // into memory
	if _, err := io.WriteString(out, text.String()); err != nil {
		return err
	}
	return out.Commit()
}
