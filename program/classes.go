package program

import "mbs/sym"

// manner is the way that an operation is gathered into rows.
type manner uint8

const (
	parallel  manner = iota // in many instances that do not depend on each other
	reducing                // in a balanced tree over many terms
	recurring               // in instances that each depend on the one before
	manners
)

const (
	radius             = 3   // of the surroundings that make a class
	smallestReduction  = 256 // operations
	shortestRecurrence = 24  // operations in a chain
)

// treeSizes counts, for each value, the operations that serve it alone, itself included.
func (g *graph) treeSizes() []int32 {
	sizes := g.zeros(len(g.ops))
	for v := range g.ops {
		sizes[v] = 1
		op := &g.ops[v]
		for port := range op.inputs() {
			u := op.input(port)
			if g.isPrivate(u) {
				sizes[v] += sizes[u]
			}
		}
	}
	return sizes
}

// reductions returns reducing or parallel for each operation. A reduction starts
// at a large and balanced tree, and extends down through operations of its kind.
func (g *graph) reductions(sizes []int32) []manner {
	ways := make([]manner, len(g.ops))
	for v := int32(len(g.ops)) - 1; v >= 0; v-- {
		op := &g.ops[v]
		if sizes[v] >= smallestReduction && op.operands() == 2 && g.isPrivate(op.A) && g.isPrivate(op.B) &&
			min(sizes[op.A], sizes[op.B]) >= sizes[v]/8 {
			ways[v] = reducing
		}
		if ways[v] != reducing {
			continue
		}
		for port := range op.inputs() {
			u := op.input(port)
			if g.isPrivate(u) && g.family(u) == g.family(v) {
				ways[u] = reducing
			}
		}
	}
	return ways
}

// family returns a value's operation, but OpAdd for any sum, even if it is
// scaled: sym takes signs and common factors out of sums.
func (g *graph) family(v int32) sym.Op {
	switch op := &g.ops[v]; {
	case op.Math == sym.OpSub:
		return sym.OpAdd
	case (op.Math == sym.OpNeg || op.Math == sym.OpMul && g.ops[op.B].Kind == Constant) && g.isPrivate(op.A):
		if inner := g.ops[op.A].Math; inner == sym.OpAdd || inner == sym.OpSub {
			return sym.OpAdd
		}
	}
	return g.ops[v].Math
}

// isDeep reports whether some chain outside the reductions is as long as a
// recurrence. It takes zeros for depths.
func (g *graph) isDeep(ways []manner, depths []int32) bool {
	for v := range g.ops {
		if op := &g.ops[v]; ways[v] != reducing {
			for port := range op.operands() {
				depths[v] = max(depths[v], depths[op.input(port)]+1)
			}
			if depths[v] >= shortestRecurrence {
				return true
			}
		}
	}
	return false
}

// classes numbers operations by what surrounds them.
type classes struct {
	of          []int32 // by operation
	populations []int32 // by class
}

func (c classes) isRare(v int32) bool { return c.populations[c.of[v]] < fewestRows }

// classify compares surroundings up to the radius. These end at loads and
// reductions, and ignore slots and the values of constants. It overwrites seen.
func (g *graph) classify(ways []manner, seen []int32) classes {
	// Each port has a weight, and another for how its input sees the operation.
	const odd, backwards = 0x2545F491, 0x5BD1E995
	hashes := g.zeros(len(g.ops))
	for v := range g.ops {
		op := &g.ops[v]
		if seen[v] = int32(mix(uint32(op.Kind)+1, uint32(op.Math))); ways[v] == reducing {
			seen[v] = odd
		}
	}
	for range radius {
		for v := range g.ops {
			op := &g.ops[v]
			if op.Kind == Compute && ways[v] != reducing && hashes[v] != 0 {
				seen[v] = int32(mix(uint32(hashes[v]), 0))
			}
			h, weight := seen[v], int32(odd)
			for port := range op.inputs() {
				u := op.input(port)
				h += seen[u] * weight
				hashes[u] += seen[v] * weight * backwards
				if !op.commutes() && ways[v] != reducing {
					weight *= odd
				}
			}
			hashes[v] = h
		}
	}
	return number(hashes, ways)
}

// number replaces hashes by classes. Class 0 is for reductions.
func number(hashes []int32, ways []manner) classes {
	c := classes{of: hashes, populations: []int32{0}}
	numbers := map[int32]int32{}
	var recent [1024]struct{ hash, class int32 }
	for v, hash := range hashes {
		if c.of[v] = 0; ways[v] != reducing {
			known := &recent[uint32(hash)>>22]
			if known.hash != hash || known.class == 0 {
				if numbers[hash] == 0 {
					numbers[hash], c.populations = int32(len(c.populations)), append(c.populations, 0)
				}
				known.hash, known.class = hash, numbers[hash]
			}
			c.of[v] = known.class
		}
		c.populations[c.of[v]]++
	}
	return c
}

// markRecurrences finds the classes that depend on themselves through chains
// that are long, and few beside their length. It takes zeros for depths.
func (g *graph) markRecurrences(ways []manner, c classes, depths []int32) {
	const mostChains, mostWork = 4, 256 // for each link of the longest chain
	frequent := newSet(len(g.ops))
	needs, latest, known := make([][]int32, len(c.populations)), make([][3]int32, len(c.populations)), map[[2]int32]bool{}
	for v := range int32(len(g.ops)) {
		if g.ops[v].Kind != Compute || ways[v] == reducing || c.isRare(v) {
			continue
		}
		frequent.add(v)
		for port := range g.ops[v].inputs() {
			u := g.ops[v].input(port)
			from, to := c.of[v], c.of[u]
			if latest[from][port] != to && frequent.has(u) {
				if latest[from][port] = to; !known[[2]int32{from, to}] {
					known[[2]int32{from, to}], needs[from] = true, append(needs[from], to)
				}
			}
		}
	}
	cycleOf := components(needs)
	cycles := make([]struct{ longest, widest, work int32 }, len(cycleOf))
	for class, k := range cycleOf {
		cycles[k].widest = max(cycles[k].widest, c.populations[class])
		cycles[k].work += c.populations[class]
	}
	for v := range frequent.members() {
		k := cycleOf[c.of[v]]
		op := &g.ops[v]
		for port := range op.inputs() {
			u := op.input(port)
			if cycleOf[c.of[u]] == k {
				depths[v] = max(depths[v], depths[u]+1)
			}
		}
		cycles[k].longest = max(cycles[k].longest, depths[v])
	}
	for v := range frequent.members() {
		if k := cycles[cycleOf[c.of[v]]]; k.longest >= max(shortestRecurrence, k.widest/mostChains, k.work/mostWork) {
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
