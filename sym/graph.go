package sym

import (
	"cmp"
	"math"
	"strconv"

	"mbs/internal/paged"
)

// Graph holds the nodes of related expressions. The zero Graph is empty and
// ready for use. Expressions of different graphs must not be combined.
type Graph struct {
	nodes  paged.List[node]
	index  []int32 // of nodes in no list, by open addressing; 1 + the node's number, or 0 if free
	hashed int
	// recent holds constants by a short hash, like index.
	recent [64]int32
	names  []string
	arrays [][]float64
}

// A node's operands are numbers of earlier nodes. A constant keeps its bits in
// the first two; a variable keeps its name's number and its subscript or -1.
//
// Most nodes are found again through a short list that hangs from their newest
// operand, which unlike a large hash table is in the cache. Their third
// argument is the next in the list, and 0 ends it.
type node struct {
	op    Op
	users uint8 // in its list
	args  [3]int32
	first int32
}

const longestList = 6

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
	return g.at(g.nodes.Append(node{op: OpVariable, args: [3]int32{int32(len(g.names) - 1), subscript}}))
}

// Len returns the number of nodes; every [Expr.ID] is below it.
func (g *Graph) Len() int { return int(g.nodes.Len()) }

// Node returns the expression that has an [Expr.ID].
func (g *Graph) Node(id int) Expr { return g.at(int32(id)) }

func (g *Graph) at(id int32) Expr {
	if n := g.nodes.At(id); n.op == OpConst {
		return Expr{bits: uint64(uint32(n.args[0])) | uint64(n.args[1])<<32}
	}
	return Expr{g, uint64(id)}
}

// odd spreads the bits of what it multiplies.
const odd = 0x9E3779B97F4A7C15

func (n node) hash() int {
	h := (uint64(uint32(n.args[0]))<<32 | uint64(uint32(n.args[1]))) * odd
	h = (h ^ h>>32 ^ uint64(uint32(n.args[2]))<<8 ^ uint64(n.op)) * odd
	return int(h >> 33)
}

// place returns where n is, or belongs, in the index.
func (g *Graph) place(n node) *int32 {
	mask := len(g.index) - 1
	for i := n.hash() & mask; ; i = (i + 1) & mask {
		p := &g.index[i]
		if *p == 0 {
			return p
		}
		if old := g.nodes.At(*p - 1); old.op == n.op && old.args == n.args {
			return p
		}
	}
}

// intern finds or adds a node by the index.
func (g *Graph) intern(n node) int32 {
	if old := g.index; 2*g.hashed >= len(old) {
		g.index = make([]int32, max(256, 2*len(old)))
		for _, entry := range old {
			if entry != 0 {
				*g.place(*g.nodes.At(entry - 1)) = entry
			}
		}
	}
	p := g.place(n)
	if *p == 0 {
		*p = g.nodes.Append(n) + 1
		g.hashed++
	}
	return *p - 1
}

// constant finds or adds the node of a number.
func (g *Graph) constant(bits uint64) int32 {
	low, high, recent := int32(bits), int32(bits>>32), &g.recent[bits*odd>>58]
	if *recent != 0 {
		if n := g.nodes.At(*recent - 1); n.args[0] == low && n.args[1] == high {
			return *recent - 1
		}
	}
	*recent = g.intern(node{op: OpConst, args: [3]int32{low, high}}) + 1
	return *recent - 1
}

// internUser finds or adds a node of one or two operands by the list of the newest that is no number.
func (g *Graph) internUser(newest int32, op Op, a, b int32) Expr {
	operand := g.nodes.At(newest)
	for id := operand.first; id != 0; {
		old := g.nodes.At(id)
		if old.op == op && old.args[0] == a && old.args[1] == b {
			return Expr{g, uint64(id)}
		}
		id = old.args[2]
	}
	if operand.users == longestList {
		return Expr{g, uint64(g.intern(node{op: op, args: [3]int32{a, b}}))}
	}
	id, n := g.nodes.Len(), g.nodes.Extend()
	n.op, n.args[0], n.args[1], n.args[2] = op, a, b, operand.first
	operand.first = id
	operand.users++
	return Expr{g, uint64(id)}
}

// number returns the node of an operand.
func (g *Graph) number(e Expr) int32 {
	switch e.graph {
	case g:
		return int32(e.bits)
	case nil:
		return g.constant(e.bits)
	}
	panic("sym: expressions of different graphs combined")
}

// binary is build for two operands.
func binary(op Op, e, f Expr) Expr {
	newest := e
	if f.ID() > e.ID() {
		newest = f
	}
	g := newest.graph
	return g.internUser(int32(newest.bits), op, g.number(e), g.number(f))
}

// build returns the node for an operation as given. Some operand is no number.
func build(op Op, operands ...Expr) Expr {
	e := operands[0]
	switch len(operands) {
	case 1:
		return e.graph.internUser(int32(e.bits), op, int32(e.bits), 0)
	case 2:
		return binary(op, e, operands[1])
	}
	g := cmp.Or(e.graph, operands[1].graph, operands[2].graph)
	return Expr{g, uint64(g.intern(node{op: op, args: [3]int32{g.number(e), g.number(operands[1]), g.number(operands[2])}}))}
}

func (e Expr) node() *node { return e.graph.nodes.At(int32(e.bits)) }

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
	return e.node().op
}

// Operand returns operand i of e, for i below the arity of its operation.
func (e Expr) Operand(i int) Expr { return e.graph.at(e.node().args[i]) }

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
	word, subscript := e.NameParts()
	if subscript < 0 {
		return word
	}
	return word + "[" + strconv.Itoa(subscript) + "]"
}

// NameParts returns the name that a variable was made with, and its subscript
// among [Graph.Variables] or -1.
func (e Expr) NameParts() (word string, subscript int) {
	if e.Op() != OpVariable {
		return "", -1
	}
	n := e.node()
	return e.graph.names[n.args[0]], int(n.args[1])
}

// Owns reports whether e is a number or a node of g.
func (g *Graph) Owns(e Expr) bool { return e.graph == nil || e.graph == g }
