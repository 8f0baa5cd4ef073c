package sym

import (
	"math"
	"slices"
	"strconv"
)

// Graph holds the nodes of related expressions. The zero Graph is empty and
// ready for use. Expressions of different graphs must not be combined.
type Graph struct {
	nodes  []node
	index  []int32 // open addressing; 1 + the node's number, or 0 if free
	hashed int
	names  []string
	arrays [][]float64
}

// A node's operands are numbers of earlier nodes. A constant keeps its bits in
// the first two; a variable keeps its name's number and its subscript or -1.
type node struct {
	op   Op
	args [3]int32
}

// Expr is a number or a node of a [Graph]. The zero Expr is the number 0.
type Expr struct {
	graph *Graph
	bits  uint64 // the node's number, or the number itself if graph is nil
}

// Const returns the number v.
func Const(v float64) Expr {
	if v == 0 {
		return Expr{}
	}
	return Expr{bits: math.Float64bits(v)}
}

// Variable returns a new variable. Its name is for display and need not be unique.
func (g *Graph) Variable(name string) Expr {
	g.names = append(g.names, name)
	return g.variable(-1)
}

// Variables returns n new variables, displayed as name[0], name[1] and so on.
func (g *Graph) Variables(name string, n int) []Expr {
	g.names = append(g.names, name)
	all := make([]Expr, n)
	for i := range all {
		all[i] = g.variable(int32(i))
	}
	return all
}

func (g *Graph) variable(subscript int32) Expr {
	return g.at(g.add(node{OpVariable, [3]int32{int32(len(g.names) - 1), subscript}}))
}

// Len returns the number of nodes; every [Expr.ID] is below it.
func (g *Graph) Len() int { return len(g.nodes) }

func (g *Graph) add(n node) int32 {
	if len(g.nodes) == cap(g.nodes) {
		g.nodes = slices.Grow(g.nodes, len(g.nodes)+256)
	}
	g.nodes = append(g.nodes, n)
	return int32(len(g.nodes) - 1)
}

func (g *Graph) at(id int32) Expr {
	if n := &g.nodes[id]; n.op == OpConst {
		return Expr{bits: uint64(uint32(n.args[0])) | uint64(n.args[1])<<32}
	}
	return Expr{g, uint64(id)}
}

func (n node) hash() int {
	const odd = 0x9E3779B97F4A7C15
	h := (uint64(uint32(n.args[0]))<<32 | uint64(uint32(n.args[1]))) * odd
	h = (h ^ h>>32 ^ uint64(uint32(n.args[2]))<<8 ^ uint64(n.op)) * odd
	return int(h >> 33)
}

// place returns where n is, or belongs, in the index.
func (g *Graph) place(n node) *int32 {
	mask := len(g.index) - 1
	for i := n.hash() & mask; ; i = (i + 1) & mask {
		if p := &g.index[i]; *p == 0 || g.nodes[*p-1] == n {
			return p
		}
	}
}

func (g *Graph) intern(n node) int32 {
	if 2*g.hashed >= len(g.index) {
		g.index = make([]int32, max(1024, 4*len(g.index)))
		for id, old := range g.nodes {
			if old.op != OpVariable {
				*g.place(old) = int32(id + 1)
			}
		}
	}
	p := g.place(n)
	if *p == 0 {
		*p = g.add(n) + 1
		g.hashed++
	}
	return *p - 1
}

// build returns the node for an operation as given. Some operand is no number.
func build(op Op, operands ...Expr) Expr {
	var g *Graph
	for _, e := range operands {
		if e.graph != nil {
			g = e.graph
		}
	}
	n := node{op: op}
	for i, e := range operands {
		switch e.graph {
		case g:
			n.args[i] = int32(e.bits)
		case nil:
			n.args[i] = g.intern(node{OpConst, [3]int32{int32(e.bits), int32(e.bits >> 32)}})
		default:
			panic("sym: expressions of different graphs combined")
		}
	}
	return Expr{g, uint64(g.intern(n))}
}

// Constant returns e's value and true if e is a number.
func (e Expr) Constant() (float64, bool) {
	if e.graph != nil {
		return 0, false
	}
	return math.Float64frombits(e.bits), true
}

// IsZero reports whether e is the number 0.
func (e Expr) IsZero() bool { return e == Expr{} }

// Op returns e's outermost operation.
func (e Expr) Op() Op {
	if e.graph == nil {
		return OpConst
	}
	return e.graph.nodes[e.bits].op
}

// Operand returns operand i of e, for i below the arity of its operation.
func (e Expr) Operand(i int) Expr { return e.graph.at(e.graph.nodes[e.bits].args[i]) }

// ID returns the number of e's node, which exceeds those of its operands, or
// -1 if e is a number.
func (e Expr) ID() int {
	if e.graph == nil {
		return -1
	}
	return int(e.bits)
}

// Name returns a variable's name, and "" for any other expression.
func (e Expr) Name() string {
	if e.Op() != OpVariable {
		return ""
	}
	args := e.graph.nodes[e.bits].args
	if args[1] < 0 {
		return e.graph.names[args[0]]
	}
	return e.graph.names[args[0]] + "[" + strconv.Itoa(int(args[1])) + "]"
}

// Owns reports whether e is a number or a node of g.
func (g *Graph) Owns(e Expr) bool { return e.graph == nil || e.graph == g }
