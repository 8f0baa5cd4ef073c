package filter

import (
	"errors"
	"slices"

	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/program"
	"mbs/sym"
)

// writer writes the entries of a filter.
type writer struct {
	*chart.Author
	*Program
	b          *program.Builder
	covariance factors
	// values holds the quantities, as expressions of the working variables. The
	// first moving ones bear on the mechanism; the rest are the biases.
	values, biases []sym.Expr
	moving         int
	// sensors are the readings that the state implies.
	sensors []sym.Expr
	level   compile.Level
	target  []sym.Expr
	// put places the mechanism at the variables point.
	put   int
	point []sym.Expr
	ports map[string][]sym.Expr
	err   error
}

func write(a *chart.Author, p *Program, choice chart.Choice, standalone bool) (err error) {
	if !a.Writer.Method.Single {
		if a.Chart, err = chart.New(a.Writer, choice, chart.Options{Quick: true}); err != nil {
			return err
		}
	}
	if standalone {
		if err := a.Writer.WriteEntries(); err != nil {
			return err
		}
	}
	n := len(p.Quantities)
	w := &writer{Author: a, Program: p, b: a.Builder, moving: n - len(p.biases), ports: map[string][]sym.Expr{}}
	w.covariance = factors{a.Port(Upper, n*(n-1)/2), a.Port(Diagonal, n)}
	w.biases, w.target = a.Port(Biases, len(p.biases)), a.Port(Target, n)
	if err := w.gather(); err != nil {
		return err
	}
	w.point = w.b.Graph().Variables("goal", len(a.Point))
	w.put = w.b.Routine("put", func() { w.Put(w.point) })

	w.writeReset()
	if p.Type == Discrete {
		w.writeEuler()
	}
	w.writePredict()
	w.writeCorrect(!standalone)
	w.writeEstimate()
	if !standalone {
		w.writeSurvey()
	}
	return w.err
}

// port returns a port that several entries may share.
func (w *writer) port(name string, size int) []sym.Expr {
	if w.ports[name] == nil {
		w.ports[name] = w.Port(name, size)
	}
	return w.ports[name]
}

// gather finds the expressions of the quantities and of the sensors.
func (w *writer) gather() (err error) {
	var names []string
	for _, s := range w.Sensors {
		names = append(names, sensorOutput(s.Name))
	}
	if w.sensors, w.level, err = w.Author.Outputs(names); err != nil {
		return err
	}
	m := w.Writer.Equations.Mechanism
	w.values = slices.Clone(w.Point)
	for _, q := range w.Quantities[len(w.Point):] {
		switch q.Kind {
		case Parameter:
			w.values = append(w.values, m.Parameters[q.Index].Symbol)
		case Input, Force:
			w.values = append(w.values, m.Inputs[q.Index].Value)
		case Bias:
			bias := w.biases[len(w.values)-w.moving]
			w.values, w.sensors[q.Index] = append(w.values, bias), w.sensors[q.Index].Add(bias)
		}
	}
	return nil
}

// entry adds an entry that works on the state, brought up to date with the inputs.
func (w *writer) entry(name string, body func()) {
	w.b.Entry(name, func() {
		w.Writer.WhenCurrent(func() {
			w.Writer.Load()
			body()
		})
	})
}

// prepare readies expressions of a level for evaluation, and for [writer.slopes].
func (w *writer) prepare(level compile.Level) {
	if level == compile.Motion {
		w.FactorKinematics()
		penalty.Call(w.b, w.Writer.Equations)
		return
	}
	w.Factor()
	w.err = errors.Join(w.err, w.Prepare(level))
}

// change returns how the quantities change for an error: alike, but for the forces.
func (w *writer) change(fault []sym.Expr) []sym.Expr {
	change := slices.Clone(fault)
	if w.Type == Forces {
		first := w.moving - len(w.Speeds)
		copy(change[first:], w.Inertia(fault[first:w.moving]))
	}
	return change
}

// slopes returns, by rows, the derivatives of expressions by the errors of the quantities.
func (w *writer) slopes(level compile.Level, list []sym.Expr) [][]sym.Expr {
	var columns [][]sym.Expr
	if w.moving > 0 {
		columns = w.Columns(w.moving, func(unit []sym.Expr) []sym.Expr {
			change := w.change(unit)
			d := w.Along(change)
			d.Others = map[sym.Expr]sym.Expr{}
			for i := len(w.Point); i < w.moving; i++ {
				d.Others[w.values[i]] = change[i]
			}
			if level == compile.Motion {
				return w.VaryMotion(d).OfAll(list)
			}
			return w.Vary(d).OfAll(list)
		})
	}
	rows, byBias := make([][]sym.Expr, len(list)), sym.Gradient(w.biases)
	for i := range rows {
		rows[i] = make([]sym.Expr, len(w.values))
		for j, column := range columns {
			rows[i][j] = column[i]
		}
		for _, t := range byBias(list[i]) {
			rows[i][w.moving+t.Index] = t.Value
		}
	}
	return rows
}

func (w *writer) writeReset() {
	w.b.Entry(Reset, func() {
		zeros := slices.Concat(w.covariance.upper, w.biases, []sym.Expr{w.Writer.State.Status})
		w.b.Assign(zeros, make([]sym.Expr, len(zeros)))
		for i, q := range w.Quantities {
			w.b.Set(w.covariance.diagonal[i], sym.Const(q.Deviation*q.Deviation))
		}
	})
}

func (w *writer) writeEstimate() {
	n := len(w.values)
	estimates, deviations := w.Port(Estimates, n), w.Port(Deviations, n)
	w.entry(Estimate, func() {
		rows := make([][]sym.Expr, n)
		for i := range rows {
			rows[i] = unit(n, i)
		}
		if w.Type == Forces {
			w.FactorKinematics()
			first := w.moving - len(w.Speeds)
			for i, column := range w.Columns(len(w.Speeds), w.Inertia) {
				copy(rows[first+i][first:], column) // the mass matrix is symmetric
			}
		}
		w.b.Assign(estimates, w.values)
		for i, row := range rows {
			_, _, variance := w.covariance.project(row)
			w.b.Set(deviations[i], sym.Sqrt(variance))
		}
		w.FailUnless(penalty.Finite(estimates, deviations), compile.NotFinite)
	})
}

func (w *writer) writeSurvey() {
	outputs, level, err := w.Author.Outputs(w.Program.Outputs)
	w.err = errors.Join(w.err, err)
	list := slices.Concat(w.values, outputs)
	values, slopes := w.Port(Values, len(list)), w.Port(Slopes, len(list)*len(w.values))
	w.entry(Survey, func() {
		w.prepare(level)
		w.b.Assign(values, list)
		w.b.Assign(slopes, slices.Concat(w.slopes(level, list)...))
	})
}

func (w *writer) writeEuler() {
	w.entry(Euler, func() {
		w.b.Assign(w.point, stencil.Moved(w.Point, w.Writer.State.StepSize, w.Rates))
		w.Writer.Advance(func() {
			w.b.Invoke(w.put)
			w.Accelerate()
			w.Writer.WhenFine(w.Store)
		})
	})
}
