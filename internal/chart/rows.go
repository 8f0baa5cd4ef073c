package chart

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// rows is a matrix under QR factorization by Gram and Schmidt, in which the caller
// may choose the pivots. A row that has been a pivot is nil.
type rows [][]float64

func (r rows) norm(i int) float64 { return math.Sqrt(floats.Dot(r[i], r[i])) }

// pivot takes the direction of row i out of all the rows and of others. It reports
// whether the row had one.
func (r rows) pivot(i int, others rows) bool {
	p, norm := r[i], r.norm(i)
	if !(norm > dependent) {
		return false
	}
	floats.Scale(1/norm, p)
	r[i] = nil
	first, end := 0, len(p)
	for p[first] == 0 {
		first++
	}
	for p[end-1] == 0 {
		end--
	}
	for _, list := range []rows{r, others} {
		for _, row := range list {
			if row == nil {
				continue
			}
			if along := floats.Dot(row[first:end], p[first:end]); along != 0 {
				floats.AddScaled(row[first:end], -along, p[first:end])
			}
		}
	}
	return true
}

// eliminate pivots on the longest rows, at most limit times, and returns how many there were.
func (r rows) eliminate(limit int, others rows) (rank int) {
	// Rows only shrink, so a length measured earlier is a bound.
	bounds := make([]float64, len(r))
	for i := range r {
		bounds[i] = r.norm(i)
	}
	for rank < min(limit, len(r)) {
		i := floats.MaxIdx(bounds)
		if norm := r.norm(i); norm < 0.5*bounds[i] {
			bounds[i] = norm
			continue
		}
		if !r.pivot(i, others) {
			break
		}
		bounds[i] = 0
		rank++
	}
	return rank
}
