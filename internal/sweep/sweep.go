// Package sweep simulates a model over a grid of parameters, many cases at once.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"mbs"
	"mbs/internal/core"
	"mbs/internal/record"
)

const (
	// A batch has at most mostLanes lanes, and as few as keep their states within mostSlots.
	mostLanes, mostSlots = 256, 1 << 20
	// burst is the most steps between two looks at the context.
	burst = 200
)

// Sweep is a grid of cases, each of which follows the plan.
type Sweep struct {
	System *mbs.System
	Grid   Grid
	Plan   record.Plan
	// EveryRow asks for the outputs at every row of the plan, and not only at the last.
	EveryRow bool
	Threads  int
	// Progress, if not nil, is told the share of the cases that is done.
	Progress func(share float64)
}

// Case is the result for one point of the grid.
type Case struct {
	Values []float64
	// Time is how far the case got, in s. If Err is not nil, Outputs has no meaning.
	Time    float64
	Outputs []Statistics
	Err     error
}

// Statistics describes an output over the rows that were read.
type Statistics struct {
	Final, Min, Max, Mean, RMS float64
	rows                       float64
}

func (s *Statistics) add(value float64) {
	if s.rows++; s.rows == 1 {
		s.Min, s.Max = value, value
	}
	s.Final, s.Min, s.Max = value, min(s.Min, value), max(s.Max, value)
	s.Mean += value/s.rows - s.Mean/s.rows
	s.RMS = math.Hypot(s.RMS*math.Sqrt(1-1/s.rows), value/math.Sqrt(s.rows))
}

// Run reports the cases in the grid's order. One that fails spares the others.
func (s Sweep) Run(ctx context.Context, report func(Case) error) error {
	total := s.Grid.Len()
	lanes := max(8, min(mostLanes, mostSlots/(*core.System)(s.System).Program().State))
	for first := 0; first < total; first += lanes {
		cases := make([]Case, min(lanes, total-first))
		var shared []*Case
		var starts []*mbs.Simulator
		for i := range cases {
			c := &cases[i]
			c.Values = s.Grid.at(first + i)
			if sim, err := s.start(c.Values); err == nil {
				shared, starts = append(shared, c), append(starts, sim)
			} else if err := s.runApart(ctx, c); err != nil {
				return err
			}
		}
		if err := s.simulate(ctx, starts, shared); err != nil {
			return err
		}
		for _, c := range cases {
			if err := report(c); err != nil {
				return err
			}
		}
		if s.Progress != nil {
			s.Progress(float64(first+len(cases)) / float64(total))
		}
	}
	return nil
}

// start returns a simulator with a case's values, unless the compiled system refuses them.
func (s Sweep) start(values []float64) (*mbs.Simulator, error) {
	sim, parameters := s.System.NewSimulator(), map[string]float64{}
	for k, axis := range s.Grid {
		if !slices.Contains((*core.System)(s.System).Layout().InputNames, axis.Name) {
			parameters[axis.Name] = values[k]
		}
	}
	if err := sim.SetParameters(parameters); err != nil {
		return nil, err
	}
	for k, axis := range s.Grid {
		if _, isParameter := parameters[axis.Name]; !isParameter {
			input, err := sim.Input(axis.Name)
			if err != nil {
				return nil, err
			}
			input.Set(values[k])
		}
	}
	return sim, nil
}

// runApart compiles the model for one case. That serves a parameter that shapes
// the model, and for a value that is plainly wrong it gives the model's own error.
func (s Sweep) runApart(ctx context.Context, c *Case) error {
	m := (*core.System)(s.System).Source().Model.Clone()
	for k, axis := range s.Grid {
		if c.Err = m.Set(axis.Name, c.Values[k]); c.Err != nil {
			return nil
		}
	}
	sim, err := mbs.New(m, s.System.Options())
	if c.Err = err; err != nil {
		return interruption(ctx)
	}
	return s.simulate(ctx, []*mbs.Simulator{sim}, []*Case{c})
}

func interruption(ctx context.Context) error {
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return nil
}

// simulate runs cases from their starts, which are of one system.
func (s Sweep) simulate(ctx context.Context, starts []*mbs.Simulator, cases []*Case) error {
	if len(cases) == 0 {
		return nil
	}
	batch, err := starts[0].System().NewBatch(len(cases), mbs.BatchOptions{Threads: s.Threads})
	if err != nil {
		return err
	}
	var outputs []mbs.BatchOutput
	for _, name := range s.System.Summary().Outputs {
		output, err := batch.Output(name)
		if err != nil { // a model that was compiled apart may lack it
			cases[0].Err = err
			return nil
		}
		outputs = append(outputs, output)
	}
	for lane, sim := range starts {
		cases[lane].Outputs = make([]Statistics, len(outputs))
		if err := cmp.Or(sim.SetStepSize(s.Plan.Step), batch.CopyFrom(lane, sim)); err != nil {
			return err
		}
	}
	for done, total := int64(0), s.Plan.Steps(); ; {
		if done == total || s.EveryRow && done%s.Plan.Stride == 0 {
			read(outputs, cases, s.Plan.Time(done/s.Plan.Stride))
		}
		if err := interruption(ctx); err != nil || done == total || !slices.ContainsFunc(cases, func(c *Case) bool { return c.Err == nil }) {
			return err
		}
		steps := min(burst, total-done)
		if s.EveryRow {
			steps = min(steps, s.Plan.Stride-done%s.Plan.Stride)
		}
		if done += steps; batch.Step(int(steps)) == nil {
			continue
		}
		for lane, c := range cases {
			if c.Err == nil && batch.Err(lane) != nil {
				c.Time, c.Err = batch.Time(lane), batch.Err(lane)
			}
		}
	}
}

func read(outputs []mbs.BatchOutput, cases []*Case, time float64) {
	for lane, c := range cases {
		if c.Err == nil {
			c.Time = time
		}
		for i := 0; i < len(outputs) && c.Err == nil; i++ {
			var value float64
			value, c.Err = outputs[i].Read(lane)
			c.Outputs[i].add(value)
		}
	}
}
