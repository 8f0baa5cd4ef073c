package compile

import (
	"slices"

	"mbs/internal/penalty"
	"mbs/sym"
)

// OutputLevels returns the level of each output, to be read only.
func (w *Writer) OutputLevels() []Level { return w.outputLevels() }

func (w *Writer) outputLevels() []Level {
	if w.levels != nil {
		return w.levels
	}
	e := w.Equations
	needs := map[sym.Expr]Level{}
	for _, a := range e.Acceleration {
		needs[a] = Dynamics
	}
	for _, c := range e.Mechanism.Constraints {
		needs[c.Effort] = Dynamics
	}
	for _, j := range e.Mechanism.Joints {
		for k := range j.Force {
			needs[j.Force[k]], needs[j.Torque[k]] = Reactions, Reactions
		}
	}
	w.levels = make([]Level, len(e.Outputs))
	for _, level := range []Level{Dynamics, Reactions} {
		uses := sym.Dependence(func(v sym.Expr) bool { return needs[v] == level })
		for i, output := range e.Outputs {
			if uses(output) {
				w.levels[i] = level
			}
		}
	}
	return w.levels
}

// writeOutputs writes an entry for each level in use. Accelerations and efforts
// are solved for anew, apart from the state: they are then the same under every
// method, and reading them does not alter the motion.
func (w *Writer) writeOutputs() (err error) {
	b, levels := w.Builder, w.outputLevels()
	for level := range Levels {
		if !slices.Contains(levels, level) {
			continue
		}
		b.Entry(level.Entry(), func() {
			w.WhenCurrent(func() {
				w.Load()
				if failure := w.Prepare(level); failure != nil {
					err = failure
				}
				for i, output := range w.Equations.Outputs {
					if levels[i] <= level {
						b.Set(w.State.Outputs[i], output)
					}
				}
			})
		})
	}
	return err
}

// Prepare computes, from the working positions and velocities, what outputs of a level use.
func (w *Writer) Prepare(level Level) error {
	b, e := w.Builder, w.Equations
	if level == Motion {
		results := map[sym.Expr]bool{}
		for _, f := range e.Functions {
			for _, result := range slices.Concat(f.Results, f.Partials) {
				results[result] = true
			}
		}
		for _, value := range w.roots() {
			results[value] = true
		}
		if len(results) > 0 && slices.ContainsFunc(e.Outputs, sym.Dependence(func(v sym.Expr) bool { return results[v] })) {
			penalty.Call(b, e)
		}
		return nil
	}
	w.Accelerate()
	for i, c := range e.Constraints {
		if !c.Effort.IsZero() {
			b.Set(c.Effort, w.Multiplier[i].Neg())
		}
	}
	if level == Reactions {
		_, err := w.Share()
		return err
	}
	return nil
}
