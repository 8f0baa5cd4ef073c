package chart_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/sample"
	"mbs/sym"
)

// BenchmarkUpdate times a plain step of a four-bar, and then one with all the
// mechanics of an exact-Jacobian filter: the slopes of the rates and of a
// gyroscope, and a correction.
func BenchmarkUpdate(b *testing.B) {
	m := sample.FourBar(1)
	m.Gravity = "[0, 9.81]"
	m.Output("angle", "foot0.angle")
	m.Output("gyroscope", "der(foot1.angle)")
	public, err := mbs.Compile(m, mbs.Options{Step: 5e-3})
	require.NoError(b, err)
	system := (*core.System)(public)
	x, err := system.Extend(func(w *compile.Writer) error {
		c, err := chart.New(w, chart.Choice{Positions: []string{"angle"}, Speeds: []string{"der(angle)"}}, chart.Options{Quick: true})
		if err != nil {
			return err
		}
		slopes, correction := w.Builder.Graph().Variables("slope", 4), w.Builder.Graph().Variables("correction", 2)
		w.Builder.Expose(slices.Concat(slopes, correction)...)
		w.Builder.Entry("step", func() { err = w.Step() })
		w.Builder.Entry("update", func() {
			err = w.Step()
			c.Begin()
			c.Factor()
			c.Trust()
			w.Builder.Assign(slopes, slices.Concat(c.Columns(2, func(unit []sym.Expr) []sym.Expr {
				return c.Vary(c.Along(unit)).OfAll([]sym.Expr{c.Rates[1], w.Equations.Outputs[4]})
			})...))
			speed := w.Builder.Graph().Variables("speed", 1)
			w.Builder.Set(speed[0], c.Speeds[0].Add(correction[1]))
			c.Shift(correction[:1])
			c.Drive(speed)
			c.Store()
		})
		return err
	})
	require.NoError(b, err)
	for _, name := range []string{"step", "update"} {
		b.Run(name, func(b *testing.B) {
			machine, entry := x.NewMachine(system.Initial()[:system.Program().State]), x.Entry(name)
			for b.Loop() {
				machine.Run(entry)
			}
			require.Zero(b, machine.Memory()[x.Layout().Status])
		})
	}
}
