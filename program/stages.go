package program

import (
	"slices"

	"mbs/sym"
)

const (
	// widestMerge bounds how many rows one batch of operations may make into one.
	// More means that the batch links each instance to the next, or all to one.
	widestMerge = 24
	// cheapTree is the most operations that a recurrence does itself, to save loading their result.
	cheapTree = 2
)

// staging gathers the work of a graph into stages, starting with the last.
type staging struct {
	*graph
	ways    []manner
	classes classes // only if there may be recurrences
	cheap   set     // operations that a recurrence had better do than load

	waiting []int32 // by value: the uses that have no stage yet
	ready   [manners][]int32
	stageOf []int32 // from 1
	ordered []bool  // by stage
	members []int32 // of the open stage
	rows    forest
	sorted  []int32
}

func partition(g *graph) *plan {
	n := len(g.ops)
	sizes := g.treeSizes()
	s := staging{graph: g, ways: g.reductions(sizes), cheap: newSet(n), ordered: []bool{false}}
	for v := range int32(n) {
		if g.isPrivate(v) && sizes[v] <= cheapTree && s.ways[v] == parallel {
			s.cheap.add(v)
		}
	}
	if g.isDeep(s.ways, reuse(sizes)) {
		s.classes = g.classify(s.ways, sizes)
		g.markRecurrences(s.ways, s.classes, reuse(sizes))
	} else {
		s.classes.of = g.zeros(n) // the plan reuses it
	}
	s.waiting, s.stageOf, s.rows = sizes, g.zeros(n), newForest(g.zeros(n), g.zeros(n))
	s.members, s.sorted = g.zeros(n+1), g.zeros(n)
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
		s.members = s.members[:0]
		switch {
		case len(s.ready[reducing]) > 0:
			s.sideBySide(reducing)
		case len(s.ready[parallel]) > 0:
			s.sideBySide(parallel)
		case len(s.ready[recurring]) > 0:
			s.recurrence()
		default:
			return s.plan()
		}
	}
}

func (s *staging) open() int32 { return int32(len(s.ordered) - 1) }

// admit puts an operation into the open stage.
func (s *staging) admit(v int32) {
	s.stageOf[v], s.members = s.open(), append(s.members, v)
	op := &s.ops[v]
	for port := range op.inputs() {
		u := op.input(port)
		if s.ops[u].Kind != Compute {
			continue
		}
		if s.waiting[u]--; s.waiting[u] == 0 {
			way := s.ways[u]
			if s.ordered[s.open()] && (s.cheap.has(u) || s.classes.isRare(u)) {
				way = recurring
			}
			s.ready[way] = append(roomy(s.ready[way]), u)
		}
	}
}

// eachBatch calls visit with the operations of each kind in turn, so that all
// instances fare alike. The list may be overwritten meanwhile.
func (s *staging) eachBatch(operations []int32, visit func(batch []int32)) {
	var ends [sym.OpLookup + 1]int32
	for _, v := range operations {
		ends[s.ops[v].Math]++
	}
	var start int32
	for kind, count := range ends {
		ends[kind], start = start, start+count
	}
	for _, v := range operations {
		end := &ends[s.ops[v].Math]
		s.sorted[*end] = v
		*end++
	}
	start = 0
	for _, end := range ends {
		if start < end {
			visit(s.sorted[start:end])
		}
		start = end
	}
}

// sideBySide makes a parallel stage. An operation joins the rows of its users,
// or if those would grow together, waits for an earlier stage.
func (s *staging) sideBySide(way manner) {
	s.ordered = append(s.ordered, false)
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
	if way == parallel {
		s.eachBatch(s.sharedInputs(), func(batch []int32) { s.join(batch, false) })
	}
}

// sharedInputs lists what the open stage loads for a few users.
func (s *staging) sharedInputs() (shared []int32) {
	for _, v := range s.members {
		op := &s.ops[v]
		for port := range op.inputs() {
			u := op.input(port)
			users := s.users(u)
			if s.stageOf[u] != 0 || s.ops[u].Kind == Constant || len(users) == 1 || len(users) > widestMerge {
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

// recurrence makes an ordered stage of all the recurring work that waits for nothing else.
func (s *staging) recurrence() {
	s.ordered = append(s.ordered, true)
	for ready := &s.ready[recurring]; len(*ready) > 0; {
		v := (*ready)[len(*ready)-1]
		*ready = (*ready)[:len(*ready)-1]
		s.admit(v)
	}
	follows := func(v int32) bool { return s.cheap.has(v) && s.isMember(s.users(v)[0]) }
	sequence := slices.DeleteFunc(append(s.sorted[:0], s.members...), follows)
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
