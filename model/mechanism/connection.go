package mechanism

import (
	"mbs/internal/dae"
	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/internal/unionfind"
	"mbs/model"
	"mbs/sym"
)

// wiring gathers ports into nodes. Port i has two terminals: 2i faces the model
// around its owner, and 2i + 1 the owner's own components.
type wiring struct {
	nodes unionfind.Sets
	// positions holds where each connected terminal was named.
	positions map[int]string
	grounded  []int
	// flanges holds the port of each measure that is connected.
	flanges map[int]int
}

// toGround stands for the ground where a terminal is expected.
const toGround = -1

// addConnections writes the equations of all nodes.
func (r *resolver) addConnections() {
	w := &wiring{nodes: unionfind.New(2 * len(r.ports)), positions: map[int]string{}, flanges: map[int]int{}}
	for _, s := range r.scopes {
		for _, c := range s.Connections {
			r.context = context{scope: s, at: Source{Kind: "connection", Position: s.position(c.Position)}}
			terminals := make([]int, len(c.Ports))
			for i, name := range c.Ports {
				terminals[i] = r.terminal(w, model.Expr(name))
			}
			r.connect(w, terminals...)
		}
		for _, wire := range s.wires {
			r.context = context{scope: s.parent, counter: s, at: Source{"component", s.owner(), wire.Position}, key: wire.Name}
			r.connect(w, 2*(s.firstPort+s.names[wire.Name].index), r.terminal(w, wire.Value))
		}
	}
	r.closeLoosePorts(w)
	r.writeNodes(w)
}

// terminal returns the one that a name in a connection stands for.
func (r *resolver) terminal(w *wiring, text model.Expr) int {
	tree, coordinate := r.tree(text), ""
	if _, known := r.lookup(tree.Name); tree.Kind == syntax.Name && !known {
		r.fail("unknown port or joint %.80q%s", tree.Name, suggest.Hint(tree.Name, r.visible(portKind, jointKind, subassemblyKind)))
	}
	r.naming = true
	defer func() { r.naming = false }()
	if tree.Kind == syntax.Member && r.evaluate(tree.Operands[0]).kind == jointKind {
		tree, coordinate = tree.Operands[0], tree.Name
	}
	switch v := r.evaluate(tree); {
	case v.kind == portKind && v.scope.contains(r.scope):
		return 2*(v.scope.firstPort+v.index) + 1
	case v.kind == portKind:
		return 2 * (v.scope.firstPort + v.index)
	case v == ground:
		return toGround
	case v.kind == jointKind || v.kind == forceKind:
		return 2 * r.flange(w, v, coordinate)
	case v.kind == subassemblyKind:
		r.fail("%q is not a port; add which of its ports is meant%s", text, suggest.Choices("", v.scope.own(portKind)))
	default:
		r.fail("%q is %s; a connection joins ports, joints, springs and ground", text, v.kind.withArticle())
	}
	return toGround
}

func (r *resolver) connect(w *wiring, terminals ...int) {
	first, grounded := toGround, false
	for _, t := range terminals {
		if t == toGround {
			grounded = true
			continue
		}
		if first == toGround {
			first = t
		}
		if a, b := &r.ports[first/2], &r.ports[t/2]; a.domain != b.domain {
			r.fail("%q is %s, but %q is %s; only a component, such as a motor or a wheel, can join two domains", a.Name, a.name, b.Name, b.name)
		}
		w.nodes.Join(first, t)
		w.positions[t] = r.at.Position
		r.ports[t/2].wiredWithin = r.ports[t/2].wiredWithin || t%2 == 1
	}
	switch {
	case first == toGround:
		r.fail("there is no port to connect")
	case grounded && r.ports[first/2].name == "thermal":
		r.fail("%q is thermal, and ground would hold it at 0 K; use a temperature_source", r.ports[first/2].Name)
	case grounded:
		w.grounded = append(w.grounded, first)
	}
}

// closeLoosePorts holds unconnected ports at their defaults, and refuses those without one.
func (r *resolver) closeLoosePorts(w *wiring) {
	for i := range r.ports {
		p := &r.ports[i]
		if _, connected := w.positions[2*i]; connected {
			continue
		}
		r.enter(p.scope, "port", p.declared.Label)
		if p.declared.Default == "" {
			if p.scope.parent != nil {
				r.at = Source{p.scope.kindName(), p.Owner, p.scope.position("")}
			}
			r.fail("the port %q is not connected; connect it, or to leave it open add [%[1]s] to the connections", p.Name)
		}
		r.equate(p.Label, p.acrossSymbol.Sub(r.number("default", p.declared.Default, inLoads)))
	}
}

// writeNodes makes the across variables of each node equal, and the through variables sum to zero.
func (r *resolver) writeNodes(w *wiring) {
	grounded, flows := map[int]bool{}, map[int][]sym.Expr{}
	for _, t := range w.grounded {
		grounded[w.nodes.Find(t)] = true
	}
	label := func(t int) dae.Label {
		p := &r.ports[t/2]
		return dae.Label{Name: "the connection of " + p.Name, Owner: p.Owner, Position: w.positions[t]}
	}
	for t := range w.nodes {
		if _, connected := w.positions[t]; !connected {
			continue
		}
		p, first := &r.ports[t/2], w.nodes.Find(t)
		switch {
		case grounded[first]:
			r.equate(label(t), p.acrossSymbol)
			continue
		case t != first:
			r.equate(label(t), p.acrossSymbol.Sub(r.ports[first/2].acrossSymbol))
		}
		flows[first] = append(flows[first], p.throughSymbol.Scale(float64(1-2*(t%2))))
	}
	for t := range w.nodes {
		if flows[t] != nil {
			r.equate(label(t), sym.Sum(flows[t]...))
		}
	}
}
