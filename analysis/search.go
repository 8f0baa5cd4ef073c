package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/core"
)

const (
	// longestMove is the most that a position changes in one iteration, as a share of its size.
	longestMove = 0.3
	// A search ends at an imbalance of exact, or of nearly if it no longer falls.
	exact, nearly = 1e-14, 1e-9
	// mostIterations bounds a search.
	mostIterations = 500
)

// search moves a copy of a simulator toward a state in which nothing accelerates.
type search struct {
	*Linear
	sim    *mbs.Simulator
	z      *mbs.Independent
	inputs []string
	// reach holds the largest size so far of each first-order state, and then of each input.
	reach []float64
}

func newSearch(sim *mbs.Simulator, coordinates, inputs []string) (*search, error) {
	if sim == nil {
		return nil, errNoSimulator
	}
	s := &search{sim: sim.Clone(), inputs: inputs}
	var err error
	if s.z, err = s.sim.Independent(coordinates...); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *search) linearize() (err error) {
	positions, speeds, _ := s.z.Names()
	s.Linear, err = linearize(s.sim, chart.Choice{Positions: positions, Speeds: speeds}, LinearOptions{Inputs: s.inputs, Outputs: []string{}})
	if err != nil {
		return err
	}
	values := slices.Concat(s.Point[len(s.sizes):], s.inputValues())
	if s.reach == nil {
		s.reach = make([]float64, len(values))
	}
	for i, value := range values {
		s.reach[i] = max(s.reach[i], math.Abs(value))
	}
	return nil
}

func (s *search) inputValues() []float64 {
	values := make([]float64, len(s.Inputs))
	for i, name := range s.Inputs {
		u, _ := s.sim.Input(name) // linearize has found it
		values[i] = u.Value()
	}
	return values
}

// set gives the copy a point.
func (s *search) set(point []float64) error {
	return s.z.Set(point[:s.positions], point[s.positions:][:s.speeds], point[len(s.sizes):])
}

// scale returns the size of the terms that make up rate i.
func (s *search) scale(i int) (sum float64) {
	if i < len(s.sizes) {
		sum = s.pace * s.sizes[i]
	}
	for j, size := range s.sizes {
		sum += math.Abs(s.slope(i, j)) * size
	}
	for j, size := range s.reach {
		sum += math.Abs(s.slope(i, len(s.sizes)+j)) * size
	}
	return sum
}

// imbalance returns the largest rate of a speed or state as a share of its scale, and its name.
func (s *search) imbalance() (worst float64, name string) {
	for i := s.positions; i < len(s.Rates); i++ {
		if rate := math.Abs(s.Rates[i]); rate > worst*(rate+s.scale(i)) {
			worst, name = rate/(rate+s.scale(i)), s.States[i]
		}
	}
	return worst, name
}

func converged(miss, last float64) bool { return miss <= exact || miss <= nearly && miss > last/2 }

// commit gives a simulator the state of its copy.
func commit(sim, from *mbs.Simulator) {
	(*core.Simulator)(sim).SetState((*core.Simulator)(from).State())
}

// stride returns the largest change of a position as a share of its size.
func stride(change, sizes []float64) (largest float64) {
	for i, x := range change {
		largest = max(largest, math.Abs(x)/sizes[i])
	}
	return largest
}

// leastSquares returns the shortest x that minimises |a x - b|, leaving out the
// directions in which a is weaker than the share cutoff of its strongest.
func leastSquares(a *mat.Dense, b []float64, cutoff float64) []float64 {
	_, cols := a.Dims()
	x := make([]float64, cols)
	var svd mat.SVD
	if cols > 0 && svd.Factorize(a, mat.SVDThin) && svd.Rank(cutoff) > 0 {
		svd.SolveVecTo(mat.NewVecDense(cols, x), mat.NewVecDense(len(b), b), svd.Rank(cutoff))
	}
	return x
}

// moved returns x + k·dx.
func moved(x []float64, k float64, dx []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, k, dx)
}
