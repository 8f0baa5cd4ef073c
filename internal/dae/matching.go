package dae

// A matching pairs equations with unknowns.
type matching struct {
	// edges lists the unknowns of each equation.
	edges [][]int
	// usable says which unknowns may be paired. Nil allows all.
	usable func(unknown int) bool
	// equationOf holds each unknown's equation plus one, and marks the search that last met it.
	equationOf, marks []int
	search            int
	// met lists the unknowns that the last search went through.
	met []int
}

func (m *matching) grow(unknown int) {
	if missing := unknown + 1 - len(m.marks); missing > 0 {
		m.equationOf, m.marks = append(m.equationOf, make([]int, missing)...), append(m.marks, make([]int, missing)...)
	}
}

// equation returns the one that an unknown is paired with, or none.
func (m *matching) equation(unknown int) int {
	m.grow(unknown)
	return m.equationOf[unknown] - 1
}

func (m *matching) pair(unknown, equation int) {
	m.grow(unknown)
	m.equationOf[unknown] = equation + 1
}

// match finds an unknown for an equation, moving others along a path if it must.
// If there is none, the unknowns in met have one equation too many.
func (s *System) match(m *matching, equation int) bool {
	m.search++
	m.met = m.met[:0]
	found := m.augment(equation)
	s.spend(len(m.met))
	return found
}

func (m *matching) augment(equation int) bool {
	for _, u := range m.edges[equation] {
		if (m.usable == nil || m.usable(u)) && m.equation(u) == none {
			m.pair(u, equation)
			return true
		}
	}
	for _, u := range m.edges[equation] {
		if (m.usable == nil || m.usable(u)) && m.marks[u] != m.search {
			m.marks[u], m.met = m.search, append(m.met, u)
			if m.augment(m.equation(u)) {
				m.pair(u, equation)
				return true
			}
		}
	}
	return false
}

// crowded lists an equation that could not be matched, and those that it competes with.
func (m *matching) crowded(equation int) []int {
	equations := []int{equation}
	for _, u := range m.met {
		equations = append(equations, m.equation(u))
	}
	return equations
}

// A block is equations that must be solved together, and their unknowns.
type block struct{ equations, unknowns []int }

// blocks orders a complete matching, so that each block needs only those before it (Tarjan).
func (m *matching) blocks(unknowns []int) (all []block) {
	order, low := make([]int, len(m.marks)), make([]int, len(m.marks))
	var stack []int
	count, finished := 0, len(m.marks)+1
	var visit func(u int)
	visit = func(u int) {
		count++
		order[u], low[u] = count, count
		bottom := len(stack)
		stack = append(stack, u)
		for _, v := range m.edges[m.equation(u)] {
			if m.usable(v) {
				if order[v] == 0 {
					visit(v)
				}
				low[u] = min(low[u], low[v])
			}
		}
		if low[u] == order[u] {
			var b block
			for _, v := range stack[bottom:] {
				low[v], b.unknowns, b.equations = finished, append(b.unknowns, v), append(b.equations, m.equation(v))
			}
			stack, all = stack[:bottom], append(all, b)
		}
	}
	for _, u := range unknowns {
		if order[u] == 0 {
			visit(u)
		}
	}
	return all
}
