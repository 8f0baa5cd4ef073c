// Package single finds out whether float32 arithmetic can serve a model, by
// running its program that way beside the one in float64.
package single

import (
	"fmt"
	"math"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/linalg"
	"mbs/program"
)

const (
	// Steps is the length of a trial. In a much longer one, a sensitive motion would
	// part from its twin at any precision.
	Steps = 1000
	// Worst is the largest error that is accepted, as a share of the size of the
	// bodies or of an output.
	Worst = 0.01
	// samples is the number of times that the two runs are compared.
	samples = 50
)

// Accuracy holds the largest differences from the run in float64.
type Accuracy struct {
	// Motion is that of the positions, as a share of the size of the bodies.
	Motion float64
	// Error is that of the worst output, in its own unit, and Size the largest value it took.
	Output      string
	Error, Size float64
}

// share judges an output below 1 by its absolute error, as it may be zero by cancellation.
func (a Accuracy) share() float64 { return a.Error / max(a.Size, 1) }

func (a Accuracy) String() string {
	text := fmt.Sprintf("over %d steps, positions differ from double precision by up to %.1e of the size of the bodies", Steps, a.Motion)
	if a.Output != "" {
		text += fmt.Sprintf(", and the output %q by %.1e of values up to %.3g", a.Output, a.Error, a.Size)
	}
	return text
}

// Method returns the method of a system, scaled for float32. Index-1 suits it far
// better than index-3, whose accelerations carry the positions' rounding over h².
func Method(system *core.System) compile.Method {
	method := system.Source().Method
	method.Single, method.Solver = true, linalg.Unrolled{}
	return method
}

// Try runs the trial with the inputs at their defaults. Its error says why float32 will not do.
func Try(system *core.System) (Accuracy, error) {
	source := system.Source()
	e, err := source.Equations()
	if err != nil {
		return Accuracy{}, err
	}
	w, err := compile.NewWriter(e, Method(system))
	if err == nil {
		err = w.WriteEntries()
	}
	if err != nil {
		return Accuracy{}, err
	}
	p, layout, err := w.Finish()
	if err != nil {
		return Accuracy{}, err
	}
	t := trial{
		double: system.NewSimulator(), single: newMachine(p), layout: layout, variables: e.Variables,
		outputs: make([]Accuracy, len(layout.Output)),
	}
	if err := t.run(); err != nil {
		return Accuracy{}, fmt.Errorf("single precision cannot serve this model: %w; %s", err, advice)
	}
	accuracy := t.accuracy()
	if !(accuracy.Motion <= Worst && accuracy.share() <= Worst) {
		return accuracy, fmt.Errorf("single precision cannot serve this model: %s; %s", accuracy, advice)
	}
	return accuracy, nil
}

const advice = "use double precision, or bring its masses, lengths and stiffnesses closer together"

type trial struct {
	double    *core.Simulator
	single    *machine
	layout    *compile.Layout
	variables []coords.Variable
	motion    float64
	outputs   []Accuracy
}

func (t *trial) enter(entry, doing string) error {
	if t.single.enter(entry); t.single.memory[t.layout.Status] != compile.Fine {
		return fmt.Errorf("it fails to %s at t = %.6g s", doing, t.single.memory[t.layout.Time])
	}
	return nil
}

// run ends early, without an error, if the model fails in float64 too.
func (t *trial) run() error {
	t.single.enter(program.Derive)
	if err := t.enter(compile.Reset, "assemble"); err != nil {
		return err
	}
	for step := 0; ; step++ {
		if step%(Steps/samples) == 0 {
			if err := t.compare(); err != nil {
				return err
			}
		}
		if step == Steps || t.double.Step() != nil {
			return nil
		}
		if err := t.enter(compile.Step, "step"); err != nil {
			return err
		}
	}
}

func (t *trial) compare() error {
	exact := t.double.System().Layout().Position
	for i, slot := range t.layout.Position {
		t.motion = max(t.motion, math.Abs(t.single.memory[slot]-t.double.Memory()[exact[i]])/t.variables[i].Size)
	}
	var known compile.Level
	for i, output := range t.layout.Output {
		want, err := t.double.Output(i)
		if err != nil {
			continue
		}
		if known <= output.Level {
			if err := t.enter(output.Level.Entry(), "find its outputs"); err != nil {
				return err
			}
			known = output.Level + 1
		}
		a := &t.outputs[i]
		a.Output, a.Size = output.Name, max(a.Size, math.Abs(want))
		a.Error = max(a.Error, math.Abs(t.single.memory[t.layout.Outputs[i]]-want))
	}
	return nil
}

func (t *trial) accuracy() (worst Accuracy) {
	for _, a := range t.outputs {
		if !(a.share() <= worst.share()) && !math.IsNaN(worst.Error) {
			worst = a
		}
	}
	worst.Motion = t.motion
	return worst
}
