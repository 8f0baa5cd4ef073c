package cosim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"mbs/internal/crew"
	"mbs/internal/record"
)

// Master runs a coupled system. It is for one goroutine at a time.
type Master struct {
	*directory
	options Options
	given   []Part
	// order lists the parts with the one that is kept furthest ahead first.
	order             []*part
	shortest, longest float64
	bonds             []*bond
	crew              *crew.Crew
	round             round
	time              float64
	failure           error
	closed            bool
}

// New checks a system and brings its signals into agreement at t = 0, also where
// outputs depend directly on inputs.
//
// The master owns the subsystems: [Master.Close] closes them, and so does New if it fails.
func New(system System, options Options) (*Master, error) {
	m := &Master{options: options, given: slices.Clone(system.Parts)}
	if err := m.prepare(system); err != nil {
		_ = m.Close() // the first error is the one to mend
		return nil, err
	}
	return m, nil
}

func (m *Master) prepare(system System) (err error) {
	switch o := m.options; {
	case !o.Scheme.valid():
		return fmt.Errorf("unknown scheme %d; use cosim.SlowestFirst, cosim.FastestFirst or cosim.Jacobi", int(o.Scheme))
	case o.Parallel && o.Scheme != Jacobi:
		return fmt.Errorf("the scheme %s steps one subsystem after another; only %s can run in parallel", o.Scheme, Jacobi)
	case !(o.Tolerance >= 0):
		return fmt.Errorf("the tolerance is %g; it must be positive", o.Tolerance)
	}
	m.options.Tolerance = cmp.Or(m.options.Tolerance, defaultTolerance)
	if m.directory, err = newDirectory(system.Parts); err != nil {
		return err
	}
	if err := m.wire(system.Connections, system.Constants); err != nil {
		return err
	}
	for _, given := range system.Bonds {
		b, err := m.newBond(given)
		if err != nil {
			return fmt.Errorf("bond of %q and %q: %w", given.Effort, given.Flow, err)
		}
		m.bonds = append(m.bonds, b)
	}
	if err := m.reserve(); err != nil {
		return err
	}
	m.arrange()
	if err := start(m.parts); err != nil {
		return err
	}
	for _, b := range m.bonds {
		if err := b.begin(); err != nil {
			return err
		}
	}
	return nil
}

// Time returns the time in s that [Master.AdvanceTo] or [Master.Record] last reached.
func (m *Master) Time() float64 { return m.time }

// AdvanceTo steps until every part has reached t seconds. Parts keep to their own
// steps, so they may pass t.
//
// If a part fails, the error is an *[Error], and the master can go no further. If ctx
// ends, it returns ctx's error after the step in hand, and may be called again.
// Either way, the time and the outputs are those of the last instant that all parts reached.
func (m *Master) AdvanceTo(ctx context.Context, t float64) error {
	switch {
	case m.closed:
		return errors.New("the co-simulation is closed")
	case !(t >= m.time && t <= record.MostSteps*m.shortest):
		return fmt.Errorf("cannot advance from t = %g s to t = %g s: the time must lie ahead, within %g steps", m.time, t, record.MostSteps)
	}
	for !m.reached(t) {
		if err := cmp.Or(m.failure, ctx.Err()); err != nil {
			m.time = max(m.time, m.laggard().time())
			return err
		}
		if m.options.Scheme == Jacobi {
			m.stepTogether(ctx)
		} else {
			m.stepInTurn(ctx, len(m.order)-1)
		}
		m.watch()
	}
	m.time = t
	return nil
}

// Close closes the subsystems that are an [io.Closer], and returns their errors.
// The outputs and residuals can still be read. A second call does nothing.
func (m *Master) Close() error {
	if m.closed {
		return nil
	}
	m.closed, m.crew = true, nil
	var failures []error
	done := map[Subsystem]bool{}
	for _, p := range slices.Backward(m.given) {
		closer, ok := p.Subsystem.(io.Closer)
		if hasIdentity(p.Subsystem) {
			ok, done[p.Subsystem] = ok && !done[p.Subsystem], true
		}
		if !ok {
			continue
		}
		if err := closer.Close(); err != nil {
			failures = append(failures, fmt.Errorf("closing subsystem %q: %w", p.Name, err))
		}
	}
	return errors.Join(failures...)
}
