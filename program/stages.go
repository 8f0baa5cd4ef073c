package program

import "slices"

// widestMerge bounds how many rows one batch of operations may make into one.
// More means that the batch links each instance to the next, or all to one.
var widestMerge int32 = 24

var absorbed int32 = 2
var siblings = true

// staging gathers the work of a graph into stages, starting with the last.
type staging struct {
	*graph
	ways      []manner
	near, far classes
	cheap     set // operations that a recurrence had better do than load

	waiting []int32 // by value: the uses that have no stage yet
	ready   [manners][]int32
	stageOf []int32 // from 1
	ordered []bool  // by stage
	members []int32 // of the open stage
	rows    forest
	batches [][]int32 // by near class
}

// plan divides the work of a graph into rows, and the rows into stages.
type plan struct {
	rowOf   []int32 // by operation; rows are numbered in the order of running
	members []int32 // row by row, rising in each
	starts  []int32 // by row, in members
	stages  []stage
}

// A stage is a run of rows. Unless it is ordered, none uses a value of another.
type stage struct {
	start, end int32
	ordered    bool
}

func partition(g *graph) *plan {
	n := len(g.ops)
	sizes := g.treeSizes()
	s := staging{graph: g, ways: g.reductions(sizes), cheap: newSet(n), ordered: []bool{false}}
	s.near, s.far = g.classify(s.ways)
	g.markRecurrences(s.ways, s.far)
	for v := range int32(n) {
		if g.isPrivate(v) && sizes[v] <= absorbed && s.ways[v] == parallel {
			s.cheap.add(v)
		}
	}
	s.waiting, s.stageOf, s.rows = sizes, make([]int32, n), newForest(n)
	s.batches = make([][]int32, len(s.near.populations))
	for v := range int32(n) {
		s.waiting[v] = 0
		for _, user := range g.users(v) {
			if g.ops[user].Kind == Compute {
				s.waiting[v]++
			}
		}
		if s.waiting[v] == 0 && g.isWork(v) {
			s.ready[s.ways[v]] = append(s.ready[s.ways[v]], v)
		}
	}
	for {
		way := slices.IndexFunc(s.ready[:], func(ready []int32) bool { return len(ready) > 0 })
		if way < 0 {
			return s.plan()
		}
		s.ordered, s.members = append(s.ordered, manner(way) == recurring), s.members[:0]
		if manner(way) == recurring {
			s.recurrence()
		} else {
			s.sideBySide(manner(way))
		}
	}
}

func (s *staging) open() int32 { return int32(len(s.ordered) - 1) }

// admit puts an operation into the open stage.
func (s *staging) admit(v int32) {
	s.stageOf[v], s.members = s.open(), append(roomy(s.members), v)
	inputs, n := s.ops[v].inputs()
	for _, u := range inputs[:n] {
		if s.ops[u].Kind != Compute {
			continue
		}
		if s.waiting[u]--; s.waiting[u] == 0 {
			way := s.ways[u]
			if s.ordered[s.open()] && (s.cheap.has(u) || s.far.isRare(u)) {
				way = recurring
			}
			s.ready[way] = append(s.ready[way], u)
		}
	}
}

// eachBatch calls visit with the operations of each class in turn, so that all
// instances fare alike. The list may be overwritten meanwhile.
func (s *staging) eachBatch(operations []int32, visit func(batch []int32)) {
	var present []int32
	for _, v := range operations {
		class := s.near.of[v]
		if len(s.batches[class]) == 0 {
			present = append(present, class)
		}
		s.batches[class] = append(roomy(s.batches[class]), v)
	}
	for _, class := range present {
		visit(s.batches[class])
		s.batches[class] = nil
	}
}

// sideBySide fills the open stage. An operation joins the rows of its users,
// or if those would grow together, waits for an earlier stage.
func (s *staging) sideBySide(way manner) {
	var refused []int32
	for len(s.ready[way]) > 0 {
		round := s.ready[way]
		s.ready[way] = round[:0]
		s.eachBatch(round, func(batch []int32) {
			if !s.join(batch, true) {
				refused = append(refused, batch...)
				return
			}
			for _, v := range batch {
				s.admit(v)
			}
		})
	}
	s.ready[way] = refused
	if way == parallel && siblings {
		s.eachBatch(s.sharedInputs(), func(batch []int32) { s.join(batch, false) })
	}
}

// sharedInputs lists what the open stage loads for a few users.
func (s *staging) sharedInputs() (shared []int32) {
	for _, v := range s.members {
		inputs, n := s.ops[v].inputs()
		for _, u := range inputs[:n] {
			users := s.users(u)
			if s.stageOf[u] != 0 || s.ops[u].Kind == Constant || len(users) == 1 || len(users) > int(widestMerge) {
				continue
			}
			if users[slices.IndexFunc(users, s.isMember)] == v {
				shared = append(roomy(shared), u)
			}
		}
	}
	return shared
}

func (s *staging) isMember(v int32) bool { return s.stageOf[v] == s.open() }

// join merges the rows of each value's users in the open stage, along with the
// value itself if it is to be computed there. It does so for all or for none.
func (s *staging) join(batch []int32, computed bool) bool {
	for _, v := range batch {
		row, started := v, computed
		for _, user := range s.users(v) {
			switch {
			case !s.isMember(user):
			case !started:
				row, started = user, true
			case !s.rows.merge(row, user):
				s.rows.undo()
				return false
			}
		}
	}
	s.rows.commit()
	return true
}

// recurrence fills the open stage with all the recurring work that waits for nothing else.
func (s *staging) recurrence() {
	for ready := &s.ready[recurring]; len(*ready) > 0; {
		v := (*ready)[len(*ready)-1]
		*ready = (*ready)[:len(*ready)-1]
		s.admit(v)
	}
	follows := func(v int32) bool { return s.cheap.has(v) && s.isMember(s.users(v)[0]) }
	sequence := slices.DeleteFunc(slices.Clone(s.members), follows)
	slices.Sort(sequence)
	for row := range s.periods(sequence) {
		for _, v := range row {
			s.rows.parent[v] = row[len(row)-1]
		}
	}
	for _, v := range s.members {
		if follows(v) {
			s.rows.parent[v] = s.rows.parent[s.users(v)[0]]
		}
	}
}

// plan numbers the rows of each stage by their last operations.
func (s *staging) plan() *plan {
	p := &plan{rowOf: s.waiting, stages: make([]stage, s.open())}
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
	p.starts = make([]int32, rows+1)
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
