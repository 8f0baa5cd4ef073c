package cosim

import "fmt"

// System describes a coupled system. A signal is named "part.signal".
//
// Each input takes one connection or one constant. With neither it keeps its
// default, if the subsystem is a [Defaulter], and is an error otherwise.
type System struct {
	Parts       []Part
	Connections []Connection
	// Constants holds inputs at fixed values.
	Constants map[string]float64
	// Bonds are the interfaces at which the coupling error is measured.
	Bonds []Bond
}

// Part is a subsystem with a name and a rate.
type Part struct {
	// Name has no dot.
	Name      string
	Subsystem Subsystem
	// Step is the time in s between exchanges of its signals. Zero takes the result of
	// the subsystem's method StepSize() float64, which a simulator has.
	Step float64
}

// Defaulter is a [Subsystem] whose inputs may be left unconnected.
type Defaulter interface {
	// Defaults returns a value for each input, NaN for one that has none; or nil if none has.
	Defaults() []float64
}

// Connection feeds an output to an input.
type Connection struct {
	From, To string
	// Order is the degree of the input's polynomial, from 0 (held) to 3. It interpolates
	// if the source is ahead and extrapolates if not. The first steps, which have too
	// few samples behind them, take a lower one.
	Order int
	// Smooth fits the polynomial to the source's means over the receiver's steps, not to
	// single samples. It has no effect unless the source has the shorter step.
	Smooth bool
}

// Scheme says which part steps first. Parts of equal step go in the order listed.
type Scheme int

// The schemes.
const (
	// SlowestFirst keeps slow parts ahead: they extrapolate, and fast ones interpolate.
	SlowestFirst Scheme = iota
	// FastestFirst keeps fast parts ahead: they extrapolate, and slow ones interpolate.
	FastestFirst
	// Jacobi lets each step see only the samples up to its start, so all parts extrapolate.
	Jacobi
)

func (s Scheme) valid() bool { return s >= SlowestFirst && s <= Jacobi }

// String returns "slowest-first", "fastest-first" or "jacobi".
func (s Scheme) String() string {
	if !s.valid() {
		return fmt.Sprintf("Scheme(%d)", int(s))
	}
	return [...]string{"slowest-first", "fastest-first", "jacobi"}[s]
}

// Options choose how a system is run. The zero value works.
type Options struct {
	Scheme Scheme
	// Parallel steps the parts on goroutines of their own, with the same results. It needs [Jacobi].
	Parallel bool
	// Warn, if not nil, is called once for each bond whose [Residual.Share] stays above
	// the tolerance. It runs on the caller's goroutine, between steps.
	Warn func(Residual)
	// Tolerance is that share. The default is 0.1.
	Tolerance float64
}

// Error is the failure of one part.
type Error struct {
	Part string
	// Time is the start, in s, of the step that failed.
	Time float64
	Err  error
}

func (e *Error) Error() string {
	return fmt.Sprintf("subsystem %q at t = %.10g s: %v", e.Part, e.Time, e.Err)
}

// Unwrap returns the subsystem's own error.
func (e *Error) Unwrap() error { return e.Err }
