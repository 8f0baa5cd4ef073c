package program

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/sym"
)

func half() float64 { return 0.5 }

func listingOf(t *testing.T, p *Program) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, p.WriteListing(&text))
	return text.String()
}

func TestMisuseIsReported(t *testing.T) {
	inEntry := func(f func(*Builder, sym.Expr)) func(*Builder, sym.Expr) {
		return func(b *Builder, x sym.Expr) { b.Keep(x); b.Entry("e", func() { f(b, x) }) }
	}
	nothing := func() {}
	for want, misuse := range map[string]func(b *Builder, x sym.Expr){
		"x is declared twice":         func(b *Builder, x sym.Expr) { b.Keep(x); b.Expose(x) },
		"the parameter x is assigned": func(b *Builder, x sym.Expr) { b.Entry("e", func() { b.Set(x, x) }); b.Fix(x) },
		"outside every entry":         func(b *Builder, x sym.Expr) { b.Set(x, x) },
		`an entry named "derive"`:     func(b *Builder, _ sym.Expr) { b.Entry(Derive, nothing) },
		`an entry named "e"`:          func(b *Builder, _ sym.Expr) { b.Entry("e", nothing); b.Entry("e", nothing) },
		"matrix m has no solver":      func(b *Builder, _ sym.Expr) { b.Matrix("m", diagonalPattern, nil) },
		"an entry at (0, 3)": func(b *Builder, _ sym.Expr) {
			b.Matrix("m", Pattern{Size: 1, Rows: []int{0}, Cols: []int{3}}, newDiagonal)
		},
		"-x is not a variable":     inEntry(func(b *Builder, x sym.Expr) { b.Set(x.Neg(), x) }),
		"needs 1 values and has 0": inEntry(func(b *Builder, x sym.Expr) { b.Assign([]sym.Expr{x}, nil) }),
		"a limit of 0":             inEntry(func(b *Builder, x sym.Expr) { b.Repeat(0, x, nothing) }),
		"no routine number 0":      inEntry(func(b *Builder, _ sym.Expr) { b.Invoke(0) }),
		"no matrix number 0":       inEntry(func(b *Builder, _ sym.Expr) { b.Factor(0, nil) }),
		"function f has no code":   inEntry(func(b *Builder, _ sym.Expr) { b.Call("f", nil, nil, nil) }),
		"inside a routine":         inEntry(func(b *Builder, _ sym.Expr) { _, _ = b.Finish() }),
		"f needs 0 values and has 1": inEntry(func(b *Builder, x sym.Expr) {
			b.Call("f", swirl, nil, nil)
			b.Call("f", swirl, nil, []sym.Expr{x})
		}),
		"never factored": inEntry(func(b *Builder, x sym.Expr) {
			b.Solve(b.Matrix("m", diagonalPattern, newDiagonal), []sym.Expr{x, x}, []sym.Expr{x, x})
		}),
		"already finished": func(b *Builder, _ sym.Expr) { _, _ = b.Finish() },
		"another graph":    func(b *Builder, _ sym.Expr) { b.Keep(new(sym.Graph).Variable("y")) },
		"sin(y) belongs to another graph": inEntry(func(b *Builder, x sym.Expr) {
			b.Set(x, sym.Sin(new(sym.Graph).Variable("y")))
		}),
	} {
		b := NewBuilder(new(sym.Graph))
		misuse(b, b.Graph().Variable("x"))
		_, err := b.Finish()
		assert.ErrorContains(t, err, want)
	}
}

func TestSlotsFollowTheDeclarations(t *testing.T) {
	w := newTwin()
	y, x := w.declare(w.Expose, "y", 1, half)[0], w.declare(w.Keep, "x", 1, half)[0]
	a, z := w.declare(w.Fix, "a", 1, half)[0], w.declare(w.Keep, "z", 1, half)[0]
	p := w.check(t)
	assert.Equal(t, 3, p.State)
	assert.Equal(t, []float64{0.5, 0.5, 0.5, 0.5}, p.Memory)
	for want, v := range []sym.Expr{x, a, z, y} {
		s, ok := p.Slot(v)
		assert.True(t, ok)
		assert.Equal(t, Slot(want), s)
		assert.Equal(t, v.Name(), p.SlotName(s))
	}
	_, ok := p.Slot(w.Graph().Variable("other"))
	assert.False(t, ok)
	_, ok = p.Entry("other")
	assert.False(t, ok)
}

