package observer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs/internal/filter"
)

// smoother keeps what the backward pass needs. A nil smoother does nothing.
type smoother struct {
	filter *Filter
	events []event
	before *mat.SymDense
}

// event is a step or a sample.
type event struct {
	// Back through a step, with P before it and P⁻ after it, the gain is C = P Fᵀ (P⁻)⁻¹,
	// and rest = P - C P⁻ Cᵀ is what stays unknown however well the future is known.
	gain, rest *mat.Dense
	// A sample has the error that it corrected, and the slopes of the track's row.
	correction []float64
	slopes     *mat.Dense
}

func (s *smoother) beforeStep() {
	if s != nil {
		s.before = s.filter.Covariance()
	}
}

func (s *smoother) afterStep() {
	if s == nil {
		return
	}
	f, n := s.filter, len(s.filter.diagonal)
	var cross, gain, rest mat.Dense
	cross.Mul(s.before, mat.NewDense(n, n, f.transition).T())
	gain.CloneFrom(&cross)
	for i := range n {
		// (P⁻)⁻¹ = U⁻ᵀ D⁻¹ U⁻¹, where a direction without variance passes nothing back.
		row := gain.RawRowView(i)
		for j := n - 1; j > 0; j-- {
			floats.AddScaled(row[:j], -row[j], f.upper[filter.UpperIndex(0, j):][:j])
		}
		for j, d := range f.diagonal {
			if row[j] /= d; d < 1e-34 {
				row[j] = 0
			}
		}
		divideByUpper(row, f.upper)
	}
	rest.Mul(&gain, cross.T())
	rest.Sub(s.before, &rest)
	s.events = append(s.events, event{gain: &gain, rest: &rest})
}

func (s *smoother) afterSample(slopes *mat.Dense) {
	s.events = append(s.events, event{correction: slices.Clone(s.filter.correction), slopes: slopes})
}

// finish goes back through the events with the smoothed error and its covariance.
func (s *smoother) finish(track *Track) {
	if s == nil {
		return
	}
	fault, p, k := mat.NewVecDense(len(s.filter.diagonal), nil), mat.DenseCopyOf(s.filter.Covariance()), len(track.Time)
	var half mat.Dense
	for _, e := range slices.Backward(s.events) {
		if e.gain != nil {
			fault.MulVec(e.gain, fault)
			half.Mul(e.gain, p)
			p.Mul(&half, e.gain.T())
			p.Add(p, e.rest)
			continue
		}
		k--
		for i := range track.Names {
			slope := e.slopes.RowView(i)
			track.Values[k][i] += mat.Dot(slope, fault)
			track.Deviations[k][i] = math.Sqrt(max(mat.Inner(slope, p, slope), 0))
		}
		floats.Add(fault.RawVector().Data, e.correction)
	}
}
