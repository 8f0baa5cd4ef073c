package feedback

import (
	"math"
	"time"

	"mbs"
	"mbs/internal/core"
	"mbs/realtime"
)

// The model's wheel takes the real one's rate and acceleration at once, but closes
// a gap in angle gradually. Late cycles would otherwise shake it, and shaking
// relaxes whatever holds by friction.
const (
	alignedGap  = 0.1  // rad
	shareClosed = 0.02 // of a gap within that, in a step
	slew        = 0.02 // rad in a step, for a wider gap
)

// guide turns the model's wheel, and reads the torque that this takes.
type guide struct {
	sim    *mbs.Simulator
	steer  mbs.Input
	torque mbs.Output
	times  *realtime.Histogram
}

// hold is the motion of a wheel that stays where the model has it.
func (g *guide) hold() Motion { return Motion{Angle: g.steer.Value()} }

// step advances the model with its wheel in motion m, and returns the driver's
// torque at the end. The wheel arrived if it is near the real one.
//
// A new input makes a simulator close its constraints before it steps, at the cost
// of several steps. The step closes them anyway, and the correction is small, so the
// mark that asks for this is taken off again, unless something else had set it.
func (g *guide) step(m Motion) (torque float64, arrived bool, err error) {
	inner := (*core.Simulator)(g.sim)
	memory, at := inner.Memory(), inner.System().Layout()
	before, stale := g.steer.Value(), memory[at.Stale]

	gap := m.Angle - before
	if m.Angle, arrived = before+shareClosed*gap, math.Abs(gap) <= alignedGap; !arrived {
		m.Angle = before + math.Copysign(slew, gap)
	}
	if g.steer.SetMotion(m.Angle, m.Rate, m.Acceleration); memory[at.Fresh] == 0 {
		memory[at.Stale] = stale
	}
	if err := g.timedStep(); err != nil {
		g.steer.Set(before)
		memory[at.Stale] = 1
		return 0, false, err
	}
	torque, err = g.torque.Read()
	return torque, arrived, err
}

func (g *guide) timedStep() error {
	if g.times == nil {
		return g.sim.Step()
	}
	start := time.Now()
	err := g.sim.Step()
	g.times.Add(time.Since(start))
	return err
}
