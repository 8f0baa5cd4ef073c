// Package compile writes the whole program of a model: assembly, steps, outputs
// and reactions. Engines run it and code generators print it, so whatever can be
// said in the program is said there.
package compile

import (
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

// The entries of a program. [program.Derive] must have run since the last change of a
// parameter or of the step. Each entry sets the status, and except for Reset
// leaves the state as it was unless the status is [Fine].
const (
	// Reset puts the inputs at their defaults, and assembles the model at t = 0.
	Reset = "reset"
	// Revise follows a change of parameters: it checks them, and reassembles.
	Revise = "revise"
	// Refresh follows a change of inputs. The entries below begin with it.
	Refresh = "refresh"
	// Step advances by the step size.
	Step = "step"
	// Close closes the constraints to full accuracy, and renews the accelerations.
	Close = "close"
	// Drift extrapolates over Interval, for a time too short to integrate.
	Drift = "drift"
)

// Level says how much work an output needs.
type Level int

// The levels. The entry of each also computes the outputs of those below it.
const (
	Motion    Level = iota // positions, velocities and states
	Dynamics               // accelerations and efforts
	Reactions              // loads in joints
	Levels
)

// Entry returns the name of the level's entry, which exists if an output has that level.
func (l Level) Entry() string { return [...]string{"motion", "dynamics", "reactions"}[l] }

// The values of the status slot.
const (
	Fine        = iota
	Diverged    // a step did not converge
	Unassembled // positions do not meet the constraints
	Contradicts // velocities do not
	NotFinite   // an acceleration or a state is not finite
	Refused     // parameters break the guard that Culprit numbers
)

// Input holds an input's value and its derivatives by time. Whoever changes them sets Stale to 1.
type Input[T any] struct{ Value, Rate, Acceleration T }

// Places names the parts of memory that the host uses, as variables or as slots.
type Places[T any] struct {
	// The state. Carry is the rounding error of Time. Fresh is 1 until the state
	// first moves, and until then a change of inputs or parameters starts anew.
	Time, Carry, Stale, Fresh T
	Steps, Iterations, Capped T
	StepSize                  T
	// Parameters has the mechanism's order; a derived one is to be read only.
	Parameters []T
	Inputs     []Input[T]
	// Defaults holds what the inputs' defaults were when last evaluated.
	Defaults                         []T
	Position, Velocity, Acceleration []T
	Memory, Multiplier, Discrete     []T

	// Beyond the state. While Insist is 1, a failed assembly is stored all the same.
	Status, Culprit, Interval, Insist T
	Outputs                           []T
}

// Layout says where things are in a program's memory, and what they are called.
type Layout struct {
	Places[program.Slot]
	Name      string
	Parameter []Parameter
	Input     []mechanism.Source
	Output    []Output
	Guards    []Guard

	ParameterNames, InputNames, OutputNames []string
	// Solver names the solver that the projections got.
	Solver string
}

// Parameter describes a parameter.
type Parameter struct {
	mechanism.Source
	Derived bool
}

// Output describes an output.
type Output struct {
	mechanism.Source
	Level Level
}

// Guard describes a condition on the parameters.
type Guard struct {
	mechanism.Source
	Reason string
}

func slots(p *program.Program, v Places[sym.Expr]) Places[program.Slot] {
	one := func(variable sym.Expr) program.Slot {
		slot, _ := p.Slot(variable)
		return slot
	}
	many := func(variables []sym.Expr) []program.Slot {
		all := make([]program.Slot, len(variables))
		for i, variable := range variables {
			all[i] = one(variable)
		}
		return all
	}
	s := Places[program.Slot]{
		Time: one(v.Time), Carry: one(v.Carry), Stale: one(v.Stale), Fresh: one(v.Fresh),
		Steps: one(v.Steps), Iterations: one(v.Iterations), Capped: one(v.Capped), StepSize: one(v.StepSize),
		Parameters: many(v.Parameters), Defaults: many(v.Defaults),
		Position: many(v.Position), Velocity: many(v.Velocity), Acceleration: many(v.Acceleration),
		Memory: many(v.Memory), Multiplier: many(v.Multiplier), Discrete: many(v.Discrete),
		Status: one(v.Status), Culprit: one(v.Culprit), Interval: one(v.Interval), Insist: one(v.Insist),
		Outputs: many(v.Outputs),
	}
	for _, u := range v.Inputs {
		s.Inputs = append(s.Inputs, Input[program.Slot]{one(u.Value), one(u.Rate), one(u.Acceleration)})
	}
	return s
}
