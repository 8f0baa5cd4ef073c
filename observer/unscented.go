package observer

import (
	"fmt"
	"math"

	"mbs/internal/core"
	"mbs/internal/filter"
)

// unscented draws 2n + 1 sigma points: a pair for each column of U √(nD), and last
// the estimate itself. They step side by side in a batch, on the calling thread.
// The program then weighs what they show as it does for the other filters.
type unscented struct {
	*Filter
	n     int
	batch *core.Batch
	sense int
	// These are ports of the machine.
	spread, expected, regression, scatter []float64
	// sensed has the readings of each point.
	centre, mean, sensed, state []float64
}

func newUnscented(f *Filter) (*unscented, error) {
	n, port := len(f.diagonal), f.machine.Port
	batch, err := f.program.System.NewBatch(2*n+1, 1)
	return &unscented{
		Filter: f, n: n, batch: batch, sense: f.program.Entry(filter.Sense),
		spread: port(filter.Spread), expected: port(filter.Expected), regression: port(filter.Regression), scatter: port(filter.Scatter),
		centre: make([]float64, n), mean: make([]float64, n), sensed: make([]float64, (2*n+1)*len(f.readings)),
		state: make([]float64, len(f.sim.State())),
	}, err
}

// reach returns the multiple of column j of U at which its pair of points lies.
func (u *unscented) reach(j int) float64 { return math.Sqrt(float64(u.n) * u.diagonal[j]) }

// visit puts the machine at each point in turn, and leaves it at the estimate.
func (u *unscented) visit(at func(point int) error) error {
	if err := u.run(u.entries.estimate); err != nil {
		return err
	}
	copy(u.centre, u.estimates)
	for point := range 2*u.n + 1 {
		copy(u.target, u.centre)
		if j := point / 2; j < u.n {
			reach := float64(1-point%2*2) * u.reach(j)
			u.target[j] += reach
			for i, x := range u.upper[filter.UpperIndex(0, j):][:j] {
				u.target[i] += reach * x
			}
		}
		u.machine.SetState(u.sim.State())
		err := u.settle()
		if err == nil {
			err = at(point)
		}
		if err != nil {
			return fmt.Errorf("the unscented filter tried a point %.2g standard deviations from its estimate: %w", math.Sqrt(float64(u.n)), err)
		}
	}
	return nil
}

// step moves the estimate to the mean of the points at time t, and fills the ports of the prediction.
func (u *unscented) step(t float64) error {
	n, moving := u.n, u.n-len(u.biases)
	err := u.visit(func(point int) error {
		u.batch.SetState(point, u.machine.State)
		copy(u.spread[point*n+moving:], u.biases)
		return nil
	})
	if err == nil {
		err = u.batch.StepTo(t)
	}
	for point := 0; point <= 2*n && err == nil; point++ {
		u.batch.State(point, u.state)
		u.machine.SetState(u.state)
		err = u.machine.Run(u.entries.estimate)
		copy(u.spread[point*n:], u.estimates[:moving])
	}
	if err != nil {
		return err
	}
	u.fit(u.spread, u.mean, u.transition)
	copy(u.target, u.mean)
	if err = u.settle(); err == nil {
		u.sim.SetState(u.machine.State)
	}
	return err
}

// regress fills the ports of the correction.
func (u *unscented) regress() error {
	count := len(u.expected)
	err := u.visit(func(point int) error {
		err := u.machine.Run(u.sense)
		copy(u.sensed[point*count:], u.expected)
		return err
	})
	if err != nil {
		return err
	}
	u.fit(u.sensed, u.expected, u.regression)
	// What a line through the points leaves unexplained counts as noise.
	for i := range u.scatter {
		centre := u.sensed[2*u.n*count+i]
		u.scatter[i] = filter.CentreWeight * centre * centre
		for j := range u.n {
			bend := (u.sensed[2*j*count+i] + u.sensed[(2*j+1)*count+i]) / 2
			u.scatter[i] += bend * bend / float64(u.n)
		}
	}
	return nil
}

// fit takes a row of values for each point. It finds their mean, which it
// subtracts from them, and a row of slopes by the error for each value.
func (u *unscented) fit(values, mean, slopes []float64) {
	n, count := u.n, len(mean)
	for i := range mean {
		row, sum := slopes[i*n:][:n], 0.0
		for j := range row {
			above, below := values[2*j*count+i], values[(2*j+1)*count+i]
			sum += above + below
			// A pair that rounding cannot tell apart shows no slope.
			if row[j] = 0; u.reach(j) > 1e-14*math.Abs(u.centre[j])+1e-18 {
				row[j] = (above - below) / (2 * u.reach(j))
			}
		}
		divideByUpper(row, u.upper)
		mean[i] = sum / float64(2*n)
		for point := range 2*n + 1 {
			values[point*count+i] -= mean[i]
		}
	}
}
