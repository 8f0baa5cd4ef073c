package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// progress follows something that is worked out on demand, to catch circles.
type progress uint8

const (
	waiting progress = iota
	started
	done
)

// A slot holds the value of a definition in one scope. A point is kept in world
// coordinates, or in its part's; a state's slot holds its rate.
type slot struct {
	progress progress
	value    value
}

func (r *resolver) begin(p *progress) {
	const deepest = 2000
	if *p == started {
		circle := r.pending[max(0, slices.Index(r.pending, r.at.Name)):]
		if len(circle) > 10 {
			circle = append(circle[:9:9], "…")
		}
		r.fail("circular definition: %s → %s", strings.Join(circle, " → "), r.at.Name)
	}
	if len(r.pending) == deepest {
		r.fail("more than the limit of %d definitions wait for later ones; define each before its use", deepest)
	}
	*p, r.pending = started, append(r.pending, r.at.Name)
}

func (r *resolver) end(p *progress) { *p, r.pending = done, r.pending[:len(r.pending)-1] }

// slot returns the value of a definition, evaluating it the first time.
func (r *resolver) slot(s *scope, i int) value {
	slot := &s.slots[i]
	if slot.progress == done {
		return slot.value
	}
	outer := r.context
	d := definition{kind: attachmentKind}
	if i < len(s.definitions) {
		d = s.definitions[i]
	}
	override := s.overrides[i]
	if override != nil {
		d.Definition = override
	}
	r.enter(s, d.kind.String(), d.Label)
	if override != nil {
		r.scope, r.counter = s.parent, s
	}
	r.begin(&slot.progress)
	switch {
	case d.kind == parameterKind:
		slot.value = number(r.parameter(s, i, d.Value))
	case d.kind == inputKind && override == nil:
		slot.value = number(r.input(d.Value))
	case d.kind == inputKind:
		slot.value = number(r.number("", d.Value, inOutputs))
	case d.kind == stateKind:
		slot.value = number(r.number("rate", d.Value, inLoads))
	case d.kind == pointKind && d.part == noPart:
		slot.value = vector(r.worldPoint("", d.Value))
	case d.kind == pointKind:
		r.part = r.partOf(value{scope: s, index: d.part})
		slot.value = vector(r.fixedVector("", d.Value))
	case d.kind == attachmentKind:
		slot.value = r.reference(bodyKind, string(d.Value))
	default:
		slot.value = r.evaluateText(d.Value)
		for _, e := range slot.value.Vec {
			r.usesOf(e) // bounds the depth of the graph as it grows
		}
	}
	r.end(&slot.progress)
	r.context = outer
	return slot.value
}

// parameter returns a variable, unless the text follows other names.
func (r *resolver) parameter(s *scope, i int, text model.Expr) sym.Expr {
	if !s.symbols[i].IsZero() {
		return s.symbols[i]
	}
	e := r.constant("", text)
	if _, plain := syntax.PlainNumber(string(text)); !plain && r.tree(text).Find(func(n *syntax.Node) bool {
		return n.Kind == syntax.Name && n.Name != "pi" && n.Name != "deg"
	}) != nil {
		return e
	}
	s.symbols[i] = r.variable(s.sharedPrefix+s.Parameters[i].Name, variable{nominal: r.nominal(e)})
	return s.symbols[i]
}

func (r *resolver) input(text model.Expr) sym.Expr {
	in := Input{Source: r.at, Default: r.constant("", text)}
	in.Acceleration = r.variable("der(der("+in.Name+"))", variable{uses: usesInputAcceleration})
	in.Rate = r.variable("der("+in.Name+")", variable{uses: usesInputRate, rate: in.Acceleration})
	in.Value = r.variable(in.Name, variable{uses: usesInput, rate: in.Rate})
	r.Inputs = append(r.Inputs, in)
	return in.Value
}

// declare lists the parameters and inputs, and evaluates frames and points.
func (r *resolver) declare() {
	for _, s := range r.scopes {
		r.frameOf(s)
		for i, d := range s.definitions {
			if d.kind == parameterKind || d.kind == pointKind || d.kind == inputKind && s.overrides[i] == nil {
				r.slot(s, i)
			}
			if d.kind != parameterKind || s.listed {
				continue
			}
			// What follows an index differs from copy to copy, and has no one name.
			if symbol, derived := s.slots[i].value.Vec[0], s.symbols[i].IsZero(); !derived || !s.repeated {
				source := Source{"parameter", s.sharedPrefix + d.Name, d.Position}
				r.Parameters = append(r.Parameters, Parameter{source, symbol, derived, r.nominal(symbol)})
			}
		}
		s.listed = true
	}
	taken := map[string]bool{}
	for _, p := range r.Parameters {
		r.claim(taken, p.Source)
	}
	for _, in := range r.Inputs {
		r.claim(taken, in.Source)
	}
}

// claim refuses a name that the application could not tell from another, as prefixes can make.
func (r *resolver) claim(taken map[string]bool, source Source) {
	if taken[source.Name] {
		r.context = context{at: source}
		r.fail("the name is repeated")
	}
	taken[source.Name] = true
}

// checkDefinitions evaluates whatever is left, so that unused definitions are checked too.
func (r *resolver) checkDefinitions() {
	for _, s := range r.scopes {
		for i := range s.slots {
			r.slot(s, i)
		}
		for i := range s.Curves {
			r.curve(s, i)
		}
		for i := range s.States {
			r.States[s.firstStateIndex+i].Rate = s.slots[s.firstState+i].value.Vec[0]
		}
	}
}
