package validation

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"
)

const ground = -1

type shape int

const (
	solid shape = iota
	rod
	particle
	massless
)

// machine is a mechanism in plain numbers, about 1 m and 1 kg in size.
type machine struct {
	planar      bool
	gravity     r3.Vec
	bodies      []body
	joints      []joint
	springs     []spring
	motors      []motor
	constraints []constraint
	// throws are initial velocities of centres, along a direction.
	throws []throw
}

type body struct {
	shape  shape
	mass   float64
	center r3.Vec
	// A solid has the radii of gyration radii about axes. A rod lies along
	// axes[0], with the length radii[0].
	axes  [3]r3.Vec
	radii [3]float64
}

type joint struct {
	kind          string
	first, second int
	// A distance joint runs from from to at. A universal joint has the axes x and y.
	at, from r3.Vec
	x, y, z  r3.Vec
}

type spring struct {
	first, second              int
	from, to                   r3.Vec
	stiffness, damping, length float64
}

// motor applies effort·cos 3t to a joint's first coordinate.
type motor struct {
	joint  int
	effort float64
}

// constraint is one of
//
//	driver:  joint's coordinate = ratio·t²/2
//	gear:    joint's coordinate = ratio·other's
//	plane:   body's point at stays in the plane across direction
//	skate:   body's point at has no velocity along direction, which turns with it
type constraint struct {
	kind               string
	joint, other, body int
	ratio              float64
	at, direction      r3.Vec
}

type throw struct {
	body      int
	direction r3.Vec
	speed     float64
}

// recipe says what a random machine may contain.
type recipe struct {
	// A free machine has no ground and no gravity.
	free bool
	// A conservative one has no dampers, motors or drivers.
	conservative bool
	// massRatio is that of the heavy bodies to the light ones, if not 0.
	massRatio float64
}

type dice struct {
	*rand.Rand
	planar bool
}

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }
func (d dice) oneIn(n int) bool                  { return d.IntN(n) == 0 }

// point is often on a grid, where things coincide and line up as they do in drawings.
func (d dice) point() r3.Vec {
	p := r3.Vec{X: d.between(-1, 1), Y: d.between(-1, 1), Z: d.between(-1, 1)}
	if d.oneIn(2) {
		p = r3.Vec{X: math.Round(p.X), Y: math.Round(p.Y), Z: math.Round(p.Z)}
	}
	if d.planar {
		p.Z = 0
	}
	return p
}

func (d dice) direction() r3.Vec {
	for {
		if p := d.point(); r3.Norm(p) > 0.3 {
			return r3.Unit(p)
		}
	}
}

// axes returns right-handed ones with x given.
func (d dice) axes(x r3.Vec) [3]r3.Vec {
	for {
		if z := r3.Cross(x, d.direction()); r3.Norm(z) > 0.3 {
			return [3]r3.Vec{x, r3.Cross(r3.Unit(z), x), r3.Unit(z)}
		}
	}
}

func (d dice) body() body {
	b := body{shape: []shape{solid, solid, solid, rod, rod, particle, massless}[d.IntN(7)], center: d.point(), axes: d.axes(d.direction())}
	if b.shape != massless {
		b.mass = d.between(0.5, 2)
	}
	u, v, w := d.between(0.01, 0.1), d.between(0.01, 0.1), d.between(0.01, 0.1)
	if b.radii = [3]float64{math.Sqrt(v + w), math.Sqrt(u + w), math.Sqrt(u + v)}; b.shape == rod {
		b.radii[0] = d.between(0.5, 2)
	}
	return b
}

func (b body) end(side float64) r3.Vec {
	return r3.Add(b.center, r3.Scale(side*b.radii[0]/2, b.axes[0]))
}

// pointOn favours a body's centre, a rod's ends, and its other joints.
func (d dice) pointOn(m *machine, i int) r3.Vec {
	switch {
	case i == ground || d.oneIn(4):
		return d.point()
	case m.bodies[i].shape == rod:
		return m.bodies[i].end(float64(2*d.IntN(2) - 1))
	case d.oneIn(3):
		return m.bodies[i].center
	}
	for _, j := range m.joints {
		if (j.first == i || j.second == i) && d.oneIn(4) {
			return j.at
		}
	}
	return d.point()
}

