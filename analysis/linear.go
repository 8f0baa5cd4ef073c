package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/stencil"
	"mbs/sym"
)

// LinearOptions choose the rows and columns of a linear model. The zero value works.
type LinearOptions struct {
	// Coordinates are as for [mbs.Simulator.Independent].
	Coordinates []string
	// Inputs and Outputs are all of the model's if nil.
	Inputs, Outputs []string
	// Parameters are those to find the sensitivities to.
	Parameters []string
}

// Linear is the motion near a point, for changes s of the positions, speeds and
// states, u of the inputs, p of the parameters and y of the outputs:
//
//	ṡ = A s + B u + E p,   y = C s + D u + F p.
//
// A column of B or D holds the input's rate and acceleration. A column of E or F holds
// the coordinates, so loops close anew. A matrix without rows or columns is empty.
type Linear struct {
	// States names the elements of s: positions, then speeds, then first-order states.
	States, Inputs, Outputs, Parameters []string
	// Point holds the values of the states, and Rates their derivatives by time.
	// Values holds those of the outputs.
	Point, Rates, Values []float64
	A, B, C, D, E, F     *mat.Dense

	positions, speeds int
	// sizes are the chart's, and pace in 1/s² is that of the applied forces.
	sizes []float64
	pace  float64
}

// Linearize returns the linear model at the simulator's present state, which need
// not be at rest. In steady motion it holds for all time, if the coordinates that
// keep changing, such as a wheel's angle, do not affect the others.
func Linearize(sim *mbs.Simulator, options LinearOptions) (*Linear, error) {
	choice, err := choose(sim, options.Coordinates)
	if err != nil {
		return nil, err
	}
	return linearize(sim, choice, options)
}

var errNoSimulator = errors.New("the simulator is nil")

func choose(sim *mbs.Simulator, names []string) (chart.Choice, error) {
	if sim == nil {
		return chart.Choice{}, errNoSimulator
	}
	s := (*core.Simulator)(sim)
	if err := s.Refresh(); err != nil {
		return chart.Choice{}, err
	}
	return chart.Choose(s.System(), s.State(), names...)
}

func linearize(sim *mbs.Simulator, choice chart.Choice, options LinearOptions) (*Linear, error) {
	system := (*core.Simulator)(sim).System()
	l := &Linear{
		Inputs: orAll(options.Inputs, system.Layout().InputNames), Outputs: orAll(options.Outputs, system.Layout().OutputNames),
		Parameters: slices.Clone(options.Parameters), positions: len(choice.Positions), speeds: len(choice.Speeds),
	}
	key := fmt.Sprintf("linear %q %q %q", l.Inputs, l.Outputs, l.Parameters)
	p, err := chart.Compile(system, choice, key, func(a *chart.Author) error { return l.write(a, system.Layout()) })
	if err != nil {
		return nil, err
	}
	m := p.NewMachine()
	if err := m.Load((*core.Simulator)(sim)); err != nil {
		return nil, err
	}
	if err := m.Run(p.Entry("linearize")); err != nil {
		return nil, err
	}
	l.States = slices.Concat(choice.Positions, choice.Speeds, p.States)
	n, u, y := len(l.States), len(l.Inputs), len(l.Outputs)
	results, slopes := slices.Clone(m.Port("results")), m.Port("slopes")
	for i, x := range slices.Concat(results, slopes) {
		if row := i % (n + y); !core.Finite(x) && row >= n {
			return nil, fmt.Errorf("output %q or its derivative is not finite at t = %.9g s; leave it out", l.Outputs[row-n], sim.Time())
		} else if !core.Finite(x) {
			return nil, m.Failure(chart.NotFinite)
		}
	}
	l.Point, l.Rates, l.Values = slices.Clone(m.Port("point")), results[:n:n], results[n:]
	l.sizes, l.pace = slices.Clone(m.Port("sizes")), m.Port("pace")[0]
	block := func(row, rows, col, cols int) *mat.Dense {
		return build(rows, cols, func(i, j int) float64 { return slopes[(col+j)*(n+y)+row+i] })
	}
	l.A, l.B, l.E = block(0, n, 0, n), block(0, n, n, u), block(0, n, n+u, len(l.Parameters))
	l.C, l.D, l.F = block(n, y, 0, n), block(n, y, n, u), block(n, y, n+u, len(l.Parameters))
	l.dropRounding()
	return l, nil
}

