package remote

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"mbs/cosim"
	"mbs/model"
)

// Serve lets the peer be the master of a subsystem, which it neither closes nor resets.
// It passes on the subsystem's defaults and step size, if it has them.
//
// It returns nil when the master closes the connection between calls, however long it pauses there.
// An error of the subsystem is sent to the master, and returned. In every case the connection ends.
func (c *Conn) Serve(subsystem cosim.Subsystem) error {
	if err := c.greet(roleSubsystem, roleMaster); err != nil {
		return err
	}
	if subsystem == nil {
		return c.refuse(errors.New("the subsystem is nil"))
	}
	d := describe(subsystem)
	if err := d.check(); err != nil {
		return c.refuse(fmt.Errorf("the subsystem cannot be served: %w", err))
	}
	c.begin(kindDescription)
	c.sent = d.append(c.sent)

	now, inputs, outputs := 0.0, make([]cosim.Polynomial, len(d.inputs)), make([]float64, len(d.outputs))
	return c.answer(kindAdvance, 8+32*len(inputs), outputs, func(body []byte) error {
		var t [1]float64
		if body = takeFloats(t[:], body); !finite(t[0]) || t[0] < now {
			return fmt.Errorf("cannot advance from t = %g s to %g s", now, t[0])
		}
		for i := range inputs {
			body = takeFloats(inputs[i][:], body)
			if p := &inputs[i]; !finite(p[0]) || !finite(p[1]) || !finite(p[2]) || !finite(p[3]) {
				return fmt.Errorf("input %q is not finite", d.inputs[i])
			}
		}
		now = t[0]
		return subsystem.Advance(now, inputs, outputs)
	})
}

func describe(subsystem cosim.Subsystem) (d description) {
	d.inputs, d.outputs = subsystem.Signals()
	if s, ok := subsystem.(interface{ StepSize() float64 }); ok {
		d.step = s.StepSize()
	}
	if s, ok := subsystem.(cosim.Defaulter); ok {
		d.defaults = s.Defaults()
	}
	if d.defaults == nil {
		d.defaults = slices.Repeat([]float64{math.NaN()}, len(d.inputs))
	}
	return d
}

// ServeFunction lets the peer evaluate a function, which must state its Arguments. It returns as [Conn.Serve] does.
func (c *Conn) ServeFunction(f model.Function) error {
	if err := c.greet(roleFunction, roleMaster); err != nil {
		return err
	}
	if f.Evaluate == nil || f.Arguments < 1 || f.Results < 0 || max(f.Arguments, f.Results) > mostSignals {
		return c.refuse(fmt.Errorf("a served function needs Evaluate, and Arguments and Results of 1 to %d", mostSignals))
	}
	in, out := make([]float64, f.Arguments), make([]float64, max(f.Results, 1))
	c.begin(kindDescription)
	c.sent = appendCounts(c.sent, len(in), len(out))
	return c.answer(kindEvaluate, 8*len(in), out, func(body []byte) error {
		takeFloats(in, body)
		f.Evaluate(out, in)
		return nil
	})
}

// answer sends the description in c.sent, and then the values that compute leaves for each request.
func (c *Conn) answer(request kind, size int, values []float64, compute func(body []byte) error) error {
	for {
		if err := c.send(); err != nil {
			return c.fail(err)
		}
		_ = c.socket.SetReadDeadline(time.Time{}) // the master owes nothing until it begins a message
		if _, err := c.reader.Peek(1); errors.Is(err, io.EOF) {
			return c.Close()
		} else if err != nil {
			return c.fail(err)
		}
		if c.reader.Buffered() < headerBytes+size {
			c.startClock()
		}
		body, err := c.receive(request, size)
		if err != nil {
			c.complain(fmt.Errorf("the master %w", err))
			return c.fail(err)
		}
		if err := compute(body); err != nil {
			return c.refuse(err)
		}
		c.begin(kindValues)
		c.sent = appendFloats(c.sent, values...)
	}
}

// complain tells the peer why the connection is about to end, if it still listens.
func (c *Conn) complain(err error) {
	text := err.Error()
	c.begin(kindError)
	c.sent = append(c.sent, text[:min(len(text), mostErrorBytes)]...)
	_ = c.send()
}

// refuse ends the connection for a failure at this end.
func (c *Conn) refuse(err error) error {
	c.complain(err)
	return c.end(fmt.Errorf("serving peer %s: %w", c.socket.RemoteAddr(), err))
}
