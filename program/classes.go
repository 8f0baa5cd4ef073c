package program

import "mbs/sym"

// manner is the way that an operation is gathered into rows.
type manner uint8

const (
	reducing  manner = iota // in a balanced tree over many terms
	parallel                // in many instances that do not depend on each other
	recurring               // in instances that each depend on the one before
	manners
)

const (
	smallestReduction  = 256 // operations
	shortestRecurrence = 24  // operations in a chain
)

func (op Op) commutes() bool { return op.Math == sym.OpAdd || op.Math == sym.OpMul }

// treeSizes counts, for each value, the operations that serve it alone, itself included.
func (g *graph) treeSizes() []int32 {
	sizes := make([]int32, len(g.ops))
	for v := range g.ops {
		sizes[v] = 1
		inputs, n := g.ops[v].inputs()
		for _, u := range inputs[:n] {
			if g.isPrivate(u) {
				sizes[v] += sizes[u]
			}
		}
	}
	return sizes
}

// reductions returns reducing or parallel for each operation.
func (g *graph) reductions(sizes []int32) []manner {
	family := func(v int32) sym.Op {
		if g.ops[v].Math == sym.OpSub {
			return sym.OpAdd
		}
		return g.ops[v].Math
	}
	ways := make([]manner, len(g.ops))
	for v := int32(len(g.ops)) - 1; v >= 0; v-- {
		ways[v] = parallel
		op := &g.ops[v]
		if op.operands() != 2 {
			continue
		}
		isRoot := sizes[v] >= smallestReduction && g.isPrivate(op.A) && g.isPrivate(op.B) && 8*min(sizes[op.A], sizes[op.B]) >= sizes[v]
		if user := g.users(v)[0]; isRoot || g.isPrivate(v) && ways[user] == reducing && family(user) == family(v) {
			ways[v] = reducing
		}
	}
	return ways
}

// classes numbers operations by what surrounds them.
type classes struct {
	of          []int32 // by operation
	populations []int32 // by class
}

func (c classes) isRare(v int32) bool { return c.populations[c.of[v]] < fewestRows }

var (
	nearRadius = 2
	farRadius  = 4
)

// classify compares surroundings up to a near and a far radius. These end at
// loads and reductions, and ignore slots and the values of constants.
func (g *graph) classify(ways []manner) (near, far classes) {
	const opaque = 1
	hashes, next := make([]uint32, len(g.ops)), make([]uint32, len(g.ops))
	for v, op := range g.ops {
		hashes[v] = mix(uint32(op.Kind), uint32(op.Math))
	}
	for radius := 1; radius <= farRadius; radius++ {
		for v := range g.ops {
			op := &g.ops[v]
			own, h := hashes[v], hashes[v]
			if ways[v] == reducing {
				own = opaque
			}
			inputs, n := op.inputs()
			for port, u := range inputs[:n] {
				if op.commutes() || ways[v] == reducing {
					port = 0
				}
				seen := hashes[u]
				if kind := g.ops[u].Kind; kind != Compute || ways[u] == reducing {
					seen = uint32(kind)
				}
				h += mix(seen, uint32(port))
				next[u] += mix(own, uint32(port+3))
			}
			next[v] = h
		}
		hashes, next = next, hashes
		if radius == nearRadius {
			near = number(hashes, ways)
		}
	}
	return near, number(hashes, ways)
}

func number(hashes []uint32, ways []manner) classes {
	c := classes{of: make([]int32, len(hashes)), populations: []int32{0}} // class 0 is for reductions
	numbers := map[uint32]int32{}
	for v, h := range hashes {
		if ways[v] != reducing {
			if c.of[v] = numbers[h]; c.of[v] == 0 {
				c.of[v] = int32(len(c.populations))
				numbers[h] = c.of[v]
				c.populations = append(c.populations, 0)
			}
		}
		c.populations[c.of[v]]++
	}
	return c
}

// markRecurrences finds the classes that depend on themselves through chains
// that are long, and few beside their length.
func (g *graph) markRecurrences(ways []manner, c classes) {
	counts := func(v int32) bool { return g.ops[v].Kind == Compute && ways[v] != reducing && !c.isRare(v) }
	links := func(visit func(v, u int32, port int)) {
		for v := range int32(len(g.ops)) {
			if counts(v) {
				inputs, n := g.ops[v].inputs()
				for port, u := range inputs[:n] {
					if counts(u) {
						visit(v, u, port)
					}
				}
			}
		}
	}
	needs, latest, known := make([][]int32, len(c.populations)), make([][3]int32, len(c.populations)), map[[2]int32]bool{}
	links(func(v, u int32, port int) {
		from, to := c.of[v], c.of[u]
		if latest[from][port] != to && !known[[2]int32{from, to}] {
			known[[2]int32{from, to}] = true
			needs[from] = append(needs[from], to)
		}
		latest[from][port] = to
	})
	cycle := components(needs)
	depths, longest, widest := make([]int32, len(g.ops)), make([]int32, len(cycle)), make([]int32, len(cycle))
	links(func(v, u int32, _ int) {
		if k := cycle[c.of[v]]; k == cycle[c.of[u]] {
			depths[v] = max(depths[v], depths[u]+1)
			longest[k], widest[k] = max(longest[k], depths[v]), max(widest[k], c.populations[c.of[v]])
		}
	})
	for v := range int32(len(g.ops)) {
		if k := cycle[c.of[v]]; longest[k] >= shortestRecurrence && widest[k] <= 4*longest[k] && counts(v) {
			ways[v] = recurring
		}
	}
}

// components gives each vertex one member of its strongly connected component, by Tarjan's method.
func components(edges [][]int32) []int32 {
	const open = -1
	component, reached := make([]int32, len(edges)), make([]int32, len(edges))
	var stack []int32
	var clock int32
	var explore func(v int32) int32
	explore = func(v int32) (earliest int32) {
		clock++
		reached[v], earliest, component[v] = clock, clock, open
		stack = append(stack, v)
		for _, u := range edges[v] {
			if reached[u] == 0 {
				earliest = min(earliest, explore(u))
			} else if component[u] == open {
				earliest = min(earliest, reached[u])
			}
		}
		for earliest == reached[v] && component[v] == open {
			component[stack[len(stack)-1]], stack = v, stack[:len(stack)-1]
		}
		return earliest
	}
	for v := range int32(len(edges)) {
		if reached[v] == 0 {
			explore(v)
		}
	}
	return component
}
