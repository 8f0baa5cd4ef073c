package cosim

import (
	"fmt"
	"math"
)

// meter sums the work that one part receives through a bond, as that part sees it:
// from its own output and from the polynomial that its input followed.
type meter struct {
	part          *part
	output, input int
	kind          BondKind
	stiffness     float64
	givesEffort   bool
	// work is the sum in J at each of the part's instants.
	work history
	// displaced is the input at the ends of the latest steps, on the force's side of a ForceDisplacement bond.
	displaced history
	// least and most bound the work up to the instant scanned.
	least, most float64
	scanned     int64
}

func (m *meter) attach(b Bond, own, other signal) error {
	for _, l := range own.part.links {
		if l.source == other.part && l.output == other.index {
			m.part, m.output, m.input, m.kind, m.stiffness = own.part, own.index, l.input, b.Kind, b.Stiffness
			own.part.meters = append(own.part.meters, m)
			return nil
		}
	}
	return fmt.Errorf("%q is not connected to an input of %q", other.part.Name+"."+other.part.outputs[other.index], own.part.Name)
}

// beginDisplaced prepares the force's side of a ForceDisplacement bond. If the stiffness
// −∂e/∂x̃ is not given, it moves the input a little and back, with time standing still.
func (m *meter) beginDisplaced() error {
	p := m.part
	x, force := p.courses[m.input][0], p.values[m.output]
	m.displaced = make(history, mostOrder+1)
	m.displaced.set(0, x)
	if m.stiffness != 0 {
		return nil
	}
	δ := 1e-6 * (1 + math.Abs(x))
	p.courses[m.input][0] = x + δ
	err := p.call(0)
	if err == nil {
		m.stiffness, p.courses[m.input][0] = (force-p.values[m.output])/δ, x
		err = p.call(0)
	}
	if err != nil {
		return &Error{Part: p.Name, Err: fmt.Errorf("measuring a bond's stiffness, which you can give instead: %w", err)}
	}
	return nil
}

// add counts the step of h seconds just taken. Within it, the output is taken to follow the cubic through its latest samples.
func (m *meter) add(h float64) {
	p := m.part
	start, order := float64(p.steps-1), min(mostOrder, p.steps)
	y, u := p.history[m.output].through(p.Step, start, p.steps, 1, order), p.courses[m.input]
	var work float64
	switch {
	case m.kind == DisplacementDisplacement: // k (x̃ − x) dx
		work = m.stiffness * integral(u.plus(-1, y), y.derivative(), h)
	case m.kind == EffortFlow && m.givesEffort: // −e f̃ dt
		work = -integral(y, u, h)
	case m.kind == EffortFlow: // ẽ f dt
		work = integral(u, y, h)
	case m.givesEffort: // −e dx̃
		// Where x̃ jumps between steps, so does the force, by k times as much. No sample shows that.
		final, _, _ := u.At(h)
		m.displaced.set(p.steps, final)
		smooth := m.displaced.through(p.Step, start, p.steps, 1, order)
		force := y.plus(m.stiffness, smooth.plus(-1, u))
		work = -integral(force, u.derivative(), h) - (y[0]+force[0])/2*(u[0]-m.displaced.at(p.steps-1))
	default: // ẽ dx
		work = integral(u, y.derivative(), h)
	}
	m.work.set(p.steps, m.work.at(p.steps-1)+work)
}

// received returns the work up to t, and takes it into the bounds.
func (m *meter) received(t float64) float64 {
	x := m.part.grid.position(t)
	for m.scanned < int64(x) {
		m.scanned++
		work := m.work.at(m.scanned)
		m.least, m.most = min(m.least, work), max(m.most, work)
	}
	return m.work.between(x)
}

func (m *meter) own(t float64) float64 {
	return m.part.history[m.output].between(m.part.grid.position(t))
}

// plus returns p + factor·q.
func (p Polynomial) plus(factor float64, q Polynomial) Polynomial {
	return Polynomial{p[0] + factor*q[0], p[1] + factor*q[1], p[2] + factor*q[2], p[3] + factor*q[3]}
}

func (p Polynomial) derivative() Polynomial { return Polynomial{p[1], 2 * p[2], 3 * p[3]} }

// integral returns ∫ a b dτ from 0 to h.
func integral(a, b Polynomial, h float64) float64 {
	return h * (a[0]*b[0] +
		h*((a[0]*b[1]+a[1]*b[0])*(1.0/2)+
			h*((a[0]*b[2]+a[1]*b[1]+a[2]*b[0])*(1.0/3)+
				h*((a[0]*b[3]+a[1]*b[2]+a[2]*b[1]+a[3]*b[0])*(1.0/4)+
					h*((a[1]*b[3]+a[2]*b[2]+a[3]*b[1])*(1.0/5)+
						h*((a[2]*b[3]+a[3]*b[2])*(1.0/6)+
							h*a[3]*b[3]*(1.0/7)))))))
}
