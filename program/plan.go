package program

// plan divides the work of a graph into rows, and the rows into stages.
type plan struct {
	rowOf   []int32    // by operation; rows are numbered in the order of running
	members []int32    // row by row, rising in each
	starts  []int32    // by row, in members
	spare   [3][]int32 // by operation, for the next pass to use
	stages  []stage
}

// A stage is a run of rows. Unless it is ordered, none uses a value of another.
type stage struct {
	start, end int32
	ordered    bool
}

// plan numbers the rows of each stage by their last operations.
func (s *staging) plan() *plan {
	p := &plan{rowOf: s.waiting, spare: [3][]int32{s.stageOf, s.classes.of, s.sorted}, stages: make([]stage, s.open())}
	stageOf := func(v int32) *stage { return &p.stages[s.open()-s.stageOf[v]] }
	isRoot := func(v int32) bool { return s.stageOf[v] != 0 && s.rows.parent[v] == v }
	for v := range int32(len(s.ops)) {
		if p.rowOf[v] = -1; isRoot(v) {
			stageOf(v).end++
		}
	}
	var rows int32
	for i := range p.stages {
		rows += p.stages[i].end
		p.stages[i] = stage{rows, rows, s.ordered[len(p.stages)-i]}
	}
	p.starts = reuse(s.members[:rows+1])
	for v := int32(len(s.ops)) - 1; v >= 0; v-- {
		if s.stageOf[v] != 0 {
			root := s.rows.root(v)
			if p.rowOf[root] < 0 {
				stageOf(v).start--
				p.rowOf[root] = stageOf(v).start
			}
			p.rowOf[v] = p.rowOf[root]
			p.starts[p.rowOf[v]]++
		}
	}
	for row := range rows {
		p.starts[row+1] += p.starts[row]
	}
	p.members = s.rows.parent[:p.starts[rows]]
	for v := int32(len(s.ops)) - 1; v >= 0; v-- {
		if row := p.rowOf[v]; row >= 0 {
			p.starts[row]--
			p.members[p.starts[row]] = v
		}
	}
	return p
}
