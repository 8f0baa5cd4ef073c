package statefile

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync"

	"mbs/coords"
	"mbs/internal/core"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

// identity tells systems apart by what gives a state its meaning. It leaves out the
// values of parameters, which the state holds, and the solver, engine and tolerances.
// Any change to it makes saved states unreadable.
type identity struct {
	hashes [3]uint64
	// sums are compared within rounding, against scales.
	sums, scales [4]float64
	method       string
	slots        []program.Slot

	sync.Mutex
	equations *coords.Equations
}

func identify(system *core.System) (*identity, error) {
	return core.Once(system, "", func() (*identity, error) {
		source := system.Source()
		m, err := mechanism.Resolve(source.Model)
		if err != nil {
			return nil, err
		}
		id := &identity{slots: slots(system), method: fmt.Sprintf("%s coordinates, %s and %s",
			source.Coordinates.Name(), source.Method.Formulation.Name(), source.Method.Integrator.Name())}
		if id.equations, err = source.Equations(); err != nil {
			return nil, err
		}
		id.hashes = [3]uint64{hash(parts(m)...), hash(id.method), hash(variables(id.equations)...)}
		id.weigh(m)
		return id, nil
	})
}

func hash(words ...string) uint64 {
	h := fnv.New64a()
	for _, word := range words {
		_, _ = fmt.Fprintf(h, "%d:%s", len(word), word) // a hash does not fail
	}
	return h.Sum64()
}

func parts(m *mechanism.Mechanism) (words []string) {
	for _, b := range m.Bodies {
		words = append(words, "body", b.Name)
	}
	for _, j := range m.Joints {
		words = append(words, "joint", j.Name, fmt.Sprint(int(j.Type), j.First.Body, j.Second.Body))
	}
	for _, c := range m.Constraints {
		words = append(words, "constraint", c.Name)
	}
	for _, x := range m.States {
		words = append(words, "state", x.Name)
	}
	for _, u := range m.Inputs {
		words = append(words, "input", u.Name)
	}
	for _, p := range m.Parameters {
		words = append(words, "parameter", p.Name)
	}
	return words
}

func variables(e *coords.Equations) (words []string) {
	for _, q := range e.Position {
		words = append(words, q.Name())
	}
	for _, c := range e.Constraints {
		words = append(words, c.Source.Name)
	}
	for _, d := range e.Discrete {
		words = append(words, d.Value.Name())
	}
	return words
}

// arbitrary returns a number from 1 to 2 that depends on the words alone.
func arbitrary(words ...string) float64 { return 1 + float64(hash(words...)%1009)/1009 }

// weigh sums the model's expressions, with arbitrary values for their variables, so
// that a number written into the model counts and its spelling does not.
func (id *identity) weigh(m *mechanism.Mechanism) {
	values := map[sym.Expr]float64{m.Time: 0.3}
	for _, p := range m.Parameters {
		values[p.Symbol] = arbitrary(p.Name)
	}
	for _, u := range m.Inputs {
		values[u.Value] = arbitrary(u.Name)
	}
	for _, x := range m.States {
		values[x.Value] = arbitrary(x.Name)
	}
	for _, measure := range m.Measures {
		for i, v := range slices.Concat(measure.Value[:], measure.Rate[:]) {
			values[v] = arbitrary(fmt.Sprint(int(measure.Kind), measure.Body, measure.Joint, i)) / 4
		}
	}
	value := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
	add := func(sum int, name string, expressions ...sym.Expr) {
		weight := arbitrary(name)
		for i, e := range expressions {
			if x := value(e) * weight * math.Sqrt(float64(i+1)); math.Abs(x) < 1e100 {
				id.sums[sum] += x
				id.scales[sum] += math.Abs(x)
			}
		}
	}
	for _, b := range m.Bodies {
		add(0, b.Name, slices.Concat([]sym.Expr{b.Mass}, b.Inertia[0][:], b.Inertia[1][:], b.Inertia[2][:])...)
		if add(1, b.Name, b.Center[:]...); b.Rod != nil {
			add(1, b.Name, slices.Concat(b.Rod[0][:], b.Rod[1][:])...)
		}
	}
	for _, j := range m.Joints {
		add(1, j.Name, slices.Concat(j.First.Origin[:], j.Second.Origin[:], j.First.Z[:], []sym.Expr{j.Length})...)
	}
	add(2, "", m.Gravity[:]...)
	for _, l := range m.Loads {
		add(2, l.Name, l.Value[:]...)
	}
	for _, c := range m.Constraints {
		add(3, c.Name, c.Residual)
	}
	for _, x := range m.States {
		add(3, x.Name, x.Rate)
	}
}
