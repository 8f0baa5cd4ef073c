// Package method turns the names that model files and the command use for the
// four choices into those choices.
package method

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/linalg"
)

// Names are empty, and Rho nil, where no choice was made.
type Names struct {
	Coords, Formulation, Integrator, Solver string
	Rho                                     *float64
}

// Choices are nil where no choice was made.
type Choices struct {
	Coordinates coords.Coordinates
	Formulation formulation.Formulation
	Integrator  integrator.Integrator
	Solver      linalg.Solver
}

// Parse returns the choices that names stand for.
func Parse(names Names, threads int) (c Choices, err error) {
	rho := integrator.DefaultRho
	if names.Rho != nil {
		rho = *names.Rho
	}
	if c.Coordinates, err = pick[coords.Coordinates]("coordinates", names.Coords, coords.Natural{}, coords.Mixed{}); err != nil {
		return c, err
	}
	if c.Formulation, err = pick[formulation.Formulation]("formulation", names.Formulation, formulation.Index3{}, formulation.Index1{}); err != nil {
		return c, err
	}
	if c.Integrator, err = pick[integrator.Integrator]("integrator", names.Integrator,
		integrator.Trapezoidal{}, integrator.GeneralizedAlpha{Rho: rho}, integrator.TRBDF2{}, integrator.RungeKutta4{}); err != nil {
		return c, err
	}
	c.Solver, err = pick[linalg.Solver]("solver", names.Solver,
		linalg.Auto{Threads: threads}, linalg.Dense{}, linalg.Sparse{Threads: threads}, linalg.Unrolled{})
	return c, err
}

func pick[T interface{ Name() string }](what, name string, choices ...T) (none T, err error) {
	known := map[string]T{}
	for _, choice := range choices {
		known[choice.Name()] = choice
	}
	if choice, ok := known[name]; ok || name == "" {
		return choice, nil
	}
	return none, fmt.Errorf("unknown %s %q; use one of %s", what, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}
