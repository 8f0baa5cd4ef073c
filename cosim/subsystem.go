package cosim

// Subsystem is one part of a coupled system. It starts at t = 0 and keeps its own state.
// One that holds a resource also implements [io.Closer].
type Subsystem interface {
	// Signals names the inputs and the outputs, in the order that Advance uses.
	Signals() (inputs, outputs []string)
	// Advance runs from the subsystem's present time to t seconds, with each input
	// following its polynomial, and then stores the outputs at t. If t is the present
	// time, it only applies the inputs and reads the outputs. It keeps neither slice.
	Advance(t float64, inputs []Polynomial, outputs []float64) error
}

// Polynomial is the course of an input over one call of Advance:
// p[0] + p[1]·τ + p[2]·τ² + p[3]·τ³, where τ is the time in seconds since that call's start.
type Polynomial [4]float64

// At returns the value at τ, with its first and second derivatives.
func (p Polynomial) At(τ float64) (value, rate, acceleration float64) {
	return p[0] + τ*(p[1]+τ*(p[2]+τ*p[3])), p[1] + τ*(2*p[2]+3*τ*p[3]), 2*p[2] + 6*τ*p[3]
}
