package compile

import (
	"fmt"

	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/penalty"
	"mbs/linalg"
	"mbs/program"
	"mbs/sym"
)

// Method is a complete choice of how to advance some equations.
type Method struct {
	Step          float64
	Formulation   formulation.Formulation
	Integrator    integrator.Integrator
	Solver        linalg.Solver
	Tolerance     float64
	MaxIterations int
	Penalty       float64
	// Single says that the program will run in float32.
	Single bool
}

// Writer writes a program. The variables of the equations are its scratch: an
// entry loads the state into them, works, and stores what it accepts.
type Writer struct {
	Builder   *program.Builder
	Equations *coords.Equations
	Method    Method
	State     Places[sym.Expr]
	// Multiplier is the working copy of λ.
	Multiplier []sym.Expr
	Weights    penalty.Weights
	Projector  *penalty.Projector

	tableau integrator.Tableau
	// placing is 1 while the projector moves positions, and starting is 1 at t = 0.
	placing, starting sym.Expr
	routines          struct{ place, project, accelerate, store, start, close, refresh int }
	levels            []Level
}

// NewWriter lays out the state and writes the routines that entries share. The
// same equations and method always give the same layout of the state.
func NewWriter(e *coords.Equations, method Method) (*Writer, error) {
	tableau, err := method.Integrator.Tableau()
	if err == nil {
		err = tableau.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("integrator %s: %w", method.Integrator.Name(), err)
	}
	g := e.Mechanism.Graph
	w := &Writer{
		Builder: program.NewBuilder(g), Equations: e, Method: method, tableau: tableau,
		Multiplier: g.Variables("lambda", len(e.Constraints)), placing: g.Variable("placing"), starting: g.Variable("starting"),
	}
	w.declare()
	w.Weights = penalty.NewWeights(e, method.Penalty, method.Single)
	if w.Projector, err = penalty.NewProjector(w.Builder, e, w.Weights, method.Solver, e.Initial, w.active, w.placing); err != nil {
		return nil, err
	}
	w.writeRoutines()
	return w, nil
}

// active says when a row counts in the projector. Velocity constraints do not
// bind positions, and each initial condition binds one thing, once.
func (w *Writer) active(i int, c coords.Constraint) sym.Expr {
	initial := i >= len(w.Equations.Constraints)
	switch {
	case initial && c.Holonomic:
		return w.starting.Mul(w.placing)
	case initial:
		return w.starting.Mul(sym.Not(w.placing))
	case !c.Holonomic:
		return sym.Not(w.placing)
	}
	return sym.Const(1)
}

func (w *Writer) declare() {
	b, g, e, s := w.Builder, w.Builder.Graph(), w.Equations, &w.State
	keep := func(name string) sym.Expr {
		v := g.Variable(name)
		b.Keep(v)
		return v
	}
	keepAll := func(name string, n int) []sym.Expr {
		v := g.Variables(name, n)
		b.Keep(v...)
		return v
	}
	expose := func(name string) sym.Expr {
		v := g.Variable(name)
		b.Expose(v)
		return v
	}
	s.Time, s.Carry, s.Stale, s.Fresh = keep("time"), keep("time_carry"), keep("stale"), keep("fresh")
	s.Steps, s.Iterations, s.Capped = keep("steps"), keep("iterations"), keep("capped")
	s.StepSize = g.Variable("h")
	b.Fix(s.StepSize)
	b.Preset(s.StepSize, w.Method.Step)
	for _, p := range e.Mechanism.Parameters {
		if p.Derived {
			s.Parameters = append(s.Parameters, keep(p.Name))
			continue
		}
		s.Parameters = append(s.Parameters, p.Symbol)
		b.Fix(p.Symbol)
		b.Preset(p.Symbol, p.Value)
	}
	for _, u := range e.Mechanism.Inputs {
		s.Inputs = append(s.Inputs, Input[sym.Expr]{keep("input " + u.Name), keep("input " + u.Name + "'"), keep("input " + u.Name + "''")})
	}
	s.Defaults = keepAll("default", len(s.Inputs))
	s.Position, s.Velocity, s.Acceleration = keepAll("q", len(e.Position)), keepAll("v", len(e.Velocity)), keepAll("a", len(e.Velocity))
	if w.tableau.Memory != nil {
		s.Memory = keepAll("memory", len(e.Velocity))
	}
	s.Multiplier, s.Discrete = keepAll("multiplier", len(e.Constraints)), keepAll("discrete", len(e.Discrete))
	s.Status, s.Culprit, s.Interval, s.Insist = expose("status"), expose("culprit"), expose("interval"), expose("insist")
	for _, o := range e.Mechanism.Outputs {
		s.Outputs = append(s.Outputs, expose("output "+o.Name))
	}
}

// WriteEntries writes the entries that a simulator needs.
func (w *Writer) WriteEntries() error {
	b := w.Builder
	b.Entry(Reset, w.reset)
	b.Entry(Revise, w.revise)
	b.Entry(Refresh, func() { w.WhenCurrent(func() {}) })
	b.Entry(Close, func() { w.WhenCurrent(func() { b.Invoke(w.routines.close) }) })
	b.Entry(Drift, func() { w.WhenCurrent(w.drift) })
	var err error
	b.Entry(Step, func() { w.WhenCurrent(func() { err = w.Step() }) })
	if err != nil {
		return err
	}
	return w.writeOutputs()
}

// Finish returns the program and its layout.
func (w *Writer) Finish() (*program.Program, *Layout, error) {
	p, err := w.Builder.Finish()
	if err != nil {
		return nil, nil, err
	}
	e, m := w.Equations, w.Equations.Mechanism
	l := &Layout{
		Places: slots(p, w.State), Name: m.Name,
		Solver: w.Projector.Solver().Name(),
	}
	for _, parameter := range m.Parameters {
		l.Parameter = append(l.Parameter, Parameter{parameter.Source, parameter.Derived})
		l.ParameterNames = append(l.ParameterNames, parameter.Name)
	}
	for _, input := range m.Inputs {
		l.Input, l.InputNames = append(l.Input, input.Source), append(l.InputNames, input.Name)
	}
	for i, level := range w.outputLevels() {
		l.Output = append(l.Output, Output{m.Outputs[i].Source, level})
		l.OutputNames = append(l.OutputNames, m.Outputs[i].Name)
	}
	for _, guard := range e.Guards {
		l.Guards = append(l.Guards, Guard{guard.Source, guard.Reason})
	}
	return p, l, nil
}
