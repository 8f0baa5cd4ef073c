package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mbs/internal/suggest"
)

// MaxNesting is how deep subassemblies may lie inside one another.
const MaxNesting = 32

// Set overrides a parameter, or an input's default. A parameter that followed
// others no longer does. A subassembly's are named with its prefix, as in
// "front.stiffness", and change in all its copies but in no other subassembly.
// So are a component's, but whether its type has the name shows only on compiling.
func (m *Model) Set(name string, value float64) error {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("cannot set %q to %v: the value must be finite", name, value)
	}
	if m.set(name, Number(value), 0) {
		return nil
	}
	names := m.settable(nil, "", 0)
	if len(names) == 0 {
		return fmt.Errorf("cannot set %q: the model has no parameters or inputs", name)
	}
	return fmt.Errorf("unknown parameter or input %q%s", name, suggest.Choices(name, names))
}

func (m *Model) set(name string, value Expr, depth int) bool {
	for _, list := range [][]Definition{m.Parameters, m.Inputs} {
		if i := index(list, name); i >= 0 {
			list[i].Value = value
			return true
		}
	}
	for i := range m.Subassemblies {
		sub := &m.Subassemblies[i]
		rest, ok := strings.CutPrefix(name, sub.FullPrefix())
		if !ok || sub.Include == nil || depth == MaxNesting || index(sub.Inputs, rest) >= 0 {
			continue
		}
		if j := index(sub.Parameters, rest); j >= 0 {
			sub.Parameters[j].Value = value
			return true
		}
		if own := sub.Include.Clone(); own.set(rest, value, depth+1) {
			sub.Include = own
			return true
		}
	}
	for i := range m.Components {
		c := &m.Components[i]
		if rest, ok := strings.CutPrefix(name, c.Name+"."); ok {
			c.Values = append(slices.DeleteFunc(slices.Clone(c.Values), func(d Definition) bool { return d.Name == rest }), Named(rest, value))
			return true
		}
	}
	return false
}

func index(list []Definition, name string) int {
	return slices.IndexFunc(list, func(d Definition) bool { return d.Name == name })
}

// settable appends the names that Set takes, as far down as is useful for a hint.
func (m *Model) settable(names []string, prefix string, depth int) []string {
	for _, d := range slices.Concat(m.Parameters, m.Inputs) {
		names = append(names, prefix+d.Name)
	}
	for _, c := range m.Components {
		for _, v := range c.Values {
			names = append(names, prefix+c.Name+"."+v.Name)
		}
	}
	for i := range m.Subassemblies {
		if sub := &m.Subassemblies[i]; sub.Include != nil && depth < 2 && len(names) < 10000 {
			names = slices.DeleteFunc(sub.Include.settable(names, prefix+sub.FullPrefix(), depth+1), func(name string) bool {
				rest, ok := strings.CutPrefix(name, prefix+sub.FullPrefix())
				return ok && index(sub.Inputs, rest) >= 0
			})
		}
	}
	return names
}

// Clone returns a copy that shares nothing with m but its Go functions.
func (m *Model) Clone() *Model { return m.clone(map[*Model]*Model{}) }

func (m *Model) clone(copies map[*Model]*Model) *Model {
	if m == nil || copies[m] != nil {
		return copies[m]
	}
	c := *m
	copies[m] = &c
	unshare(&c.Parameters, &c.Inputs, &c.Defines, &c.Points, &c.Constraints, &c.InitialConditions, &c.Outputs)
	unshare(&c.Bodies)
	unshare(&c.Joints)
	unshare(&c.Forces)
	unshare(&c.Shapes)
	unshare(&c.Curves)
	unshare(&c.States)
	unshare(&c.Sensors)
	unshare(&c.Unknowns)
	unshare(&c.Filter.Coordinates)
	unshare(&c.Functions)
	unshare(&c.Subassemblies)
	unshare(&c.Equations, &c.Requirements)
	unshare(&c.Types)
	unshare(&c.Components)
	unshare(&c.Connections)
	unshare(&c.Ports)
	unshare(&c.Variables)
	unshare(&c.Sampled)
	for i := range c.Types {
		c.Types[i].Definition = c.Types[i].Definition.clone(copies)
	}
	for i := range c.Components {
		unshare(&c.Components[i].Values)
	}
	for i := range c.Connections {
		unshare(&c.Connections[i].Ports)
	}
	for i := range c.Bodies {
		unshare(&c.Bodies[i].Points)
	}
	for i := range c.Joints {
		unshare(&c.Joints[i].Coordinates)
	}
	for i := range c.Forces {
		unshare(&c.Forces[i].Shapes, &c.Forces[i].Against)
	}
	for i := range c.Subassemblies {
		sub := &c.Subassemblies[i]
		unshare(&sub.Parameters, &sub.Inputs, &sub.Attach)
		sub.Include = sub.Include.clone(copies)
	}
	return &c
}

func unshare[T any](lists ...*[]T) {
	for _, list := range lists {
		*list = slices.Clone(*list)
	}
}
