package chart

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"mbs/internal/core"
	"mbs/sym"
)

// Choice names independent coordinates. A name is that of an output, of a joint
// coordinate or of a variable, or for a speed also der() of such a position.
type Choice struct{ Positions, Speeds []string }

// String lists the names. It differs between different choices for one model.
func (c Choice) String() string { return strings.Join(slices.Concat(c.Positions, c.Speeds), ", ") }

const (
	// MostVariables bounds the models that can have a chart, as choosing it takes cubic time.
	MostVariables = 2500
	// A unit row is dependent if less than this of it lies outside the span of the others.
	dependent = 1e-7
)

// survey holds equations that serve for choosing.
type survey struct {
	sync.Mutex
	*catalog
	// The ranks of the constraints on pose and on motion are those at t = 0, where
	// they are closed well enough to tell the redundant ones.
	poseRank, motionRank int
}

// Choose returns independent coordinates for a state of a system. It takes those
// named first, positions and speeds alike, and chooses the rest by pivoted QR. It
// prefers joint coordinates, then outputs, and for speeds the rates of the positions.
func Choose(system *core.System, state []float64, named ...string) (Choice, error) {
	s, err := core.Once(system, "", func() (*survey, error) { return newSurvey(system) })
	if err != nil {
		return Choice{}, err
	}
	s.Lock()
	defer s.Unlock()
	var positions, speeds []candidate
	for _, name := range named {
		switch k, err := s.find(name); {
		case err != nil:
			return Choice{}, err
		case k.speed:
			speeds = append(speeds, k)
		default:
			positions = append(positions, k)
		}
	}
	value := core.Probe(s.e, system.Layout(), state, 0)
	others := slices.DeleteFunc(slices.Clone(s.all), func(k candidate) bool { return k.speed })
	if positions, err = s.complete(value, false, s.poseRank, positions, others); err != nil {
		return Choice{}, err
	}
	rates := make([]candidate, len(positions))
	for i, z := range positions {
		rates[i] = s.rate(z)
	}
	if len(speeds) == 0 && s.poseRank == s.motionRank {
		speeds = rates
	} else if speeds, err = s.complete(value, true, s.motionRank, speeds, rates); err != nil {
		return Choice{}, err
	}
	return Choice{names(positions), names(speeds)}, nil
}

func names(list []candidate) []string {
	all := make([]string, len(list))
	for i, k := range list {
		all[i] = k.name
	}
	return all
}

func newSurvey(system *core.System) (*survey, error) {
	if n := len(system.Layout().Position); n > MostVariables {
		return nil, fmt.Errorf("the model has %d variables; independent coordinates serve up to %d", n, MostVariables)
	}
	source := system.Source()
	e, err := source.Equations()
	if err != nil {
		return nil, err
	}
	s, value := &survey{catalog: newCatalog(e)}, core.Probe(e, system.Layout(), system.Initial(), 0)
	s.poseRank = s.constraints(value, false).eliminate(len(e.Position), nil)
	if s.motionRank = s.poseRank; len(s.constraints(value, false)) < len(e.Constraints) {
		s.motionRank = s.constraints(value, true).eliminate(len(e.Position), nil)
	}
	return s, nil
}

// complete adds to the named coordinates until they fix the pose, or the motion.
func (s *survey) complete(value func(sym.Expr) float64, motion bool, rank int, named, others []candidate) ([]candidate, error) {
	free, what := len(s.e.Position)-rank, "positions"
	if motion {
		what = "speeds"
	}
	if len(named) > free {
		return nil, fmt.Errorf("too many coordinates (%s): the number of independent %s is %d", strings.Join(names(named), ", "), what, free)
	}
	all := slices.Concat(named, others)
	r := make(rows, len(all))
	for i, k := range all {
		r[i] = s.unit(value, s.row(k))
	}
	if s.constraints(value, motion).eliminate(rank, r) < rank {
		return nil, fmt.Errorf("the mechanism is in a singular pose, where no %s fix it; move it a little", what)
	}
	chosen := slices.Clone(named)
	for i, k := range named {
		if !r.pivot(i, nil) {
			return nil, fmt.Errorf("coordinate %q is not independent in this pose: the constraints and the coordinates before it fix it; choose another", k.name)
		}
	}
	var picks []int
	for range free - len(named) {
		scores := make([]float64, len(all))
		for i, k := range all {
			scores[i] = k.preference * r.norm(i)
		}
		// Of those nearly as good as the best, the model's first is taken.
		best := floats.Max(scores)
		i := slices.IndexFunc(scores, func(score float64) bool { return score >= 0.4*best })
		if picks = append(picks, i); i < 0 || !r.pivot(i, nil) {
			return nil, fmt.Errorf("no independent %s were found in this pose; name them", what)
		}
	}
	slices.Sort(picks)
	for _, i := range picks {
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (s *survey) constraints(value func(sym.Expr) float64, motion bool) (r rows) {
	for _, k := range s.e.Constraints {
		if motion || bindsPose(k) {
			r = append(r, s.unit(value, k.Row))
		}
	}
	return r
}

// unit returns a row by displacements, with length 1, or nil if it has no direction.
func (s *survey) unit(value func(sym.Expr) float64, terms []sym.Term) []float64 {
	row := make([]float64, len(s.e.Position))
	for _, t := range terms {
		row[t.Index] = value(t.Value) / s.e.Variables[t.Index].Lever
	}
	norm := floats.Norm(row, 2)
	if !(norm > 0 && core.Finite(norm)) {
		return nil
	}
	floats.Scale(1/norm, row)
	return row
}
