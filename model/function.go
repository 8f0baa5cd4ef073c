package model

import "strconv"

// Function is Go code that expressions can call. A vector argument arrives as
// its components. Several results are read as f(x)[0], f(x)[1] and so on, or
// together as a vector if there are as many as the model has dimensions.
//
// The code runs several times a step, at trial states, and for several simulators
// at once. It must depend on in alone, and keep neither slice.
type Function struct {
	Label
	// Arguments is the length of in; zero accepts any.
	Arguments int
	// Results is the length of out; zero means one.
	Results int
	// Evaluate fills out.
	Evaluate func(out, in []float64)
	// Derivatives sets partials[i·len(in)+j] to ∂out[i]/∂in[j]; they start at
	// zero. If it is nil they are found by central differences.
	Derivatives func(partials, in []float64)
}

// Scalar returns the function with f's one result.
func Scalar(f func(in []float64) float64) Function {
	return Function{Evaluate: func(out, in []float64) { out[0] = f(in) }}
}

// Function adds a function that expressions can call by name.
func (m *Model) Function(name string, f Function) *Function {
	f.Name = name
	return add(&m.Functions, f)
}

// Call adds a function under a name of its own choosing, and returns the
// expression that applies it. As an effort, a tension or a vector, that
// expression makes the function a force.
func (m *Model) Call(f Function, arguments ...Expr) Expr {
	name := "go_function_" + strconv.Itoa(len(m.Functions)+1)
	m.Function(name, f)
	return Expr(name + "(" + join(arguments) + ")")
}
