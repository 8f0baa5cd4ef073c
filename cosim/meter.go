package cosim

import "fmt"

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
	// previous is the input at the end of the step before.
	previous float64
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

// add counts the step just taken. Within it, the output is taken to follow the cubic through its latest samples.
func (m *meter) add(start, end float64) {
	p, h := m.part, end-start
	order := min(mostOrder, p.steps)
	y, u := p.history[m.output].through(p.grid, start, p.steps, order, order), p.courses[m.input]
	var work float64
	switch {
	case m.kind == DisplacementDisplacement: // k (x̃ − x) dx
		work = m.stiffness * integral(Polynomial{u[0] - y[0], u[1] - y[1], u[2] - y[2], u[3] - y[3]}, y.derivative(), h)
	case m.kind == EffortFlow && m.givesEffort: // −e f̃ dt
		work = -integral(y, u, h)
	case m.kind == EffortFlow: // ẽ f dt
		work = integral(u, y, h)
	case m.givesEffort: // −e dx̃, with the jump of x̃ at the step's start
		work = -integral(y, u.derivative(), h) - y[0]*(u[0]-m.previous)
		m.previous, _, _ = u.At(h)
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
