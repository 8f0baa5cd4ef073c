package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs"
)

// TrimOptions say what [Trim] holds and what it adjusts. The zero value holds the
// whole pose, and adjusts every input.
type TrimOptions struct {
	// Hold names the positions that stay, as for [mbs.Simulator.Independent]. The
	// others settle, as a suspension does. If it names none, all stay.
	Hold []string
	// Inputs names those that may change; nil means all.
	Inputs []string
}

// Trim finds the inputs and first-order states that keep the simulator's present
// pose, and sets them, so that a run starts in balance. The speeds stay too, so a
// steady motion is trimmed in the same way. The balance need not be stable.
//
// Where several answers exist it takes one near the present values, with each
// change weighted by its effect. A state that nothing moves is the last to change.
func Trim(sim *mbs.Simulator, options TrimOptions) error {
	s, err := newSearch(sim, options.Hold, options.Inputs)
	if err != nil {
		return err
	}
	// From here on, a change of inputs does not start the model anew.
	if err := s.z.Set(nil, nil, nil); err != nil {
		return err
	}
	if err := s.linearize(); err != nil {
		return err
	}
	// The unknowns are numbered like the columns of (A B).
	var unknowns []int
	holds := slices.ContainsFunc(s.States[:s.positions], func(name string) bool { return slices.Contains(options.Hold, name) })
	for j := range len(s.States) + len(s.Inputs) {
		if j >= len(s.sizes) || j < s.positions && holds && !slices.Contains(options.Hold, s.States[j]) {
			unknowns = append(unknowns, j)
		}
	}
	for last, i := math.Inf(1), 0; ; i++ {
		miss, culprit := s.imbalance()
		if converged(miss, last) {
			commit(sim, s.sim)
			return nil
		}
		if last = miss; i < mostIterations && (s.improve(slices.DeleteFunc(slices.Clone(unknowns), s.isIdle)) || s.improve(unknowns)) {
			continue
		}
		if miss > nearly {
			return fmt.Errorf("no trim was found: %q keeps changing; the inputs are too few or at a limit, so free more of them or hold less", culprit)
		}
	}
}

// isIdle reports whether unknown i is a state that nothing moves, as the integral of a controller whose gain for it is zero.
func (s *search) isIdle(i int) bool {
	if i < len(s.sizes) || i >= len(s.States) {
		return false
	}
	for j := range len(s.States) + len(s.Inputs) {
		if s.slope(i, j) != 0 {
			return false
		}
	}
	return true
}

// improve takes a damped step of Gauss and Newton, and reports whether the rates fell.
// If they did not, everything is as it was.
func (s *search) improve(unknowns []int) bool {
	rows := len(s.Rates) - s.positions
	if rows == 0 || len(unknowns) == 0 {
		return false
	}
	weights := make([]float64, rows)
	for i := range weights {
		weights[i] = 1
		if scale := s.scale(s.positions+i) + math.Abs(s.Rates[s.positions+i]); scale > 0 {
			weights[i] = 1 / scale
		}
	}
	residual := func() []float64 { return floats.MulTo(make([]float64, rows), weights, s.Rates[s.positions:]) }
	a := build(rows, len(unknowns), func(i, j int) float64 { return weights[i] * s.slope(s.positions+i, unknowns[j]) })
	units := normalizeColumns(a)
	change := make([]float64, len(s.States)+len(s.Inputs))
	for j, x := range leastSquares(a, residual(), 1e-12) {
		change[unknowns[j]] = -x / units[j]
	}

	var saved mbs.State
	s.sim.Save(&saved)
	start, reach, before := s.Linear, slices.Clone(s.reach), floats.Norm(residual(), 2)
	values := slices.Concat(s.Point, s.inputValues())
	share := min(1, longestMove/stride(change[:s.positions], s.sizes))
	for range 30 {
		trial := moved(values, share, change)
		for i, name := range s.Inputs {
			u, _ := s.sim.Input(name) // linearize has found it
			u.Set(trial[len(s.States)+i])
		}
		if s.set(trial[:len(s.States)]) == nil && s.linearize() == nil && floats.Norm(residual(), 2) < (1-1e-3*share)*before {
			return true
		}
		_ = s.sim.Restore(&saved) // it is this simulator's own
		s.Linear, s.reach, share = start, slices.Clone(reach), share/2
	}
	return false
}

// normalizeColumns gives each column that is not zero the length 1, and returns what it was divided by.
func normalizeColumns(a *mat.Dense) []float64 {
	_, cols := a.Dims()
	lengths := make([]float64, cols)
	for j := range lengths {
		if lengths[j] = mat.Norm(a.ColView(j), 2); lengths[j] == 0 {
			lengths[j] = 1
		}
	}
	a.Apply(func(_, j int, x float64) float64 { return x / lengths[j] }, a)
	return lengths
}
