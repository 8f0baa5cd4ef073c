package cosim

import (
	"errors"
	"fmt"
	"math"
)

// Bond is an interface through which two parts exchange energy: each has an output
// that is connected to the other.
type Bond struct {
	// Effort and Flow name the two outputs. The effort acts on the part that gives
	// the flow, and is positive in the flow's direction.
	Effort, Flow string
	Kind         BondKind
	// Stiffness is that of the spring between the parts, in N/m or N m/rad. A [DisplacementDisplacement]
	// bond needs it. For a [ForceDisplacement] bond, zero has it measured at t = 0.
	Stiffness float64
	// Scale, in J, is the least energy that the residual is compared with. Set it to an energy
	// that matters in your system, if the bond may carry far less than that.
	Scale float64
}

// BondKind says what a bond's two signals are.
type BondKind int

// The kinds of bond.
const (
	// EffortFlow is two signals whose product is power: force and velocity, torque and speed, pressure and flow.
	EffortFlow BondKind = iota
	// ForceDisplacement has a position or an angle as its Flow.
	ForceDisplacement
	// DisplacementDisplacement has the positions of a spring's two ends as Effort and Flow. Both parts model the spring.
	DisplacementDisplacement
)

// Residual is the coupling error of one bond. Each part works with its own output and an estimate
// (~) of the other's, so the power that one receives is not what the other gives:
//
//	δP = ẽ f − e f̃
type Residual struct {
	Bond Bond
	// Time is the instant in s that the figures belong to.
	Time float64
	// Energy is ∫ δP dt in J: positive if the coupling has created energy.
	Energy float64
	// Exchanged is the range in J of the work that has passed through the bond since t = 0.
	Exchanged float64
	// Share is the indicator: the largest |Energy| so far, over the larger of Exchanged and the bond's Scale.
	Share float64
	// Warned says that Share has at some time stayed above the tolerance for 50 steps of the slower
	// part, or until a part failed. Within the first 50, only a divergence after 5 such steps counts.
	Warned bool
}

// String describes the residual in a sentence.
func (r Residual) String() string {
	verb := "created"
	if r.Energy < 0 {
		verb = "destroyed"
	}
	return fmt.Sprintf("by t = %.6g s the coupling of %q and %q has %s %.3g J, and erred by up to %.3g%% of the energy exchanged",
		r.Time, r.Bond.Effort, r.Bond.Flow, verb, math.Abs(r.Energy), 100*r.Share)
}

// Residuals returns the state of each bond, in the system's order.
func (m *Master) Residuals() []Residual {
	residuals := make([]Residual, len(m.bonds))
	for i, b := range m.bonds {
		residuals[i] = b.Residual
	}
	return residuals
}

const (
	defaultTolerance = 0.1
	// patience lets a motion get under way: in its first steps, even a good coupling errs by as much as it has exchanged.
	patience = 50
	// haste is the patience with a run that has diverged.
	haste = 5
)

// bond is a Bond at work. It is judged at the instants of its slower part.
type bond struct {
	Residual
	effort, flow meter
	slower       *part
	judged       int64
	// worst is the largest |Energy|, and stored the spring's energy at t = 0.
	worst, stored float64
	// above counts the instants in a row at which the share was too large.
	above int
}

func (d *directory) newBond(given Bond) (*bond, error) {
	effort, err := d.output(given.Effort)
	if err != nil {
		return nil, err
	}
	flow, err := d.output(given.Flow)
	switch spring := given.Kind == DisplacementDisplacement; {
	case err != nil:
		return nil, err
	case effort.part == flow.part:
		return nil, errors.New("the two outputs must belong to different subsystems")
	case given.Kind < EffortFlow || given.Kind > DisplacementDisplacement:
		return nil, fmt.Errorf("unknown kind %d", int(given.Kind))
	case spring && !(given.Stiffness > 0 && finite(given.Stiffness)):
		return nil, fmt.Errorf("the stiffness is %g; a bond of two displacements needs that of its spring", given.Stiffness)
	case given.Kind == EffortFlow && given.Stiffness != 0:
		return nil, errors.New("a bond of effort and flow has no stiffness; remove it, or change the kind")
	case !finite(given.Stiffness):
		return nil, fmt.Errorf("the stiffness cannot be %g", given.Stiffness)
	case !(given.Scale >= 0 && finite(given.Scale)):
		return nil, fmt.Errorf("the scale is %g J; it must be zero or positive", given.Scale)
	}
	b := &bond{Residual: Residual{Bond: given}, slower: effort.part}
	if flow.part.Step > effort.part.Step {
		b.slower = flow.part
	}
	b.effort.givesEffort = true
	if err := b.effort.attach(given, effort, flow); err != nil {
		return nil, err
	}
	return b, b.flow.attach(given, flow, effort)
}

func (b *bond) begin() error {
	b.stored = b.spring(0)
	if b.Bond.Kind != ForceDisplacement {
		return nil
	}
	return b.effort.beginDisplaced()
}

// spring returns the energy ½ k (x₁ − x₂)² that lies between two displacements.
func (b *bond) spring(t float64) float64 {
	if b.Bond.Kind != DisplacementDisplacement {
		return 0
	}
	stretch := b.effort.own(t) - b.flow.own(t)
	return b.Bond.Stiffness * stretch * stretch / 2
}

// judge brings the figures up to t, and reports whether they call for a warning.
func (b *bond) judge(t, tolerance float64) bool {
	energy := b.effort.received(t) + b.flow.received(t) + b.spring(t) - b.stored
	exchanged := max(b.effort.most-b.effort.least, b.flow.most-b.flow.least)
	// Products overflow before the signals do. The figures then stay as they were.
	overflowed := !finite(energy + exchanged)
	if !overflowed {
		b.Time, b.Energy, b.Exchanged, b.worst = t, energy, exchanged, max(b.worst, math.Abs(energy))
		if scale := max(exchanged, b.Bond.Scale); scale > 0 {
			b.Share = min(b.worst/scale, math.MaxFloat64)
		}
	}
	if b.above++; b.Share <= tolerance {
		b.above = 0
	}
	return b.above >= patience || overflowed
}

// watch judges the bonds at the instants that all parts have newly reached.
func (m *Master) watch() {
	for _, b := range m.bonds {
		for b.judged < b.slower.steps && m.reached(b.slower.grid.time(b.judged+1)) {
			b.judged++
			if b.judge(b.slower.grid.time(b.judged), m.options.Tolerance) {
				m.warn(b)
			}
		}
		// A violent instability can end the run before patience does.
		if m.failure != nil && (b.above > 0 && b.judged >= patience || b.above >= haste && dependsOnInputs(m.failure)) {
			m.warn(b)
		}
	}
}

func (m *Master) warn(b *bond) {
	if b.Warned {
		return
	}
	if b.Warned = true; m.options.Warn != nil {
		m.options.Warn(b.Residual)
	}
}
