package mechanism

import (
	"maps"
	"slices"

	"mbs/internal/dae"
	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// A domain names the variables of a kind of port.
type domain struct {
	name, across, through string
	// potential is the across variable in a sentence.
	potential string
	// moves says that power is the through variable times the rate of the across variable.
	moves bool
}

var domains = map[string]domain{
	"electrical":    {"electrical", "v", "i", "voltage", false},
	"rotational":    {"rotational", "angle", "torque", "angle", true},
	"translational": {"translational", "position", "force", "position", true},
	"hydraulic":     {"hydraulic", "pressure", "flow", "pressure", false},
	"thermal":       {"thermal", "temperature", "heat", "temperature", false},
}

// A port has its variables. The through variable counts into its owner.
type port struct {
	domain
	dae.Label
	acrossSymbol, throughSymbol sym.Expr
	// scope and declared are nil for a flange.
	scope    *scope
	declared *model.Port
	// wiredWithin says that it is connected to its owner's own components.
	wiredWithin bool
}

func (r *resolver) domainOf(p *model.Port) domain {
	d, builtIn := domains[p.Domain]
	switch {
	case p.Domain == "":
		r.fail(`the key "domain" is missing`)
	case builtIn && p.Across+p.Through != "":
		r.fail("the variables of the %s domain are %s and %s; across and through are for a domain of your own", d.name, d.across, d.through)
	case builtIn:
		return d
	case p.Across+p.Through == "":
		r.fail("unknown domain %.80q%s", p.Domain, suggest.Choices(p.Domain, slices.Sorted(maps.Keys(domains))))
	case !syntax.IsName(p.Across) || !syntax.IsName(p.Through) || p.Across == p.Through:
		r.fail("across and through must be two different names")
	}
	return domain{p.Domain, p.Across, p.Through, p.Across, false}
}

// addPort makes the variables of a port, and returns its index.
func (r *resolver) addPort(d domain, label dae.Label) int {
	r.count(2, 1)
	variable := func(name string) dae.Variable {
		return dae.Variable{Label: dae.Label{Name: label.Name + "." + name, Owner: label.Owner, Position: label.Position}, OfPort: true}
	}
	across := variable(d.across)
	switch across.Potential = d.potential; d.name {
	case "thermal":
		across.Guess = sym.Const(293.15)
	case "hydraulic":
		across.Scale = 1e5
	}
	r.ports = append(r.ports, port{domain: d, Label: label, acrossSymbol: r.network.Add(across), throughSymbol: r.network.Add(variable(d.through))})
	return len(r.ports) - 1
}

func (p *port) members() []string { return []string{p.across, p.through, "power"} }

// portMember returns a variable of a port, or the power in W that enters there.
func (r *resolver) portMember(v value, name string) (value, bool) {
	r.needMotion()
	switch p := &r.ports[v.scope.firstPort+v.index]; {
	case name == p.across:
		return number(p.acrossSymbol), true
	case name == p.through:
		return number(p.throughSymbol), true
	case name != "power":
		return value{}, false
	case p.name == "thermal":
		return number(p.throughSymbol), true
	case p.moves:
		return number(r.der(p.acrossSymbol).Mul(p.throughSymbol)), true
	default:
		return number(p.acrossSymbol.Mul(p.throughSymbol)), true
	}
}
