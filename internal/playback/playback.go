// Package playback feeds recorded samples to a simulator's inputs.
package playback

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/interp"

	"mbs/internal/core"
)

// Between says what an input does between its samples.
type Between int

// The choices. Before the first sample and after the last, an input holds.
const (
	Linear Between = iota
	Hold
	// Smooth is a natural cubic spline, for inputs that guide a constraint.
	Smooth
)

// Player plays the inputs of one system. It is immutable.
type Player struct {
	between Between
	tracks  []track
}

type track struct {
	input        int
	time, values []float64
	spline       *interp.NaturalCubic
}

// New returns a player of those series that are named like inputs of the system.
// Times must not fall; two samples at one time make a jump. NaN is a missing sample.
func New(system *core.System, time []float64, series map[string][]float64, between Between) (*Player, error) {
	p := &Player{between: between}
	for input, name := range system.Layout().InputNames {
		if series[name] == nil {
			continue
		}
		k, jumps := track{input: input}, false
		for i, value := range series[name] {
			if !math.IsNaN(value) {
				jumps = jumps || len(k.time) > 0 && k.time[len(k.time)-1] == time[i]
				k.time, k.values = append(k.time, time[i]), append(k.values, value)
			}
		}
		switch {
		case len(k.time) == 0:
			return nil, fmt.Errorf("input %q has no samples", name)
		case between == Smooth && jumps:
			return nil, fmt.Errorf("input %q has two samples at one time, so no smooth curve passes through them", name)
		case between == Smooth && len(k.time) > 2:
			k.spline = &interp.NaturalCubic{}
			if err := k.spline.Fit(k.time, k.values); err != nil {
				return nil, fmt.Errorf("input %q: no smooth curve fits its samples: %w", name, err)
			}
		}
		p.tracks = append(p.tracks, k)
	}
	return p, nil
}

// Len returns the number of inputs that are played.
func (p *Player) Len() int { return len(p.tracks) }

// Set gives the inputs their values for the simulator's time, and the motion that
// takes them through the next h seconds. It does not allocate.
func (p *Player) Set(sim *core.Simulator, h float64) {
	// A sample that a step misses by rounding alone counts as met.
	t, slack := sim.Time(), 1e-6*h
	for i := range p.tracks {
		switch k := &p.tracks[i]; {
		case p.between == Hold:
			sim.SetInput(k.input, k.values[max(k.after(t+slack)-1, 0)], 0, 0)
		case k.spline != nil && t+slack >= k.time[0] && t+slack < k.time[len(k.time)-1]:
			t := max(t, k.time[0])
			rate := k.spline.PredictDerivative(t)
			sim.SetInput(k.input, k.spline.Predict(t), rate, (k.spline.PredictDerivative(t+h)-rate)/h)
		default:
			value := k.along(k.after(t+slack), t)
			sim.SetInput(k.input, value, (k.along(k.after(t+h-slack), t+h)-value)/h, 0)
		}
	}
}

// after returns the first sample later than t.
func (k *track) after(t float64) int {
	return sort.Search(len(k.time), func(i int) bool { return k.time[i] > t })
}

// along returns the value at t of the line that ends in sample i.
func (k *track) along(i int, t float64) float64 {
	if i == 0 || i == len(k.time) {
		return k.values[max(i-1, 0)]
	}
	return k.values[i-1] + (k.values[i]-k.values[i-1])*((t-k.time[i-1])/(k.time[i]-k.time[i-1]))
}