func (d dice) joint(m *machine, first, second int) joint {
	kinds := []string{"revolute", "revolute", "revolute", "prismatic", "fixed", "distance", "spherical", "spherical", "cylindrical", "universal"}
	if d.planar {
		kinds = kinds[:6]
	}
	if d.oneIn(3) {
		first, second = second, first
	}
	j := joint{kind: kinds[d.IntN(len(kinds))], first: first, second: second, at: d.pointOn(m, second), from: d.pointOn(m, first)}
	if r3.Norm(r3.Sub(j.at, j.from)) < 0.3 {
		j.from = r3.Add(j.at, d.direction())
	}
	axes := d.axes(d.direction())
	if len(m.joints) > 0 && !d.planar && d.oneIn(3) {
		axes = d.axes(m.joints[d.IntN(len(m.joints))].z)
	}
	if j.z, j.x, j.y = axes[0], axes[1], axes[2]; d.planar && j.kind != "prismatic" {
		j.x, j.y, j.z = units[0], units[1], units[2]
	}
	return j
}

func (j joint) driveable() bool { return j.kind == "revolute" || j.kind == "prismatic" }

func (d dice) machine(r recipe) *machine {
	m, lowest := &machine{planar: d.planar}, 0
	if !r.free {
		m.gravity, lowest = r3.Scale(9.81, d.direction()), ground
	}
	n := 2 + d.IntN(5)
	before := func(i int) int { return lowest + d.IntN(i-lowest) }
	for i := range n {
		if m.bodies = append(m.bodies, d.body()); r.massRatio > 0 && d.oneIn(2) {
			m.bodies[i].mass *= r.massRatio
		}
		if i > lowest {
			m.joints = append(m.joints, d.joint(m, before(i), i))
		}
	}
	for range d.IntN(3) {
		second := 1 + d.IntN(n-1)
		closing := d.joint(m, before(second), second)
		if d.oneIn(3) { // a second bearing on the same axis
			closing = m.joints[d.IntN(len(m.joints))]
			if !d.planar {
				closing.at = r3.Add(closing.at, r3.Scale(0.7, closing.z))
			}
		}
		m.joints = append(m.joints, closing)
	}
	for range d.IntN(3) {
		s := spring{second: 1 + d.IntN(n-1), stiffness: d.between(5, 50)}
		s.first = before(s.second)
		s.from, s.to = d.pointOn(m, s.first), d.pointOn(m, s.second)
		if s.length = r3.Norm(r3.Sub(s.to, s.from)) * d.between(0.8, 1.2); !r.conservative {
			s.damping = d.between(0, 3)
		}
		if s.length > 0.6 {
			m.springs = append(m.springs, s)
		}
	}
	for i, j := range m.joints {
		if j.driveable() && !r.conservative && d.oneIn(3) {
			m.motors = append(m.motors, motor{i, d.between(-1, 1)})
		}
	}
	for range d.IntN(4) {
		c := constraint{
			kind: []string{"driver", "gear", "plane", "skate"}[d.IntN(4)], joint: d.IntN(len(m.joints)), other: d.IntN(len(m.joints)),
			body: d.IntN(n), ratio: d.between(-2, 2), direction: d.direction(),
		}
		c.at = d.pointOn(m, c.body)
		ok := map[string]bool{
			"driver": !r.conservative && m.joints[c.joint].driveable(),
			"gear":   m.joints[c.joint].driveable() && m.joints[c.other].driveable() && c.joint != c.other,
			"plane":  !r.free, "skate": !r.free,
		}
		if ok[c.kind] {
			m.constraints = append(m.constraints, c)
		}
	}
	return m
}

// randomMachine returns a machine that can move and is well posed as drawn. A
// third of them are planar.
func randomMachine(seed int, r recipe) *machine {
	d := dice{rand.New(rand.NewPCG(uint64(seed), 3)), seed%3 == 2}
	for {
		m := d.machine(r)
		motions := m.motions()
		if motions == nil {
			continue
		}
		// Two bodies are thrown as some possible motion would move them.
		motion := motions[d.IntN(len(motions))]
		for i, b := range m.bodies {
			if speed := r3.Norm(motion[i].velocity); b.mass > 0 && speed > 0.2 && len(m.throws) < 2 {
				m.throws = append(m.throws, throw{i, r3.Scale(1/speed, motion[i].velocity), speed})
			}
		}
		return m
	}
}
