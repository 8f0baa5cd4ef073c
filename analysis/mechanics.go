package analysis

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/core"
)

// MechanicsOptions say what a [Mechanics] is prepared for. The zero value works.
type MechanicsOptions struct {
	// Coordinates are those that are driven, as for [mbs.Simulator.Independent].
	Coordinates []string
	// Outputs are the rows of the Jacobian. They may not use accelerations or loads.
	Outputs []string
	// Actuators are what inverse dynamics solves for, at least one for each speed.
	// Each is an input or a state that a force uses, or else a coordinate, for an
	// effort along it. Without any, the efforts act along the speeds.
	Actuators []string
}

// Mechanics evaluates the equations of motion in independent coordinates,
//
//	M(z) ẇ + b(z, w) = τ,
//
// where τ are efforts along the speeds w, beside the model's own forces. It has a
// state of its own, and never changes a simulator.
//
// Its methods have a bound on their work, and allocate only to fail or to size an
// empty matrix. A Mechanics is for one goroutine at a time.
type Mechanics struct {
	system  *core.System
	machine *chart.Machine

	place, read, massMatrix, biasForces, jacobian, inverseDynamics function
	positions, speeds, accelerations, values                       []float64
}

// function is an entry and its result.
type function struct {
	entry  int
	result []float64
}

// NewMechanics prepares the equations, in the simulator's present state.
func NewMechanics(sim *mbs.Simulator, options MechanicsOptions) (*Mechanics, error) {
	choice, err := choose(sim, options.Coordinates)
	if err != nil {
		return nil, err
	}
	system := (*core.Simulator)(sim).System()
	p, err := chart.Functions{Outputs: options.Outputs, Actuators: options.Actuators}.Compile(system, choice)
	if err != nil {
		return nil, err
	}
	machine := p.NewMachine()
	find := func(name string) function { return function{p.Entry(name), machine.Port(name)} }
	m := &Mechanics{
		system: system, machine: machine, place: function{entry: p.Entry(chart.Place)}, read: function{entry: p.Entry(chart.Read)},
		massMatrix: find(chart.MassMatrix), biasForces: find(chart.BiasForces),
		jacobian: find(chart.Jacobian), inverseDynamics: find(chart.InverseDynamics),
		positions: machine.Port(chart.Positions), speeds: machine.Port(chart.Speeds),
		accelerations: machine.Port(chart.Accelerations), values: machine.Port(chart.Values),
	}
	if err := m.Load(sim); err != nil {
		return nil, err
	}
	return m, nil
}

// Names returns the names of the positions z and of the speeds w.
func (m *Mechanics) Names() (positions, speeds []string) {
	choice := m.machine.Program.Choice
	return slices.Clone(choice.Positions), slices.Clone(choice.Speeds)
}

// Load takes a simulator's state: its pose and velocities, and the time, parameters,
// inputs and first-order states, which then stay until the next Load.
func (m *Mechanics) Load(sim *mbs.Simulator) error {
	if sim == nil || (*core.Simulator)(sim).System() != m.system {
		return errors.New("the simulator is not of the System that the mechanics were prepared for")
	}
	return m.machine.Load((*core.Simulator)(sim))
}

// Place moves to the given positions and speeds as [mbs.Independent.Set] does; nil keeps them.
func (m *Mechanics) Place(positions, speeds []float64) error {
	err := errors.Join(m.machine.Run(m.read.entry), chart.Take(m.positions, positions, "positions"), chart.Take(m.speeds, speeds, "speeds"))
	if err != nil {
		return err
	}
	return m.machine.Run(m.place.entry)
}

// MassMatrix sets dst to M, so that the kinetic energy is ½ wᵀM w.
func (m *Mechanics) MassMatrix(dst *mat.Dense) error {
	if err := m.machine.Run(m.massMatrix.entry); err != nil {
		return err
	}
	return fill(dst, len(m.speeds), len(m.speeds), m.massMatrix.result, len(m.speeds))
}

// BiasForces fills dst with b: the efforts that keep the speeds constant against
// inertia, gravity and all the model's forces.
func (m *Mechanics) BiasForces(dst []float64) error {
	if err := m.machine.Run(m.biasForces.entry); err != nil {
		return err
	}
	return chart.Give(dst, m.biasForces.result, "bias forces")
}

// Outputs fills dst with the outputs that the options named. With a tool's position
// for coordinates and the joints for outputs, that is inverse kinematics.
func (m *Mechanics) Outputs(dst []float64) error {
	if err := m.machine.Run(m.jacobian.entry); err != nil {
		return err
	}
	return chart.Give(dst, m.values, "outputs")
}

// Jacobian sets the derivatives of those outputs by the positions and by the
// speeds, a row for each output. Either matrix may be nil.
func (m *Mechanics) Jacobian(byPositions, bySpeeds *mat.Dense) error {
	if err := m.machine.Run(m.jacobian.entry); err != nil {
		return err
	}
	rows, z, w, all := len(m.values), len(m.positions), len(m.speeds), m.jacobian.result
	return errors.Join(fill(byPositions, rows, z, all, z+w), fill(bySpeeds, rows, w, all[min(z, len(all)):], z+w))
}

// InverseDynamics fills dst with what the actuators must be for the speeds to change
// at the given rates. An input gets its whole value, and an effort is positive if it
// increases its coordinate. Where there are more actuators than speeds, the sum of
// the squares of their changes from the loaded values is least.
func (m *Mechanics) InverseDynamics(dst, accelerations []float64) error {
	clear(m.accelerations)
	if err := chart.Take(m.accelerations, accelerations, "accelerations"); err != nil {
		return err
	}
	if err := m.machine.Run(m.inverseDynamics.entry); err != nil {
		return err
	}
	return chart.Give(dst, m.inverseDynamics.result, "actuators")
}

// fill copies rows that lie stride apart into dst, which it sizes if it is empty.
func fill(dst *mat.Dense, rows, cols int, elements []float64, stride int) error {
	if dst == nil || dst.IsEmpty() && rows*cols == 0 {
		return nil
	}
	if dst.IsEmpty() {
		dst.ReuseAs(rows, cols)
	}
	if r, c := dst.Dims(); r != rows || c != cols {
		return fmt.Errorf("the matrix is %d by %d, and must be %d by %d or empty", r, c, rows, cols)
	}
	for i := range rows {
		copy(dst.RawRowView(i), elements[i*stride:])
	}
	return nil
}
