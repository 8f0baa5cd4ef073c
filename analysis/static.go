package analysis

import (
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"mbs"
)

// Static moves the simulator to a state of rest, with its inputs and its time as
// they are: the speeds are zero and stay so, and the first-order states are steady.
//
// It goes the way that the forces push, and so finds the stable equilibrium that a
// well damped mechanism would settle in. One that is already balanced stays, even
// if it is unstable, and so do freedoms that nothing loads.
func Static(sim *mbs.Simulator) error {
	s, err := newSearch(sim, nil, nil)
	if err != nil {
		return err
	}
	_, speeds, _ := s.z.Names()
	if err := s.z.Set(nil, make([]float64, len(speeds)), nil); err != nil {
		return err
	}
	descent, last, culprit := descent{search: s, radius: longestMove}, math.Inf(1), ""
	for range mostIterations {
		if _, err := s.z.Rechoose(); err != nil {
			return err
		}
		if err := s.linearize(); err != nil {
			return err
		}
		var miss float64
		if miss, culprit = s.imbalance(); converged(miss, last) {
			commit(sim, s.sim)
			return nil
		}
		if last = miss; !descent.advance() {
			break
		}
	}
	return fmt.Errorf("no equilibrium was found: %q keeps changing; look for a load that no spring, stop or support takes", culprit)
}

// descent takes implicit Euler steps from rest, (σ - A) Δ = ṡ. As the interval 1/σ
// grows, they turn from following the forces into Newton's method.
type descent struct {
	*search
	sigma, radius float64
	// previous is the last change, and onward counts the changes since one turned back.
	previous         []float64
	onward, setbacks int
}

const (
	// slowest bounds σ as a share of the rate that the forces could give, so that rounding moves no unloaded freedom.
	slowest = 1e-5
	// After steadyMoves in one direction, longer ones are tried.
	steadyMoves  = 25
	mostSetbacks = 100
)

// advance makes one move, and reports whether it could.
func (d *descent) advance() bool {
	// Dampers have no bearing on where the mechanism rests, and would slow the way there.
	for i := d.positions; i < len(d.sizes); i++ {
		clear(d.A.RawRowView(i)[d.positions:len(d.sizes)])
	}
	values, _ := d.Eigenvalues() // without them, the radius alone guides σ
	fastest, growth := math.Sqrt(d.pace), 0.0
	for _, value := range values {
		if fastest = max(fastest, cmplx.Abs(value)); math.Abs(imag(value)) < 0.1*real(value) {
			growth = max(growth, real(value))
		}
	}
	if fastest == 0 {
		fastest = 1
	}
	if d.sigma == 0 {
		d.sigma = fastest
	}
	// Below the rate of a growing mode, the step would go uphill.
	d.sigma = max(d.sigma/4, slowest*math.Sqrt(d.pace), slowest*slowest*fastest, 1.1*growth)
	n := len(d.Point)
	for ; d.setbacks < mostSetbacks && d.sigma < 1e100; d.sigma *= 1.5 {
		var x mat.Dense
		if !solve(&x, build(n, n, func(i, j int) float64 { return d.sigma*identity(i, j) - d.A.At(i, j) }), build(n, 1, d.rate)) {
			continue
		}
		change := x.RawMatrix().Data
		if clear(change[d.positions:][:d.speeds]); stride(change[:d.positions], d.sizes) > d.radius {
			continue
		}
		if d.set(moved(d.Point, 1, change)) == nil {
			d.judge(change)
			return true
		}
		d.setbacks, d.radius, d.onward = d.setbacks+1, min(d.radius, longestMove), 0
	}
	return false
}

// rate returns element i of ṡ from rest.
func (d *descent) rate(i, _ int) float64 {
	if i < d.positions {
		return 0
	}
	return d.Rates[i]
}

// judge shortens the moves if they swing to and fro, and lengthens them on a long way.
func (d *descent) judge(change []float64) {
	var along, square, advance float64
	for i, before := range d.previous {
		size := math.Abs(before) + math.Abs(change[i])
		if i < len(d.sizes) {
			size = d.sizes[i]
		} else {
			size += d.reach[i-len(d.sizes)]
		}
		if size > 0 {
			along, square = along+before*change[i]/(size*size), square+before*before/(size*size)
		}
		if i < d.positions {
			advance = along
		}
	}
	// A fast state may swing as it catches up with positions that are well on their way.
	if d.previous, d.onward = change, d.onward+1; along < -0.5*square && advance <= 0 {
		d.sigma, d.radius, d.onward = 16*d.sigma, longestMove, 0
	} else if d.onward > steadyMoves {
		d.radius *= 1.2
	}
}
