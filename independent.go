package mbs

import (
	"errors"
	"slices"

	"mbs/internal/chart"
	"mbs/internal/core"
	"mbs/sym"
)

// Independent reads and overwrites a simulator's state in independent coordinates:
// the positions z, which fix the pose; the speeds, which fix the velocities; and
// the first-order states. The speeds are ż unless others are named, or the model
// rolls or skates; then they are fewer than the positions.
//
// Its methods take nil for a list that is not wanted, or not to be changed.
type Independent struct {
	sim     *core.Simulator
	machine *chart.Machine
	// calmest is the least amplification that these coordinates have had.
	calmest float64

	read, write, judge        int
	positions, speeds, states []float64
	amplification             []float64
}

// Independent returns independent coordinates. They begin with those named: outputs
// that depend on positions alone, der() of such outputs, or outputs that are linear
// in velocities. The rest are chosen for the present pose, from the coordinates of
// joints that the model uses, from its outputs, and failing those from its variables.
//
// The first use of a set of coordinates compiles a program, which the [System] keeps.
func (s *Simulator) Independent(names ...string) (*Independent, error) {
	z := &Independent{sim: s.core()}
	if err := z.choose(names); err != nil {
		return nil, err
	}
	return z, nil
}

func (z *Independent) choose(names []string) error {
	if err := z.sim.Refresh(); err != nil {
		return err
	}
	choice, err := chart.Choose(z.sim.System(), z.sim.State(), names...)
	if err != nil {
		return err
	}
	p, err := chart.Compile(z.sim.System(), choice, "independent", writeIndependent)
	if err != nil {
		return err
	}
	m := p.NewMachine()
	m.SetState(z.sim.State())
	if err := m.Run(p.Entry("judge")); err != nil {
		return err
	}
	*z = Independent{
		sim: z.sim, machine: m, calmest: m.Port("amplification")[0], amplification: m.Port("amplification"),
		read: p.Entry("read"), write: p.Entry("write"), judge: p.Entry("judge"),
		positions: m.Port("positions"), speeds: m.Port("speeds"), states: m.Port("states"),
	}
	return nil
}

func writeIndependent(a *chart.Author) error {
	point := slices.Concat(
		a.Port("positions", len(a.Positions)), a.Port("speeds", len(a.Speeds)), a.Port("states", len(a.Along(a.Point).States)))
	amplification := a.Port("amplification", 1)
	a.Entry("read", func() { a.Builder.Assign(point, a.Point) })
	a.Entry("write", func() {
		a.Put(point)
		a.Accelerate()
		a.Writer.WhenFine(a.Store)
	})
	a.Entry("judge", func() {
		a.FactorKinematics()
		a.Builder.Assign(amplification, []sym.Expr{a.Amplification()})
	})
	return nil
}

// Names returns the names of the coordinates, in the order of [Independent.Get].
func (z *Independent) Names() (positions, speeds, states []string) {
	p := z.machine.Program
	return slices.Clone(p.Choice.Positions), slices.Clone(p.Choice.Speeds), slices.Clone(p.States)
}

// Get fills the lists with the present values. It does not allocate.
func (z *Independent) Get(positions, speeds, states []float64) error {
	if err := z.run(z.read); err != nil {
		return err
	}
	if !core.AllFinite(z.positions) || !core.AllFinite(z.speeds) {
		return z.machine.Failure(chart.NotFinite)
	}
	return errors.Join(
		chart.Give(positions, z.positions, "positions"), chart.Give(speeds, z.speeds, "speeds"), chart.Give(states, z.states, "states"))
}

// Set overwrites the coordinates. The mechanism moves along the straight path in z,
// so loops close on the branch that they are on and angles count their turns.
// Accelerations and outputs follow at once, and the time stays.
//
// Set does not allocate, and has a bound on its work, which allows about 100 turns.
// If the values are out of reach or the pose is singular for these coordinates, the
// error is a *[SimulationError]. After any error the state is as it was.
func (z *Independent) Set(positions, speeds, states []float64) error {
	if err := z.run(z.read); err != nil {
		return err
	}
	err := errors.Join(
		chart.Take(z.positions, positions, "positions"), chart.Take(z.speeds, speeds, "speeds"), chart.Take(z.states, states, "states"))
	if err == nil {
		err = z.machine.Run(z.write)
	}
	if err == nil {
		z.sim.SetState(z.machine.State)
	}
	return err
}

// worsening is the growth in amplification at which other coordinates are sought.
const worsening = 3

// Rechoose replaces the coordinates, named or not, if the mechanism nears a pose
// that they do not fix and better ones exist. It reports whether it did; their
// numbers stay the same. Call it between steps wherever such a pose may lie ahead.
// It allocates only when it looks for others.
func (z *Independent) Rechoose() (changed bool, err error) {
	if err := z.run(z.judge); err != nil {
		return false, err
	}
	now := z.amplification[0]
	if now <= worsening*z.calmest {
		z.calmest = min(z.calmest, now)
		return false, nil
	}
	other := Independent{sim: z.sim}
	if err := other.choose(nil); err != nil {
		return false, err
	}
	if other.machine.Program == z.machine.Program || other.calmest >= now {
		z.calmest = now / 2
		return false, nil
	}
	*z = other
	return true, nil
}

func (z *Independent) run(entry int) error {
	if err := z.machine.Load(z.sim); err != nil {
		return err
	}
	return z.machine.Run(entry)
}
