package core

import (
	"mbs/coords"
	"mbs/internal/compile"
	"mbs/sym"
)

func (s *System) probe(memory []float64, ahead float64) func(sym.Expr) float64 {
	return Probe(s.equations, s.layout, memory, ahead)
}

// Probe returns a function that evaluates expressions of the equations at the
// state in memory, extrapolated by ahead seconds. It is slow, and needs no program.
func Probe(e *coords.Equations, l *compile.Layout, memory []float64, ahead float64) func(sym.Expr) float64 {
	m := e.Mechanism
	values := make(map[sym.Expr]float64, 3*len(e.Velocity))
	move := func(position, velocity, acceleration sym.Expr, q, v, a float64) {
		if ahead != 0 {
			q, v = q+ahead*(v+ahead*a/2), v+ahead*a
		}
		values[position], values[velocity], values[acceleration] = q, v, a
	}
	for i := range e.Velocity {
		position, q := sym.Expr{}, 0.0
		if i < len(e.Position) {
			position, q = e.Position[i], memory[l.Position[i]]
		}
		move(position, e.Velocity[i], e.Acceleration[i], q, memory[l.Velocity[i]], memory[l.Acceleration[i]])
	}
	for i, u := range m.Inputs {
		move(u.Value, u.Rate, u.Acceleration, memory[l.Inputs[i].Value], memory[l.Inputs[i].Rate], memory[l.Inputs[i].Acceleration])
	}
	for i, p := range m.Parameters {
		if !p.Derived {
			values[p.Symbol] = memory[l.Parameters[i]]
		}
	}
	for i, d := range e.Discrete {
		values[d.Value] = memory[l.Discrete[i]]
	}
	values[m.Time] = memory[l.Time] + ahead
	value := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
	for _, f := range e.Functions {
		in, out := make([]float64, len(f.Arguments)), make([]float64, len(f.Results)+len(f.Partials))
		for i, argument := range f.Arguments {
			in[i] = value(argument)
		}
		f.Run(out, in)
		for i, result := range f.Results {
			values[result] = out[i]
		}
		for i, partial := range f.Partials {
			values[partial] = out[len(f.Results)+i]
		}
	}
	return value
}
