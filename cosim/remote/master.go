package remote

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"mbs/cosim"
	"mbs/model"
)

// Subsystem is a [cosim.Subsystem] in another process. It is for one goroutine at a time.
type Subsystem struct {
	conn        *Conn
	description description
	values      []float64
}

// Subsystem makes this end the master of the subsystem that the peer serves.
func (c *Conn) Subsystem() (*Subsystem, error) {
	if err := c.greet(roleMaster, roleSubsystem); err != nil {
		return nil, err
	}
	body, err := c.receive(kindDescription, -1)
	if err != nil {
		return nil, c.fail(err)
	}
	d, err := parseDescription(body)
	if err != nil {
		return nil, c.fail(fmt.Errorf("sent a bad description: %w", err))
	}
	return &Subsystem{conn: c, description: d, values: make([]float64, len(d.outputs))}, nil
}

// Signals implements [cosim.Subsystem].
func (s *Subsystem) Signals() (inputs, outputs []string) {
	return slices.Clone(s.description.inputs), slices.Clone(s.description.outputs)
}

// Defaults implements [cosim.Defaulter].
func (s *Subsystem) Defaults() []float64 { return slices.Clone(s.description.defaults) }

// StepSize returns the step in s that the peer suggests, or zero.
func (s *Subsystem) StepSize() float64 { return s.description.step }

// Advance implements [cosim.Subsystem], in one round trip. After a failure the outputs
// are as they were, the connection is closed, and every call returns that error.
func (s *Subsystem) Advance(t float64, inputs []cosim.Polynomial, outputs []float64) error {
	c, d := s.conn, &s.description
	if len(inputs) != len(d.inputs) || len(outputs) != len(d.outputs) {
		return fmt.Errorf("peer %s has %d inputs and %d outputs, not %d and %d", c.socket.RemoteAddr(), len(d.inputs), len(d.outputs), len(inputs), len(outputs))
	}
	c.begin(kindAdvance)
	c.sent = appendFloats(c.sent, t)
	for i := range inputs {
		c.sent = appendFloats(c.sent, inputs[i][:]...)
	}
	if err := c.call(s.values); err != nil {
		return err
	}
	for i, y := range s.values {
		if !finite(y) {
			return c.fail(fmt.Errorf("sent %g for output %q", y, d.outputs[i]))
		}
	}
	copy(outputs, s.values)
	return nil
}

// Close is [Conn.Close].
func (s *Subsystem) Close() error { return s.conn.Close() }

// call sends the request in c.sent, and fills values from the answer.
func (c *Conn) call(values []float64) error {
	if err := c.send(); err != nil {
		return c.fail(err)
	}
	body, err := c.receive(kindValues, 8*len(values))
	if err != nil {
		return c.fail(err)
	}
	if c.reader.Buffered() > 0 { // or else every later answer would belong to an earlier call
		return c.fail(errors.New("broke the protocol: it sent more than one answer to a call"))
	}
	takeFloats(values, body)
	return nil
}

// Function is a function that another process computes. Goroutines may share it; their calls take turns.
type Function struct {
	mutex              sync.Mutex
	conn               *Conn
	arguments, results int
}

// Function makes this end the caller of the function that the peer serves.
func (c *Conn) Function() (*Function, error) {
	if err := c.greet(roleMaster, roleFunction); err != nil {
		return nil, err
	}
	body, err := c.receive(kindDescription, 8)
	if err != nil {
		return nil, c.fail(err)
	}
	arguments, results, err := parseCounts(body)
	if err == nil && (arguments == 0 || results == 0) {
		err = errors.New("a function needs an argument and a result")
	}
	if err != nil {
		return nil, c.fail(fmt.Errorf("sent a bad description: %w", err))
	}
	return &Function{conn: c, arguments: arguments, results: results}, nil
}

// Model returns the function for [model.Model.Function] or [model.Model.Call]. Each evaluation
// is a round trip, and derivatives are found by differences.
//
// If the peer fails, the results are NaN. The simulator then refuses the step and
// keeps its state, and [Function.Err] gives the cause.
func (f *Function) Model() model.Function {
	return model.Function{Arguments: f.arguments, Results: f.results, Evaluate: f.evaluate}
}

func (f *Function) evaluate(out, in []float64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.conn.begin(kindEvaluate)
	f.conn.sent = appendFloats(f.conn.sent, in...)
	if f.conn.call(out) != nil {
		for i := range out {
			out[i] = math.NaN()
		}
	}
}

// Err returns the failure that ended the connection, or nil.
func (f *Function) Err() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.conn.failure
}

// Close is [Conn.Close].
func (f *Function) Close() error { return f.conn.Close() }
