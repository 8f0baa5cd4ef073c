package feedback

import (
	"math"
	"time"

	"mbs"
	"mbs/internal/core"
	"mbs/realtime"
)

// mostCorrection is how far, in rad, the model's wheel is moved towards the real
// one in a step, on top of its own motion.
const mostCorrection = 0.02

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
// torque at the end. The wheel arrived if it was near enough to follow exactly.
//
// A new input makes a simulator close its constraints before it steps, at the cost
// of several steps. The step closes them anyway, and the correction is small, so the
// mark that asks for this is taken off again, unless something else had set it.
func (g *guide) step(m Motion) (torque float64, arrived bool, err error) {
	inner := (*core.Simulator)(g.sim)
	memory, at := inner.Memory(), inner.System().Layout()
	before, stale := g.steer.Value(), memory[at.Stale]

	correction := m.Angle - before
	if arrived = math.Abs(correction) <= mostCorrection; !arrived {
		m.Angle = before + math.Copysign(mostCorrection, correction)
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
