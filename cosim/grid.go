package cosim

import "math"

// grid is the instants k·step. They are multiplied, never summed, so they do not drift.
type grid struct {
	step float64
	// rate is 1/step if that is whole, so that instant 3 of 0.1 s is 0.3 s; else zero.
	rate float64
}

func newGrid(step float64) grid {
	if rate := math.Round(1 / step); rate >= 1 && 1/rate == step {
		return grid{step, rate}
	}
	return grid{step: step}
}

func (g grid) time(k int64) float64 {
	if g.rate != 0 {
		return float64(k) / g.rate
	}
	return float64(k) * g.step
}

// position counts the steps up to t. A count that is whole but for rounding is made
// whole, which is how the instants of two grids are found to coincide.
func (g grid) position(t float64) float64 {
	x := t / g.step
	if whole := math.Floor(x + 0.5); math.Abs(x-whole) <= 1e-9+1e-14*x {
		return whole
	}
	return x
}

// before returns the last instant that is not after t.
func (g grid) before(t float64) int64 { return int64(g.position(t)) }

// after returns the first instant that is not before t.
func (g grid) after(t float64) int64 { return int64(math.Ceil(g.position(t))) }

// history is the recent samples of one signal, by the number of their instant. Its length is a power of two.
type history []float64

func (h history) at(k int64) float64 { return h[k&int64(len(h)-1)] }

func (h history) set(k int64, value float64) { h[k&int64(len(h)-1)] = value }

// between reads at a position along straight lines through the samples.
func (h history) between(x float64) float64 {
	k := int64(x)
	share := x - float64(k)
	if share == 0 {
		return h.at(k)
	}
	return (1-share)*h.at(k) + share*h.at(k+1)
}

// mean averages those lines from position a to b > a.
func (h history) mean(a, b float64) float64 {
	sum, x, y := 0.0, a, h.between(a)
	for k := int64(a) + 1; float64(k) < b; k++ {
		sum += (float64(k) - x) * (y + h.at(k))
		x, y = float64(k), h.at(k)
	}
	return (sum + (b-x)*(y+h.between(b))) / (2 * (b - a))
}
