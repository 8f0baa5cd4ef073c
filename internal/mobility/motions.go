package mobility

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
	"mbs/sym"
)

const (
	// mostEntries bounds the basis of the freedoms without inertia.
	mostEntries = 4 << 20
	// still is the share of a motion below which a body, or a load, takes no part in it.
	still = 1e-6
)

// motions is a basis of the freedoms without inertia.
type motions struct {
	l *linkage
	// vectors are sorted by column, and their largest entries are 1.
	vectors [][]entry
	// users holds, by link, the vectors that may move it.
	users [][]int
	// owners holds the links that have columns, in order.
	owners []int
}

func (a *analysis) motionsOf(l *linkage, e *elimination) (*motions, error) {
	m := &motions{l: l, users: make([][]int, len(l.links))}
	for i := range l.links {
		if l.links[i].column >= 0 {
			m.owners = append(m.owners, i)
		}
	}
	total := 0
	e.nullSpace(func(vector []entry) bool {
		m.vectors, total = append(m.vectors, nil), total+len(vector)
		m.set(len(m.vectors)-1, vector)
		return total <= mostEntries
	})
	if total > mostEntries {
		return nil, &Remark{a.m.Bodies[m.owner(m.vectors[len(m.vectors)-1][0])-1].Source,
			"it is one of too many bodies that move together without inertia; give them some mass, or leave them out"}
	}
	return m, nil
}

func (m *motions) owner(x entry) int { return m.owners[int(x.index)/m.l.width()] }

func (m *motions) set(k int, vector []entry) {
	size := largest(vector)
	for n, x := range vector {
		vector[n].value /= size
		if users := &m.users[m.owner(x)]; math.Abs(x.value) > still*size && !slices.Contains(*users, k) {
			*users = append(*users, k)
		}
	}
	m.vectors[k] = vector
}

// from returns the entries of vector k from a column on.
func (m *motions) from(k, column int) []entry {
	at, _ := slices.BinarySearchFunc(m.vectors[k], column, func(x entry, c int) int { return int(x.index) - c })
	return m.vectors[k][at:]
}

// part returns a link's angular velocity times the scale in vector k, or its velocity.
func (m *motions) part(k, link int, angular bool) r3.Vec {
	var x [6]float64
	first := m.l.links[link].column
	for _, e := range m.from(k, first) {
		if int(e.index) >= first+m.l.width() {
			break
		}
		x[int(e.index)-first] = e.value
	}
	if angular {
		return r3.Scale(m.l.scale, m.l.unpack(x[:]).angular)
	}
	return m.l.unpack(x[:]).linear
}

func (m *motions) dot(k int, row []entry) (sum float64) {
	for _, x := range row {
		if rest := m.from(k, int(x.index)); len(rest) > 0 && rest[0].index == x.index {
			sum += x.value * rest[0].value
		}
	}
	return sum
}

// subtract takes a multiple of vector from from vector k.
func (m *motions) subtract(k int, multiple float64, from int) {
	u := m.vectors[k]
	var sum []entry
	for _, x := range m.vectors[from] {
		for len(u) > 0 && u[0].index < x.index {
			sum, u = append(sum, u[0]), u[1:]
		}
		if x.value *= -multiple; len(u) > 0 && u[0].index == x.index {
			x.value, u = x.value+u[0].value, u[1:]
		}
		if math.Abs(x.value) > 100*dust {
			sum = append(sum, x)
		}
	}
	m.set(k, append(sum, u...))
}

// checkLoads refuses a load that can do work on a freedom without inertia.
func (a *analysis) checkLoads(m *motions) error {
	var samples []evaluation
	for _, load := range a.m.Loads {
		var rows [3][]entry
		var sizes [3]float64
		var links []int
		for k, value := range load.Value {
			if !value.IsZero() {
				rows[k], sizes[k] = a.scaledRow(m.l, a.e.Rigid.Along(a.m.Measures[load.Measure], k))
				for _, x := range rows[k] {
					links = append(links, m.owner(x))
				}
			}
		}
		for _, link := range slices.Compact(links) {
			for _, k := range m.users[link] {
				speed := r3.Vec{X: sizes[0] * m.dot(k, rows[0]), Y: sizes[1] * m.dot(k, rows[1]), Z: sizes[2] * m.dot(k, rows[2])}
				least := still * slices.Max(sizes[:])
				if norm(speed) <= least {
					continue
				}
				if samples == nil {
					samples = a.samples()
				}
				if !across(load.Value, speed, least, samples) {
					return &Remark{load.Source, fmt.Sprintf(
						"it loads body %q in a way that the body can move without inertia; give the body inertia that way, or hold it with a joint",
						a.m.Bodies[link-1].Name)}
				}
			}
		}
	}
	return nil
}

// across reports whether a load is seen to act, and only ever across speed.
func across(load sym.Vec, speed r3.Vec, least float64, samples []evaluation) (acts bool) {
	for _, sample := range samples {
		if value := sample.vector(load); norm(value) > 0 && norm(value) <= math.MaxFloat64 {
			if acts = true; math.Abs(r3.Dot(unit(value), speed)) > least {
				return false
			}
		}
	}
	return acts
}

// samples evaluates loads at the assembled pose, with time, inputs, states and
// speeds at values of many sizes.
func (a *analysis) samples() (samples []evaluation) {
	known := map[sym.Expr]float64{}
	for _, p := range a.m.Parameters {
		known[p.Symbol] = p.Value
	}
	for i := range a.m.Measures {
		if m := &a.m.Measures[i]; m.Kind == mechanism.Point || m.Kind == mechanism.Direction {
			for _, v := range m.Value {
				known[v] = a.value(a.e.Express(v))
			}
		}
	}
	numbers, next := patternless(1009), 0
	for _, size := range []float64{1, -1, 1e-3, 10, -10, 1e3, 1e6, -1e6} {
		samples = append(samples, sym.Evaluation(func(v sym.Expr) float64 {
			if value, ok := known[v]; ok {
				return value
			}
			next++
			return size * math.Abs(numbers[next%len(numbers)])
		}))
	}
	return samples
}

// watchTorques warns of a torque in world axes that would spin a held body once
// that has turned as in moved. It may never do so, and so this is no error.
func (a *analysis) watchTorques(moved *linkage) {
	directions, spins := map[sym.Expr]bool{}, map[int][]r3.Vec{}
	for i := range a.m.Measures {
		if m := &a.m.Measures[i]; m.Kind == mechanism.Direction || m.Kind == mechanism.Point {
			directions[m.Value[0]], directions[m.Value[1]], directions[m.Value[2]] = true, true, true
		}
	}
	for _, h := range a.Holds.freedoms {
		if h.spin {
			spins[h.body] = append(spins[h.body], moved.links[h.body+1].turned.outward(h.axis))
		}
	}
	follows, samples := sym.Dependence(func(v sym.Expr) bool { return directions[v] }), sync.OnceValue(a.samples)
	for _, load := range a.m.Loads {
		m := &a.m.Measures[load.Measure]
		if m.Kind != mechanism.Rotation || slices.ContainsFunc(load.Value[:], follows) {
			continue
		}
		if slices.ContainsFunc(spins[m.Body], func(axis r3.Vec) bool { return !across(load.Value, axis, still, samples()) }) {
			a.doubts = append(a.doubts, &Remark{load.Source, fmt.Sprintf(
				"body %q has no inertia about one axis, and if that axis turns towards this torque, the part along it is ignored; "+
					"give the body inertia that way", a.m.Bodies[m.Body].Name)})
		}
	}
}
