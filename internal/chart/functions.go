package chart

import (
	"fmt"
	"slices"

	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/penalty"
	"mbs/internal/suggest"
	"mbs/sym"
)

// The entries of [Functions]. Each fills the port of its own name, and works at the
// pose and velocities of the state, which only Place changes. Matrices are by rows.
const (
	// Place moves the state to the ports Positions and Speeds. It leaves the
	// accelerations of the state as they were, so a simulation needs a memory of its own.
	Place = "place"
	// Read fills the ports Positions and Speeds from the state.
	Read = "read"
	// MassMatrix and BiasForces give M and b of M ẇ + b = τ.
	MassMatrix = "mass_matrix"
	BiasForces = "bias_forces"
	// Jacobian has a row for each output, and a column for each position and then
	// each speed. It also fills the ports Values, with the outputs, and Sizes.
	Jacobian = "jacobian"
	// InverseDynamics gives what the actuators must be for the port Accelerations.
	InverseDynamics = "inverse_dynamics"
)

// The other ports of [Functions].
const (
	Positions     = "positions"
	Speeds        = "speeds"
	Accelerations = "accelerations"
	Values        = "values"
	Sizes         = "sizes"
)

// Unactuated is the status of inverse dynamics that has no solution.
const Unactuated = Singular + 1

// MostElements bounds a matrix that a program computes.
const MostElements = 1 << 20

// Functions are the entries that model-based control needs.
type Functions struct {
	// Outputs name the rows of the Jacobian. They may not use accelerations or loads.
	Outputs []string
	// Actuators name inputs or states that forces use, or coordinates along which
	// an effort acts. Without any, the efforts act along the speeds.
	Actuators []string
}

// Compile returns the program of the functions.
func (f Functions) Compile(system *core.System, choice Choice) (*Program, error) {
	return Compile(system, choice, fmt.Sprintf("functions %q", f), f.Write)
}

// Write adds the entries and their ports.
func (f Functions) Write(a *Author) error {
	b, e, z, w := a.Builder, a.e, len(a.Positions), len(a.Speeds)
	if size := max(len(f.Outputs), len(f.Actuators), w) * (z + w); size > MostElements {
		return fmt.Errorf("a matrix would have %d elements, over the limit of %d", size, MostElements)
	}
	outputs, level, err := a.Outputs(f.Outputs)
	if err != nil {
		return err
	}
	if level > compile.Motion {
		return fmt.Errorf("one of the outputs %q uses accelerations or loads; a Jacobian is of positions and velocities, so linearize instead", f.Outputs)
	}
	point := slices.Concat(a.Port(Positions, z), a.Port(Speeds, w))
	a.Entry(Read, func() { b.Assign(point, a.Point[:z+w]) })
	a.Entry(Place, func() {
		a.Put(slices.Concat(point, a.Point[z+w:]))
		a.FailUnless(penalty.Finite(e.Velocity), compile.NotFinite)
		a.Writer.WhenFine(a.Writer.StorePose)
	})
	function := func(name string, size int, results func() []sym.Expr) {
		port := a.Port(name, size)
		a.Entry(name, func() {
			a.FactorKinematics()
			a.Check()
			b.Assign(port, results())
			a.FailUnless(penalty.Finite(port), compile.NotFinite)
		})
	}
	function(MassMatrix, w*w, func() []sym.Expr { return byRows(a.Columns(w, a.Inertia)) })
	function(BiasForces, w, func() []sym.Expr { return a.Demand(nil) })
	values, sizes := a.Port(Values, len(outputs)), a.Port(Sizes, z+w)
	function(Jacobian, len(outputs)*(z+w), func() []sym.Expr {
		penalty.Call(b, e)
		b.Assign(slices.Concat(values, sizes), slices.Concat(outputs, a.Sizes()))
		a.FailUnless(penalty.Finite(values), compile.NotFinite)
		return byRows(a.Columns(z+w, func(unit []sym.Expr) []sym.Expr {
			return a.VaryMotion(Direction{Positions: unit[:z], Speeds: unit[z:]}).OfAll(outputs)
		}))
	})
	rates := a.Port(Accelerations, w)
	if len(f.Actuators) == 0 {
		function(InverseDynamics, w, func() []sym.Expr { return a.Demand(rates) })
		return nil
	}
	function(InverseDynamics, len(f.Actuators), func() (efforts []sym.Expr) {
		if efforts, err = a.Actuate(f.Actuators, rates); err != nil {
			return make([]sym.Expr, len(f.Actuators))
		}
		return efforts
	})
	return err
}

// Outputs returns the expressions of outputs, and the highest of their levels.
func (a *Author) Outputs(names []string) (outputs []sym.Expr, level compile.Level, err error) {
	var known []string
	for _, output := range a.e.Mechanism.Outputs {
		known = append(known, output.Name)
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, 0, fmt.Errorf("unknown output %q%s", name, suggest.Hint(name, known))
		}
		outputs, level = append(outputs, a.e.Outputs[i]), max(level, a.w.OutputLevels()[i])
	}
	return outputs, level, nil
}

func byRows(columns [][]sym.Expr) (elements []sym.Expr) {
	for i := 0; len(columns) > 0 && i < len(columns[0]); i++ {
		for _, column := range columns {
			elements = append(elements, column[i])
		}
	}
	return elements
}
