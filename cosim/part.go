package cosim

import "fmt"

// part is a subsystem at work.
type part struct {
	Part
	grid            grid
	inputs, outputs []string
	links           []link
	// courses is what the inputs follow in the latest step, and values is the outputs at its end.
	courses []Polynomial
	values  []float64
	// handed is the copy of courses that the subsystem gets, and might overwrite.
	handed  []Polynomial
	history []history
	meters  []*meter
	// steps counts the steps done, and published those that other parts may see.
	steps, published int64
	failure          *Error
}

func (p *part) time() float64 { return p.grid.time(p.steps) }

// call advances the subsystem to t, and checks what it returns.
func (p *part) call(t float64) error {
	copy(p.handed, p.courses)
	if err := p.Subsystem.Advance(t, p.handed, p.values); err != nil {
		return err
	}
	for i, value := range p.values {
		if !finite(value) {
			return &notFinite{p.outputs[i], value}
		}
	}
	return nil
}

type notFinite struct {
	output string
	value  float64
}

func (e *notFinite) Error() string {
	return fmt.Sprintf("output %q is %g; check its equations, or try shorter steps if the coupling is unstable", e.output, e.value)
}

// step takes one step, and reports whether it succeeded. If blind, it sees no sample later than its start.
func (p *part) step(blind bool) bool {
	start, end := p.time(), p.grid.time(p.steps+1)
	for i := range p.links {
		l := &p.links[i]
		newest := l.source.published
		if blind {
			newest = l.source.grid.before(start)
		}
		c := l.course(start, end, newest)
		if !finite(c[0] + c[1] + c[2] + c[3]) {
			return p.fail(fmt.Errorf("input %q has overflowed; the coupling is unstable, so try shorter steps or a lower order", p.inputs[l.input]))
		}
		before, _, _ := p.courses[l.input].At(p.Step)
		l.growth.see(p.steps, before, c[0])
		p.courses[l.input] = c
	}
	if err := p.call(end); err != nil {
		return p.fail(err)
	}
	p.steps++
	p.store()
	for _, m := range p.meters {
		m.add(end - start)
	}
	return true
}

func (p *part) store() {
	for i, value := range p.values {
		p.history[i].set(p.steps, value)
	}
}

func (p *part) fail(err error) bool {
	p.failure = &Error{Part: p.Name, Time: p.time(), Err: err}
	return false
}
