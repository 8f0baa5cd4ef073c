package coords

import (
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Tangent gives the slope of the forces in factored form. A channel is a scalar
// that loads act along or depend on, with the rate Channels[i]·Velocity; a state
// is a channel too. With G for those rows,
//
//	∂Force/∂q ≈ Gᵀ ByValue G,   ∂Force/∂Velocity = Gᵀ ByRate G.
//
// The first leaves out the turning of G, which matters little next to the mass.
type Tangent struct {
	Channels [][]sym.Term
	// Slopes come in runs of one row, and add up. Those of a state with a Weight are times that.
	Slopes []Slope
}

// Slope says how the load along channel Row follows channel Col.
type Slope struct {
	Row, Col        int
	ByValue, ByRate sym.Expr
}

// Symmetric reports whether both matrices of slopes are symmetric.
func (t Tangent) Symmetric() bool {
	all := make(map[Slope]bool, len(t.Slopes))
	for _, s := range t.Slopes {
		all[s] = true
	}
	for _, s := range t.Slopes {
		if !all[Slope{s.Col, s.Row, s.ByValue, s.ByRate}] {
			return false
		}
	}
	return true
}

// channel is one element of a measure, or a state.
type channel struct {
	measure, element int // measure is -1 for a state
	// sloped is the part of load that no dashpot stands for.
	load, sloped sym.Expr
}

// channels lists what loads may act along or depend on, with the symbols of
// their values and rates.
func (d *deriver) channels() (all []channel, values, rates []sym.Expr) {
	loads, sloped := make([]sym.Vec, len(d.m.Measures)), make([]sym.Vec, len(d.m.Measures))
	for _, l := range d.m.Loads {
		loads[l.Measure] = loads[l.Measure].Add(l.Value)
		if !l.Outlined {
			sloped[l.Measure] = sloped[l.Measure].Add(l.Value)
		}
	}
	unused := d.m.Graph.Variable("unused")
	for i, m := range d.m.Measures {
		for k, rate := range m.Rate {
			if rate.IsZero() || m.Kind == mechanism.Moment || m.Kind == mechanism.Kinetic {
				continue
			}
			value := m.Value[k]
			if value.IsZero() {
				value = unused
			}
			all, values, rates = append(all, channel{i, k, loads[i][k], sloped[i][k]}), append(values, value), append(rates, rate)
		}
	}
	for k, s := range d.m.States {
		all, values, rates = append(all, channel{-1, k, s.Rate, unless(!s.Weight.IsZero(), s.Rate)}), append(values, unused), append(rates, s.Value)
	}
	return all, values, rates
}

// forces adds the loads and the rates of the states, and finds their tangent.
func (d *deriver) forces() {
	all, values, rates := d.channels()
	byValue, byRate := sym.Gradient(values), sym.Gradient(rates)
	t := &d.Tangent
	t.Channels = make([][]sym.Term, len(all))
	row := func(i int) []sym.Term {
		switch c := all[i]; {
		case t.Channels[i] != nil:
		case c.measure < 0:
			t.Channels[i] = []sym.Term{{Index: len(d.Position) + c.element, Value: sym.Const(1)}}
		default:
			t.Channels[i] = d.bySpeed(d.rate(c.measure)[c.element])
		}
		return t.Channels[i]
	}
	var sideways []Slope
	for i, c := range all {
		if c.load.IsZero() || len(row(i)) == 0 {
			continue
		}
		stencil.Scatter(d.Force, d.Express(c.load), row(i))
		stiffness := byValue(c.sloped)
		if c.measure >= 0 && d.m.Measures[c.measure].Kind == mechanism.Length {
			// A push f along a length l also acts across it, as (f/l)(1 - n nᵀ).
			m := d.m.Measures[c.measure]
			length := d.value(m)[0]
			ratio := sym.Select(length, d.Express(c.load).Div(length), sym.Expr{})
			stiffness = stencil.Combine(stiffness, ratio.Neg(), []sym.Term{{Index: i, Value: sym.Const(1)}})
			for _, element := range d.locate(m)[0] {
				sideways = append(sideways, Slope{Row: len(t.Channels), Col: len(t.Channels), ByValue: ratio})
				t.Channels = append(t.Channels, d.gradient(element))
			}
		}
		for _, s := range pair(i, stiffness, byRate(c.sloped)) {
			if len(row(s.Col)) > 0 {
				t.Slopes = append(t.Slopes, Slope{i, s.Col, d.Express(s.ByValue), d.Express(s.ByRate)})
			}
		}
	}
	t.Slopes = append(append(t.Slopes, sideways...), d.dashpots(byRate, row)...)
}

// pair merges two sorted gradients into the slopes of one row.
func pair(row int, byValue, byRate []sym.Term) []Slope {
	var slopes []Slope
	for len(byValue)+len(byRate) > 0 {
		s := Slope{Row: row}
		if len(byRate) == 0 || len(byValue) > 0 && byValue[0].Index <= byRate[0].Index {
			s.Col, s.ByValue, byValue = byValue[0].Index, byValue[0].Value, byValue[1:]
		} else {
			s.Col = byRate[0].Index
		}
		if len(byRate) > 0 && byRate[0].Index == s.Col {
			s.ByRate, byRate = byRate[0].Value, byRate[1:]
		}
		slopes = append(slopes, s)
	}
	return slopes
}