// dropRounding zeroes those of the mechanism's elements of A that are below the
// rounding of their row. A free heading or wheel gives a chain of zero eigenvalues,
// which such an element would move by its square or cube root.
func (l *Linear) dropRounding() {
	const rounding = 1e-14
	turning := 0.0 // in rad/s
	for j := l.positions; j < len(l.sizes); j++ {
		turning = max(turning, math.Abs(l.Point[j])/l.sizes[j])
	}
	drop := func(row, sizes []float64, scale float64) {
		for j, size := range sizes {
			scale += math.Abs(row[j]) * size
		}
		for j, size := range sizes {
			if math.Abs(row[j])*size < rounding*scale {
				row[j] = 0
			}
		}
	}
	for i, size := range l.sizes {
		byPosition, bySpeed := turning, 1.0
		if i >= l.positions {
			byPosition, bySpeed = l.pace+turning*turning, turning
		}
		row := l.A.RawRowView(i)
		drop(row, l.sizes[:l.positions], byPosition*size)
		drop(row[l.positions:], l.sizes[l.positions:], bySpeed*size)
	}
}

// write adds the entry that finds the slopes of the rates and outputs, column by column.
func (l *Linear) write(a *chart.Author, layout *compile.Layout) error {
	b, e := a.Builder, a.Writer.Equations
	outputs, level, err := a.Outputs(l.Outputs)
	if err != nil {
		return err
	}
	var others []sym.Expr
	for _, name := range l.Inputs {
		i, err := layout.FindInput(name)
		if err != nil {
			return err
		}
		others = append(others, e.Mechanism.Inputs[i].Value)
	}
	for _, name := range l.Parameters {
		i, err := freeParameter(layout, name)
		if err != nil {
			return err
		}
		others = append(others, e.Mechanism.Parameters[i].Symbol)
	}
	n, results := len(a.Point), slices.Concat(a.Rates, outputs)
	size := len(results) * (n + len(others))
	if size > chart.MostElements {
		return fmt.Errorf("the linear model would have %d elements, over the limit of %d", size, chart.MostElements)
	}
	ports := slices.Concat(a.Port("point", n), a.Port("results", len(results)), a.Port("sizes", len(a.Sizes())), a.Port("pace", 1))
	slopes := a.Port("slopes", size)
	a.Entry("linearize", func() {
		// Steps leave the constraints a little open, which would show in the slopes.
		a.Put(a.Point)
		err = a.Prepare(level)
		b.Assign(ports, slices.Concat(a.Point, results, a.Sizes(), []sym.Expr{pace(a)}))
		b.Assign(slopes, slices.Concat(a.Columns(n+len(others), func(unit []sym.Expr) []sym.Expr {
			d := a.Along(unit)
			d.Others = map[sym.Expr]sym.Expr{}
			for i, v := range others {
				d.Others[v] = d.Others[v].Add(unit[n+i])
			}
			return a.Vary(d).OfAll(results)
		})...))
	})
	return err
}

// pace returns the acceleration that the forces could give the whole mass, over the size of the largest body.
func pace(a *chart.Author) sym.Expr {
	e := a.Writer.Equations
	length := stencil.Largest(stencil.Each(len(e.Variables), func(i int) sym.Expr { return sym.Const(e.Variables[i].Size * e.Variables[i].Lever) }))
	inertia := e.TotalMass.Mul(length)
	return sym.Select(inertia, a.Load(e.Force).Div(inertia), sym.Expr{})
}

func freeParameter(layout *compile.Layout, name string) (int, error) {
	i, err := layout.FindParameter(name)
	if err == nil && layout.Parameter[i].Derived {
		err = fmt.Errorf("%s follows from other parameters; name those, or give it a value of its own", layout.Parameter[i].Source)
	}
	return i, err
}

func orAll(names, all []string) []string {
	if names == nil {
		names = all
	}
	return slices.Clone(names)
}

// build returns a matrix of the given elements, which is empty if it has none.
func build(rows, cols int, element func(i, j int) float64) *mat.Dense {
	if rows == 0 || cols == 0 {
		return &mat.Dense{}
	}
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return element(i, j) + 0 }, m) // -0 + 0 is 0
	return m
}