func TestOnlyWhatIsNeededRemains(t *testing.T) {
	w := newTwin()
	x, g := w.declare(w.Keep, "x", 50, half), w.Graph()
	old, idle := g.Variables("old", 50), g.Variable("idle")
	w.Routine("unused", func() { w.Set(x[0], sym.Expr{}) })
	w.Entry("step", func() {
		w.Assign(old, x)
		w.Repeat(3, x[1], func() {
			w.Set(idle, sym.Exp(idle.Add(old[9]))) // feeds only itself
			w.Call("swirl", swirl, old[10:12], x[:2])
			w.When(sym.Less(x[0], x[1]), func() { w.Set(old[3], idle) })
			w.Set(x[0], x[0].Mul(old[0]))
		})
	})
	assert.Equal(t, `memory: 51 slots, of which 50 are state

entry derive:

entry step:
    old[0] = x[0]
    repeat until x[1], at most 3 times:
        x[0] = x[0]*old[0]
`, listingOf(t, w.check(t, "step")))
}

func TestValuesAreForwardedSharedAndHoisted(t *testing.T) {
	w := newTwin()
	x, a := w.declare(w.Keep, "x", 2, half), w.declare(w.Fix, "a", 1, half)[0]
	copied, gain := w.Graph().Variable("copied"), w.Graph().Variable("gain")
	w.Entry("step", func() {
		w.Set(gain, sym.Const(1))
		w.Set(copied, x[0])
		w.When(sym.Less(gain, sym.Const(2)), func() { w.Set(x[1], sym.Sin(x[0]).Mul(gain).Mul(sym.Exp(a))) })
		w.Set(x[0], sym.Sin(copied).Add(sym.Exp(a)))
	})
	p := w.check(t, "step")
	assert.Equal(t, 1, p.Operations(0), "the exponential")
	assert.Equal(t, 3, p.Operations(1), "a sine, a product and a sum")
	assert.Len(t, p.Routines[1].Body, 1)
	assert.Len(t, p.Memory, 4)
}

func TestLoopsRepeatNoFunctionAndZeroNoFactor(t *testing.T) {
	w := newTwin()
	x, g := w.declare(w.Keep, "x", 2, half), w.Graph()
	renew, slope, done := g.Variable("renew"), g.Variable("slope"), g.Variable("done")
	w.Entry("step", func() {
		w.Set(renew, sym.Const(1))
		w.Repeat(5, done, func() {
			w.When(renew, func() { w.Set(slope, x[0].Square().Add(sym.Exp(x[1]))) })
			w.Set(x[0], x[0].Sub(sym.Exp(x[1]).Div(slope)))
			w.Set(renew, sym.Less(x[0], x[1]))
			w.Set(done, sym.Less(slope, x[1]))
		})
	})
	before, inside, _ := strings.Cut(listingOf(t, w.check(t, "step")), "repeat")
	assert.Contains(t, before, "exp(")
	assert.NotContains(t, inside, "exp(")
	assert.NotContains(t, before, "slope")
}

func TestScratchSharesSlotsAndKeepsItsNames(t *testing.T) {
	w := newTwin()
	x := w.declare(w.Keep, "x", 1, half)[0]
	w.Entry("step", func() {
		for _, v := range w.Graph().Variables("v", 10) {
			w.Set(v, sym.Sin(x))
			w.Repeat(2, x, func() { w.Set(x, x.Add(v)) })
		}
	})
	p := w.check(t, "step")
	assert.Len(t, p.Memory, 2)
	assert.Contains(t, listingOf(t, p), "v[7] = sin(x[0])")
}

// Each turn of the loop moves a value one place, so each pass of the analysis finds one more variable.
func TestLongDelayLine(t *testing.T) {
	w := newTwin()
	x, line := w.declare(w.Keep, "x", 1, half)[0], w.Graph().Variables("line", 4*patientPasses)
	w.Entry("step", func() {
		w.Repeat(len(line), w.Graph().Variable("never"), func() {
			w.Assign(line, append([]sym.Expr{sym.Sin(x)}, line[:len(line)-1]...))
		})
		w.Set(x, line[len(line)-1])
	})
	w.check(t, "step")
}

func TestListingShowsAnOldValueThatOutlivesItsStore(t *testing.T) {
	w := newTwin()
	x := w.declare(w.Keep, "x", 2, half)
	w.Entry("swap", func() { w.Assign(x, []sym.Expr{x[1], x[0]}) })
	assert.Contains(t, listingOf(t, w.check(t, "swap")), "%1 = x[1]\n    x[1] = x[0]\n    x[0] = %1\n")
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func TestListingReportsAFailedWrite(t *testing.T) {
	assert.ErrorIs(t, new(Program).WriteListing(brokenWriter{}), errors.ErrUnsupported)
}
