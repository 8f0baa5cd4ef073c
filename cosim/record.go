package cosim

import (
	"cmp"
	"context"
	"errors"

	"mbs/internal/record"
)

// Output is a handle on one output of one part.
type Output struct {
	master *Master
	signal signal
}

// Output looks up an output by its name, "part.signal".
func (m *Master) Output(name string) (Output, error) {
	s, err := m.output(name)
	return Output{m, s}, err
}

// Value returns the output at the master's time. Between two instants of its part, it
// lies on the straight line through their samples.
func (y Output) Value() float64 {
	p := y.signal.part
	return p.history[y.signal.index].between(min(p.grid.position(y.master.time), float64(p.steps)))
}

// Outputs returns the names of all outputs, in the order of the parts.
func (m *Master) Outputs() []string {
	var names []string
	for _, p := range m.parts {
		for _, name := range p.outputs {
			names = append(names, p.Name+"."+name)
		}
	}
	return names
}

// Recording says what [Master.Record] delivers.
type Recording struct {
	// Signals names the outputs. None means all of [Master.Outputs].
	Signals []string
	// Until is the time in s that no row passes.
	Until float64
	// Interval is the time in s between rows. The default is the longest step.
	Interval float64
}

// Record advances, and calls row at each multiple of the interval from the present time on.
// The row must not keep its slice. Rows are delivered as they are reached, so those before an
// error are not lost. An error from row ends the run, and is returned.
func (m *Master) Record(ctx context.Context, r Recording, row func(t float64, values []float64) error) error {
	if row == nil {
		return errors.New("the function for the rows is nil; AdvanceTo runs without them")
	}
	if len(r.Signals) == 0 {
		r.Signals = m.Outputs()
	}
	outputs, values := make([]Output, len(r.Signals)), make([]float64, len(r.Signals))
	for i, name := range r.Signals {
		var err error
		if outputs[i], err = m.Output(name); err != nil {
			return err
		}
	}
	interval := cmp.Or(r.Interval, m.longest)
	plan, err := record.NewPlan(r.Until, interval, interval)
	if err != nil {
		return err
	}
	if r.Until < m.time {
		return m.AdvanceTo(ctx, r.Until)
	}
	for k := newGrid(interval).after(m.time); k < plan.Rows; k++ {
		t := plan.Time(k)
		if err := cmp.Or(ctx.Err(), m.AdvanceTo(ctx, max(t, m.time))); err != nil {
			return err
		}
		for i, y := range outputs {
			values[i] = y.Value()
		}
		if err := row(t, values); err != nil {
			return err
		}
	}
	return nil
}
