package ordering

// Tiling puts the unknowns into small groups, so that the factor consists of
// square tiles. The structure is that of the tiles: its unknowns are the groups.
type Tiling struct {
	*Structure
	// Width is the number of seats in a group. Some may stay empty.
	Width int
	// Unknown i has seat Seat[i] of group Group[i].
	Group, Seat []int
	// Graph joins the groups.
	Graph Graph
}

// Tile groups columns of s that follow each other up the tree, keeping together
// those with the same rows. It returns nil if there are over limit tiles.
func Tile(g Graph, s *Structure, width, limit int) *Tiling {
	n := len(s.Order)
	t := &Tiling{Width: width, Group: make([]int, n), Seat: make([]int, n)}
	if width == 1 && len(s.Rows) <= limit {
		for i := range t.Group {
			t.Group[i] = i
		}
		t.Structure, t.Graph = s, g
		return t
	}
	runs, heirs := s.supernodes()
	before := filled(n, none) // the column in the seat before
	last := make([]bool, n)
	for j, p := range s.Parent {
		seat := 0
		if before[j] != none {
			seat = t.Seat[s.Order[before[j]]] + 1
		}
		t.Seat[s.Order[j]] = seat
		free := width - seat - 1
		// A group takes in the start of another supernode only if that leaves the rest in whole groups.
		if free > 0 && p != none && before[p] == none &&
			(heirs[p] == j || heirs[p] == none && runs[p]%width != 0 && runs[p]%width <= free) {
			before[p] = j
		} else {
			last[j] = true
		}
	}
	var order []int
	for j := range n {
		if last[j] {
			for k := j; k != none; k = before[k] {
				t.Group[s.Order[k]] = len(order)
			}
			order = append(order, len(order))
		}
	}
	t.Graph = g.contracted(t.Group, len(order))
	if t.Structure = Eliminate(t.Graph, order, limit); t.Structure == nil {
		return nil
	}
	return t
}

// supernodes finds the chains of columns in which each has the rows of the next,
// and that one. It returns how many columns of its chain start at each column, and
// the column before it in the chain, or -1.
func (s *Structure) supernodes() (runs, heirs []int) {
	n := len(s.Order)
	runs, heirs = filled(n, 1), filled(n, none)
	for j := n - 1; j >= 0; j-- {
		if p := s.Parent[j]; p != none && heirs[p] == none && len(s.Column(j)) == len(s.Column(p))+1 {
			runs[j], heirs[p] = runs[p]+1, j
		}
	}
	return runs, heirs
}

// contracted returns the graph of groups of unknowns.
func (g Graph) contracted(group []int, groups int) Graph {
	var rows, cols []int
	seen := filled(groups, none)
	for i, a := range group {
		for _, j := range g.Neighbours(i) {
			if b := group[j]; b < a && seen[b] != a {
				seen[b], rows, cols = a, append(rows, a), append(cols, b)
			}
		}
	}
	return NewGraph(groups, rows, cols)
}
