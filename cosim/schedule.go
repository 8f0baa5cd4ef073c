package cosim

import (
	"cmp"
	"context"
	"slices"

	"mbs/internal/crew"
)

// arrange puts the parts in the scheme's order.
func (m *Master) arrange() {
	m.order = slices.SortedStableFunc(slices.Values(m.parts), func(a, b *part) int {
		if m.options.Scheme == FastestFirst {
			a, b = b, a
		}
		return cmp.Compare(b.Step, a.Step)
	})
	first, last := m.order[0].Step, m.order[len(m.order)-1].Step
	m.shortest, m.longest = min(first, last), max(first, last)
	m.round.parts = m.order
	if m.options.Parallel {
		m.crew = crew.New(len(m.parts))
	}
}

// laggard returns a part that no other is behind.
func (m *Master) laggard() *part {
	last := m.order[len(m.order)-1]
	if m.options.Scheme == Jacobi {
		for _, p := range m.order {
			if p.time() < last.time() {
				last = p
			}
		}
	}
	return last
}

func (m *Master) reached(t float64) bool {
	for _, p := range slices.Backward(m.order) {
		if !p.reached(t) {
			return false
		}
	}
	return true
}

func (p *part) reached(t float64) bool { return float64(p.steps) >= p.grid.position(t) }

// stepInTurn takes one step of part i of the order, once those before it have
// reached that step's end. It reports whether it did.
func (m *Master) stepInTurn(ctx context.Context, i int) bool {
	p := m.order[i]
	for end := p.grid.time(p.steps + 1); i > 0 && !m.order[i-1].reached(end); {
		if !m.stepInTurn(ctx, i-1) || ctx.Err() != nil {
			return false
		}
	}
	if !p.step(false) {
		m.failure = p.failure
		return false
	}
	p.published = p.steps
	return true
}

// round is a job in which each part takes all the steps that start before the horizon and
// need no sample from this same round. So a fast part does its many steps while a slow one does one.
type round struct {
	ctx     context.Context
	parts   []*part
	horizon float64
}

// Do steps one part.
func (r *round) Do(i, _ int) {
	p := r.parts[i]
	for !p.reached(r.horizon) && p.supplied() && r.ctx.Err() == nil {
		if !p.step(true) {
			return
		}
	}
}

// supplied reports whether the samples up to the part's time are there.
func (p *part) supplied() bool {
	now := p.time()
	for i := range p.links {
		if source := p.links[i].source; source != p && source.grid.before(now) > source.published {
			return false
		}
	}
	return true
}

func (m *Master) stepTogether(ctx context.Context) {
	slowest := m.order[0].grid
	m.round.ctx, m.round.horizon = ctx, slowest.time(slowest.before(m.laggard().time())+1)
	m.crew.Run(&m.round, len(m.order))
	m.round.ctx = nil
	for _, p := range m.order {
		p.published = p.steps
	}
	m.failure = firstFailure(m.parts)
}
