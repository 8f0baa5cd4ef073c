package penalty

// Precision holds the numbers of the method that depend on the rounding of its arithmetic.
type Precision struct {
	// Ratio is the default weight of a constraint over the mass it may have to hold.
	Ratio float64
	// WidestRatio bounds a weight over the lightest mass beside it, which must not
	// drown in the weight's rounding. Even so, LeastRatio of the whole mass remains.
	WidestRatio, LeastRatio float64
	// Slack is the mass, over the usual weight, that assembly lends every
	// variable, so that a massless freedom stays where it is.
	Slack float64
	// Solved is the relative error at which an iterative solution ends.
	Solved float64
	// Noise is a change of positions, as a share of the bodies' size, that rounding can explain.
	Noise float64
	// ClosedGap is the share of a constraint's length that assembly aims for, and
	// LooseGap what it settles for.
	ClosedGap, LooseGap float64
	// Contradiction is the share of the speeds by which initial velocities may miss a condition.
	Contradiction float64
	// Regularization, relative to the diagonal, lets a singular matrix be factored.
	// Iteration removes its effect.
	Regularization float64
}

// PrecisionOf returns the numbers for float32 if single is true, else for float64.
func PrecisionOf(single bool) Precision {
	if single {
		return Precision{
			Ratio: 30, WidestRatio: 3e4, LeastRatio: 10, Slack: 1e-6, Solved: 1e-6, Noise: 2e-6,
			ClosedGap: 3e-7, LooseGap: 5e-5, Contradiction: 2e-3, Regularization: 2e-6,
		}
	}
	return Precision{
		Ratio: 2e4, WidestRatio: 1e12, LeastRatio: 100, Slack: 1e-11, Solved: 1e-10, Noise: 1e-7,
		ClosedGap: 1e-12, LooseGap: 1e-7, Contradiction: 1e-4, Regularization: 1e-13,
	}
}
