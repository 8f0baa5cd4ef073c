package chart

import (
	"fmt"
	"slices"
	"strconv"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/internal/suggest"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Preferences weigh candidates. Joint coordinates are the least often singular,
// and variables of the equations mean the least to users.
const jointPreference, outputPreference, variablePreference = 1, 0.3, 0.03

// candidate is an expression that may serve as a position or as a speed.
type candidate struct {
	name       string
	value      sym.Expr
	speed      bool
	preference float64
}

// catalog lists what can be a coordinate of some equations: outputs, the joint
// coordinates that the equations follow, variables, and der() of each position.
type catalog struct {
	e                *coords.Equations
	all              []candidate
	byName           map[string]int
	byPose, byMotion func(sym.Expr) []sym.Term
	// coasting differentiates by time with q̇ held.
	coasting func(sym.Expr) sym.Expr
}

func newCatalog(e *coords.Equations) *catalog {
	n := len(e.Position)
	c := &catalog{
		e: e, byName: map[string]int{}, byPose: sym.Gradient(e.Position), byMotion: sym.Gradient(e.Velocity[:n]),
		coasting: sym.Derivative(pairs(e.Position, e.Velocity)),
	}
	joints := c.joints()
	isJoint := map[sym.Expr]bool{}
	for _, j := range joints {
		isJoint[j.value] = true
	}
	foreign, moving := c.foreign(), sym.Dependence(func(v sym.Expr) bool { return len(c.byMotion(v)) > 0 })
	for i, y := range e.Outputs {
		output := candidate{e.Mechanism.Outputs[i].Name, y, moving(y), outputPreference}
		if isJoint[y] {
			output.preference = jointPreference
		}
		if !foreign(y) && !slices.ContainsFunc(c.byMotion(y), func(t sym.Term) bool { return moving(t.Value) }) {
			c.add(output)
		}
	}
	for _, j := range joints {
		c.add(j)
	}
	for i, q := range e.Position {
		if v := (candidate{q.Name(), q, false, variablePreference}); !c.add(v) && !isJoint[q] {
			v.name += "#" + strconv.Itoa(i)
			c.add(v)
		}
	}
	return c
}

func (c *catalog) add(k candidate) bool {
	_, taken := c.byName[k.name]
	if !taken {
		c.byName[k.name], c.all = len(c.all), append(c.all, k)
	}
	return !taken
}

// foreign tells whether an expression uses more than positions, velocities and parameters.
func (c *catalog) foreign() func(sym.Expr) bool {
	allowed := map[sym.Expr]bool{}
	for _, v := range slices.Concat(c.e.Position, c.e.Velocity[:len(c.e.Position)]) {
		allowed[v] = true
	}
	for _, p := range c.e.Mechanism.Parameters {
		allowed[p.Symbol] = true
	}
	for _, d := range c.e.Discrete {
		allowed[d.Value] = true
	}
	return sym.Dependence(func(v sym.Expr) bool { return !allowed[v] })
}

// joints returns the measured coordinates of joints, but for angles whose turns the state does not count.
func (c *catalog) joints() (joints []candidate) {
	e, counted := c.e, len(c.e.Discrete)
	for _, m := range e.Mechanism.Measures {
		if m.Kind == mechanism.Coordinate {
			j := e.Mechanism.Joints[m.Joint]
			joints = append(joints, candidate{JointCoordinates(j)[m.Index], e.Express(m.Value[0]), false, jointPreference})
		}
	}
	e.Discrete = e.Discrete[:counted]
	foreign := c.foreign()
	return slices.DeleteFunc(joints, func(k candidate) bool { return foreign(k.value) })
}

// JointCoordinates returns the names of a joint's coordinates, such as "knee.angle".
func JointCoordinates(j mechanism.Joint) []string {
	names := map[mechanism.JointType][]string{
		mechanism.Revolute: {"angle"}, mechanism.Prismatic: {"travel"},
		mechanism.Cylindrical: {"angle", "travel"}, mechanism.Universal: {"angle1", "angle2"},
	}[j.Type]
	for i := range names {
		names[i] = j.Name + "." + names[i]
	}
	return names
}

// rate returns a position's derivative by time.
func (c *catalog) rate(z candidate) candidate {
	return candidate{"der(" + z.name + ")", c.e.Rate(z.value), true, z.preference}
}

func (c *catalog) find(name string) (candidate, error) {
	if i, ok := c.byName[name]; ok {
		return c.all[i], nil
	}
	if z, ok := rateOf(name); ok {
		if i, ok := c.byName[z]; ok && !c.all[i].speed {
			return c.rate(c.all[i]), nil
		}
	}
	var outputs []string
	for _, output := range c.e.Mechanism.Outputs {
		if outputs = append(outputs, output.Name); output.Name == name {
			return candidate{}, fmt.Errorf("%s cannot be a coordinate: it must depend on positions and parameters alone, or be linear in velocities", output.Source)
		}
	}
	hint := suggest.Hint(name, outputs)
	if hint == "" {
		hint = "; declare it among the model's outputs"
	}
	return candidate{}, fmt.Errorf("unknown coordinate %q%s", name, hint)
}

// row returns a candidate's gradient, by positions or by velocities.
func (c *catalog) row(k candidate) []sym.Term {
	if k.speed {
		return c.byMotion(k.value)
	}
	return c.byPose(k.value)
}

// resolve returns the coordinates of a choice in the form of constraints.
func (c *catalog) resolve(choice Choice) (positions, speeds []coords.Constraint, err error) {
	var rows []coords.Constraint
	byRate := map[sym.Expr]coords.Constraint{}
	for _, name := range slices.Concat(choice.Positions, choice.Speeds) {
		k, err := c.find(name)
		if err != nil {
			return nil, nil, err
		}
		// A speed that is a position's rate keeps its row, so that one frame can serve both.
		row, known := byRate[k.value]
		if !known {
			row = c.constraint(k)
			byRate[row.Velocity] = row
		}
		rows = append(rows, row)
	}
	return rows[:len(choice.Positions)], rows[len(choice.Positions):], nil
}

func (c *catalog) constraint(k candidate) coords.Constraint {
	row := coords.Constraint{
		Source: mechanism.Source{Kind: "coordinate", Name: k.name}, Holonomic: !k.speed, Velocity: k.value, Row: c.row(k),
	}
	if !k.speed {
		row.Position, row.Velocity = k.value, c.e.Rate(k.value)
	}
	square := sym.Sum(stencil.Each(len(row.Row), func(i int) sym.Expr {
		v := c.e.Variables[row.Row[i].Index]
		row.Length = max(row.Length, v.Size*v.Lever)
		return row.Row[i].Value.Scale(1 / v.Lever).Square()
	})...)
	row.Bias, row.Gain = c.coasting(row.Velocity), sym.Select(square, sym.Sqrt(square), sym.Const(1))
	return row
}
