package analysis

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Mode is a free motion s(t) = Re(Shape·exp(Eigenvalue·t)) of a linear model.
type Mode struct {
	// Eigenvalue is in 1/s. Of a conjugate pair, it is the one with a positive imaginary part.
	Eigenvalue complex128
	// Frequency is the undamped one, |λ|/2π, in Hz.
	Frequency float64
	// Damping is the ratio -Re λ/|λ|: negative if the motion grows, and 0 if λ is.
	Damping float64
	// Shape has an element for each state. Its largest position is 1, or if the
	// mechanism takes no part, its largest element.
	Shape []complex128
}

var errEigenvalues = errors.New("the eigenvalues did not converge")

// Eigenvalues returns those of A in 1/s, by rising size, with conjugates side by side.
func (l *Linear) Eigenvalues() ([]complex128, error) {
	if l.A.IsEmpty() {
		return nil, nil
	}
	var eigen mat.Eigen
	if !eigen.Factorize(l.A, mat.EigenNone) {
		return nil, errEigenvalues
	}
	values := eigen.Values(nil)
	slices.SortStableFunc(values, bySize)
	return values, nil
}

func bySize(a, b complex128) int {
	return cmp.Or(cmp.Compare(cmplx.Abs(a), cmplx.Abs(b)), cmp.Compare(real(a), real(b)))
}

// Modes returns the modes by rising frequency, one for each real eigenvalue or conjugate pair.
func (l *Linear) Modes() ([]Mode, error) {
	if l.A.IsEmpty() {
		return nil, nil
	}
	var eigen mat.Eigen
	if !eigen.Factorize(l.A, mat.EigenRight) {
		return nil, errEigenvalues
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	var modes []Mode
	for j, value := range eigen.Values(nil) {
		if imag(value) < 0 {
			continue
		}
		m := Mode{Eigenvalue: value, Frequency: cmplx.Abs(value) / (2 * math.Pi), Shape: make([]complex128, len(l.States))}
		if real(value) != 0 {
			m.Damping = -real(value) / cmplx.Abs(value)
		}
		for i := range m.Shape {
			m.Shape[i] = vectors.At(i, j)
		}
		largest := slices.MaxFunc(m.Shape, bySize)
		if l.positions > 0 {
			if z := slices.MaxFunc(m.Shape[:l.positions], bySize); cmplx.Abs(z) > 1e-12*cmplx.Abs(largest) {
				largest = z
			}
		}
		for i := range m.Shape {
			m.Shape[i] /= largest
		}
		modes = append(modes, m)
	}
	slices.SortStableFunc(modes, func(a, b Mode) int { return bySize(a.Eigenvalue, b.Eigenvalue) })
	return modes, nil
}
