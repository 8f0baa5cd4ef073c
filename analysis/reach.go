package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/core"
)

// Reach is inverse kinematics: it moves the simulator until outputs that depend on
// its positions have the given values, and leaves it at rest there. It goes by the
// least moves, so it stays on its branch and a redundant mechanism uses all its
// joints. It may start from a singular pose, such as a stretched arm.
//
// To follow a path in real time, make the targets the coordinates of a [Mechanics].
func Reach(sim *mbs.Simulator, targets map[string]float64) error {
	s, err := newSearch(sim, nil, nil)
	if err != nil {
		return err
	}
	r := &reacher{sim: s.sim, z: s.z, names: slices.Sorted(maps.Keys(targets))}
	for _, name := range r.names {
		if r.targets = append(r.targets, targets[name]); !core.Finite(targets[name]) {
			return fmt.Errorf("the target of %q is %g", name, targets[name])
		}
	}
	_, speeds, _ := r.z.Names()
	if err := r.z.Set(nil, make([]float64, len(speeds)), nil); err != nil {
		return err
	}
	for last, nudges, i := math.Inf(1), 0, 0; ; i++ {
		if err := r.measure(); err != nil {
			return err
		}
		miss := floats.Norm(r.misses, math.Inf(1))
		if converged(miss, last) {
			commit(sim, r.sim)
			return nil
		}
		if last = miss; i < mostApproaches && r.approach() || miss <= nearly {
			continue
		}
		// A stretched or folded pose has no side to bend to until it is nudged.
		if nudges++; i >= mostApproaches || nudges > mostNudges || !r.nudge(nudges) {
			k := slices.IndexFunc(r.misses, func(x float64) bool { return math.Abs(x) == miss })
			return fmt.Errorf("output %q cannot reach %.9g; with the other targets, it stops at about %.6g", r.names[k], r.targets[k], r.values[k])
		}
	}
}

const mostApproaches, mostNudges = 2000, 2

// reacher holds the work of [Reach]. Its slopes and misses are scaled, by the sizes
// of the positions and by those of the outputs.
type reacher struct {
	sim       *mbs.Simulator
	z         *mbs.Independent
	mechanics *Mechanics
	names     []string

	targets, values, scales, misses []float64
	positions, sizes                []float64
	slopes                          *mat.Dense
}

func (r *reacher) measure() error {
	changed, err := r.z.Rechoose()
	if err != nil {
		return err
	}
	positions, speeds, _ := r.z.Names()
	if changed || r.mechanics == nil {
		if r.mechanics, err = NewMechanics(r.sim, MechanicsOptions{Coordinates: slices.Concat(positions, speeds), Outputs: r.names}); err != nil {
			return err
		}
	}
	var slopes mat.Dense
	if err := r.mechanics.Load(r.sim); err != nil {
		return err
	}
	if err := r.mechanics.Jacobian(&slopes, nil); err != nil {
		return err
	}
	r.positions, r.sizes, r.values = make([]float64, len(positions)), r.mechanics.machine.Port(chart.Sizes), slices.Clone(r.mechanics.values)
	if r.scales == nil {
		r.scales, r.misses = make([]float64, len(r.names)), make([]float64, len(r.names))
	}
	for i, value := range r.values {
		r.scales[i] = max(r.scales[i], 1e-3*math.Abs(r.targets[i]), 1e-3*math.Abs(value), math.SmallestNonzeroFloat64)
		for j := range positions {
			r.scales[i] = max(r.scales[i], math.Abs(slopes.At(i, j)*r.sizes[j]))
		}
		r.misses[i] = (r.targets[i] - value) / r.scales[i]
	}
	r.slopes = build(len(r.names), len(positions), func(i, j int) float64 { return slopes.At(i, j) * r.sizes[j] / r.scales[i] })
	return r.z.Get(r.positions, nil, nil)
}

// approach takes a step of Levenberg and Marquardt, and reports whether it came nearer.
func (r *reacher) approach() bool {
	rows, cols := r.slopes.Dims()
	before, radius := floats.Norm(r.misses, 2), longestMove
	for damping := 1e-6; cols > 0 && damping < 1e6; damping *= 3 {
		x := leastSquares(build(rows+cols, cols, func(i, j int) float64 {
			if i < rows {
				return r.slopes.At(i, j)
			}
			return damping * identity(i-rows, j)
		}), slices.Concat(r.misses, make([]float64, cols)), 0)
		length := floats.Norm(x, math.Inf(1))
		if length > radius {
			continue
		}
		trial, values := r.ahead(x), make([]float64, rows)
		if r.mechanics.Place(trial, nil) == nil && r.mechanics.Outputs(values) == nil {
			floats.Sub(values, r.targets)
			if floats.Div(values, r.scales); floats.Norm(values, 2) < (1-1e-9)*before {
				return r.z.Set(trial, nil, nil) == nil
			}
		}
		radius = length / 2
	}
	return false
}

func (r *reacher) nudge(count int) bool {
	x := make([]float64, len(r.positions))
	for j := range x {
		x[j] = 0.05 * math.Sin(float64(count*(j+1)*(j+2)))
	}
	return r.z.Set(r.ahead(x), nil, nil) == nil
}

// ahead returns the positions after a scaled move.
func (r *reacher) ahead(x []float64) []float64 {
	return moved(r.positions, 1, floats.MulTo(make([]float64, len(x)), x, r.sizes[:len(x)]))
}
