// Package audit checks a finished run against mechanics. It costs the steps nothing.
package audit

import (
	"fmt"
	"math"
	"slices"

	"mbs/internal/core"
	"mbs/model"
	"mbs/sym"
)

const (
	// samples is about the number of states that are kept.
	samples = 32
	// mostVariables bounds the models that are checked, as their equations are derived again.
	mostVariables = 2000
	// tolerated is a change of energy, as a share of the largest kinetic energy.
	tolerated = 0.05
	// A mechanism rests if its top speed would move it by less than this share of its size.
	resting = 1e-4
)

// Energy watches whether a run keeps the energy of a model that must keep it.
type Energy struct {
	sim *core.Simulator
	// states is nil if the model is not checked.
	states    [][]float64
	row, rows int64
}

// NewEnergy starts to watch a simulator that will show rows of its states.
func NewEnergy(sim *core.Simulator, rows int64) *Energy {
	w := &Energy{sim: sim, rows: rows}
	if system := sim.System(); len(system.Layout().Position) <= mostVariables && conservative(system.Source().Model) {
		w.states = [][]float64{}
	}
	return w
}

// conservative reports whether only gravity and undamped springs do work in a model.
func conservative(m *model.Model) bool {
	return len(m.Inputs)+len(m.Constraints)+len(m.States)+len(m.Components)+len(m.Connections) == 0 &&
		!slices.ContainsFunc(m.Forces, func(f model.Force) bool { return f.Type != "spring" || f.Damping != "" || f.Tension != "" }) &&
		!slices.ContainsFunc(m.Joints, func(j model.Joint) bool { return j.Passive != model.Passive{} || j.Coordinates != nil }) &&
		!slices.ContainsFunc(m.Subassemblies, func(s model.Subassembly) bool { return s.Include == nil || !conservative(s.Include) })
}

// Row takes note of the simulator's present state.
func (w *Energy) Row() {
	if w.states != nil && (w.row%(w.rows/samples+1) == 0 || w.row == w.rows-1) {
		w.states = append(w.states, slices.Clone(w.sim.State()))
	}
	w.row++
}

// Warning says by how much the energy strayed, or is empty if it was kept or cannot be judged.
func (w *Energy) Warning() string {
	if len(w.states) < samples/4 {
		return ""
	}
	source, layout := w.sim.System().Source(), w.sim.System().Layout()
	source.Model = source.Model.Clone()
	source.Model.Output("audit_kinetic", "kinetic")
	source.Model.Output("audit_energy", "energy")
	e, err := source.Equations()
	if err != nil || len(e.Position) != len(layout.Position) || len(e.Discrete) != len(layout.Discrete) {
		return ""
	}
	if timed := sym.Dependence(func(v sym.Expr) bool { return v == e.Mechanism.Time }); timed(e.Outputs[len(e.Outputs)-1]) {
		return "" // gravity varies
	}
	var first, change, kinetic, speed float64
	for i, state := range w.states {
		value := core.Probe(e, layout, state, 0)
		energy := value(e.Outputs[len(e.Outputs)-1])
		for k, v := range e.Variables {
			speed = max(speed, math.Abs(state[layout.Velocity[k]])/v.Size)
		}
		if i == 0 {
			first = energy
		}
		if kinetic = max(kinetic, value(e.Outputs[len(e.Outputs)-2])); math.Abs(energy-first) > math.Abs(change) {
			change = energy - first
		}
	}
	if math.Abs(change) > tolerated*kinetic && speed*w.sim.Time() > resting {
		return fmt.Sprintf("the model should keep its energy, but that changed by %.2g J, against %.2g J of kinetic energy; "+
			"try a shorter step, and give exact lengths to a linkage that passes a flat pose, as a parallelogram does", change, kinetic)
	}
	return ""
}
