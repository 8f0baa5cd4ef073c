package observer

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"mbs/internal/chart"
	"mbs/internal/core"
	"mbs/internal/filter"
	"mbs/internal/suggest"
)

// Names returns the names of what the filter estimates: the positions, speeds and
// states, the unknown parameters and inputs, the forces, as in "force(crank.angle)",
// and the biases, as in "gyro.bias".
func (f *Filter) Names() []string { return f.program.Names() }

// Sensors returns the names of the sensors, in the order of their readings.
func (f *Filter) Sensors() (names []string) {
	for _, s := range f.program.Sensors {
		names = append(names, s.Name)
	}
	return names
}

// Estimates fills the lists, in the order of [Filter.Names], with the estimates and
// their standard deviations. Either may be nil. It does not allocate.
func (f *Filter) Estimates(values, deviations []float64) error {
	if err := f.run(f.entries.estimate); err != nil {
		return err
	}
	return errors.Join(chart.Give(values, f.estimates, "estimates"), chart.Give(deviations, f.deviations, "deviations"))
}

// Estimate returns one of [Filter.Names], with its standard deviation. It does not allocate.
func (f *Filter) Estimate(name string) (value, deviation float64, err error) {
	i, err := f.find(name)
	if err != nil {
		return 0, 0, err
	}
	return f.estimates[i], f.deviations[i], nil
}

// Set overwrites the estimate of one of [Filter.Names]. The covariance stays.
func (f *Filter) Set(name string, value float64) error {
	i, err := f.find(name)
	if err != nil {
		return err
	}
	if !core.Finite(value) {
		return fmt.Errorf("%q cannot be %g", name, value)
	}
	copy(f.target, f.estimates)
	f.target[i] = value
	if err = f.settle(); err == nil {
		f.sim.SetState(f.machine.State)
	}
	return err
}

// find renews the estimates, and returns the place of one.
func (f *Filter) find(name string) (int, error) {
	i := slices.IndexFunc(f.program.Quantities, func(q filter.Quantity) bool { return q.Name == name })
	if i < 0 {
		return 0, fmt.Errorf("the filter does not estimate %q%s", name, suggest.Choices(name, f.Names()))
	}
	return i, f.run(f.entries.estimate)
}

// Innovation returns how far a sensor's last reading was from its prediction, in
// standard deviations, and whether it was used: neither missing, which gives zero,
// nor beyond the gate. Sensors count from 0. If the model and its noises are right,
// innovations are independent, with mean 0 and variance 1.
func (f *Filter) Innovation(sensor int) (size float64, used bool) {
	return f.innovations[sensor], f.used[sensor] != 0
}

// Covariance returns that of the errors, in the order of [Filter.Names]. The error
// of an estimated force is given as the acceleration that it would cause.
func (f *Filter) Covariance() *mat.SymDense { return covariance(f.upper, f.diagonal) }

// covariance returns U D Uᵀ.
func covariance(upper, diagonal []float64) *mat.SymDense {
	p := mat.NewSymDense(len(diagonal), nil)
	for j, d := range diagonal {
		u := mat.NewVecDense(len(diagonal), nil)
		copy(u.RawVector().Data, upper[filter.UpperIndex(0, j):][:j])
		u.SetVec(j, 1)
		p.SymRankOne(p, d, u)
	}
	return p
}

// divideByUpper overwrites a row x with x U⁻¹.
func divideByUpper(x, upper []float64) {
	for j := range x {
		for i, u := range upper[filter.UpperIndex(0, j):][:j] {
			x[j] -= x[i] * u
		}
	}
}
