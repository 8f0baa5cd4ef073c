package program

import "slices"

// liveness finds what is needed, by passes from the end of each routine to its
// start until nothing more is found. A load counts only if its value is needed.
type liveness struct {
	size    int
	routine *routine
	grew    bool
	loads   []Slot // of the kernel at hand
	// hasty counts every load. A value that moves through n variables in n
	// turns of a loop would otherwise take n passes.
	hasty bool
}

const patientPasses = 24

// eliminate removes dead operations, statements and routines, and gives scratch
// that an entry reads before writing its preset value.
func eliminate(vs *variables, routines []*routine, w *workspace) []*routine {
	a := liveness{size: vs.count(), grew: true}
	lasting := newSet(a.size)
	for n, v := range vs.each {
		if v.role == kept {
			lasting.add(int32(n))
		}
	}
	for _, r := range routines {
		r.in, r.out, r.read = newSet(a.size), newSet(a.size), newSet(a.size)
		if r.entry {
			r.out.include(lasting)
		}
	}
	for pass := 0; a.grew; pass++ {
		a.grew, a.hasty = false, pass >= patientPasses
		for _, r := range routines {
			a.routine = r
			live := slices.Clone(r.out)
			a.raise(&r.effective, a.block(r.body, live))
			a.include(r.in, live)
		}
	}
	invoked := map[*routine]bool{}
	for _, r := range slices.Backward(routines) {
		if r.entry || invoked[r] {
			r.body = prune(r.body, w)
			for s := range statements(r.body) {
				invoked[s.callee] = true
			}
		}
		if r.entry {
			initialise(vs, r)
		}
	}
	return slices.DeleteFunc(routines, func(r *routine) bool { return !r.entry && !invoked[r] })
}

func (a *liveness) include(s, t set) { a.grew = s.include(t) || a.grew }

func (a *liveness) raise(flag *bool, to bool) {
	if to && !*flag {
		*flag, a.grew = true, true
	}
}

func (a *liveness) use(live set, n Slot) {
	live.add(int32(n))
	if !a.routine.read.has(int32(n)) {
		a.routine.read.add(int32(n))
		a.grew = true
	}
}

// block turns what is live after body into what is live before it, and reports
// whether any of body is needed.
func (a *liveness) block(body []*statement, live set) (effective bool) {
	for _, s := range slices.Backward(body) {
		switch s.verb {
		case computing:
			a.kernel(s, live)
		case repeating:
			a.loop(s, live)
		case branching:
			inside := slices.Clone(live)
			if s.effective = a.block(s.body, inside); s.effective {
				a.use(inside, s.flag)
				if s.raised {
					s.bypassing = append(s.bypassing[:0], live...)
					s.bypassing.exclude(inside)
				}
				live.include(inside)
			}
		case invoking:
			a.invoke(s, live)
		default:
			a.exchange(s, live)
		}
		effective = effective || s.effective
	}
	return effective
}

// kernel relies on the stores coming last, and looks further only if one is newly needed.
func (a *liveness) kernel(s *statement, live set) {
	if s.needed == nil {
		s.needed = newSet(len(s.ops))
	}
	grew := a.hasty
	i := int32(len(s.ops)) - 1
	for ; i >= 0 && s.ops[i].Kind == Store; i-- {
		if op := &s.ops[i]; live.has(op.A) {
			live.remove(op.A)
			grew, s.effective = grew || !s.needed.has(i), true
			s.needed.add(i)
			s.needed.add(op.B)
		}
	}
	if grew {
		a.loads = a.loads[:0]
		for ; i >= 0; i-- {
			if op := &s.ops[i]; op.Kind == Load && (a.hasty || s.needed.has(i)) {
				a.loads = append(roomy(a.loads), Slot(op.A))
			} else if s.needed.has(i) {
				for port := range op.operands() {
					s.needed.add(op.input(port))
				}
			}
		}
		s.loads = append(s.loads[:0], a.loads...)
	}
	for _, n := range s.loads {
		a.use(live, n)
	}
}

func (a *liveness) loop(s *statement, live set) {
	if s.head == nil {
		s.head = newSet(a.size)
	}
	live.include(s.head)
	if s.effective {
		a.use(live, s.flag)
	}
	a.raise(&s.effective, a.block(s.body, live))
	a.include(s.head, live)
	a.firstTurn(s.body, live)
}

// firstTurn takes from what is live before a loop that which a branch, sure to be
// taken in the first turn, writes before anything reads it. The factors that
// Newton's method renews now and then would otherwise be zeroed in every step.
func (a *liveness) firstTurn(body []*statement, live set) {
	at := slices.IndexFunc(body, func(s *statement) bool { return s.bypassing != nil })
	if at < 0 {
		return
	}
	written, spare := newSet(a.size), body[at].bypassing
	if noteWrites(body[:at], written); written.has(int32(body[at].flag)) {
		return
	}
	for s := range statements(body[:at]) {
		for _, n := range s.loads {
			spare.remove(int32(n))
		}
		for i := range int32(s.reads.Len) {
			spare.remove(int32(s.reads.Start) + i)
		}
		switch s.verb {
		case repeating, branching:
			spare.remove(int32(s.flag))
		case invoking:
			spare.exclude(s.callee.read)
		}
	}
	live.exclude(spare)
}

func (a *liveness) invoke(s *statement, live set) {
	r := s.callee
	a.include(r.out, live)
	a.include(a.routine.read, r.read)
	s.effective, s.head = r.effective, append(s.head[:0], live...)
	// What merely passes through the routine for another caller is not live here.
	for i := range live {
		live[i] = r.in[i] & (live[i] | r.read[i])
	}
	s.head.include(live)
}

func (a *liveness) exchange(s *statement, live set) {
	s.effective = s.effective || s.writes.Len == 0
	for i := range int32(s.writes.Len) {
		n := int32(s.writes.Start) + i
		s.effective = s.effective || live.has(n)
		live.remove(n)
	}
	if s.effective {
		for i := range Slot(s.reads.Len) {
			a.use(live, s.reads.Start+i)
		}
	}
}

func prune(body []*statement, w *workspace) []*statement {
	body = slices.DeleteFunc(body, func(s *statement) bool { return !s.effective })
	for _, s := range body {
		s.body = prune(s.body, w)
		s.ops, s.needed, s.loads = only(s.ops, s.needed, w), nil, nil
	}
	return body
}

// only compacts ops to the needed ones, and reclaims the workspace.
func only(ops []Op, needed set, w *workspace) []Op {
	defer w.reclaim()
	to := w.zeros(len(ops))
	left := ops[:0]
	for i := range needed.members() {
		to[i] = int32(len(left))
		left = append(left, ops[i])
		left[len(left)-1].renumber(to)
	}
	return left
}

// initialise stores the presets of the scratch that is live as an entry starts.
func initialise(vs *variables, entry *routine) {
	var first values
	for n := range entry.in.members() {
		if vs.at(n).role == scratch {
			first.push(Op{Kind: Store, A: int32(n), B: first.constant(vs.presets[n])})
		}
	}
	if first.ops.Len() > 0 {
		entry.body = slices.Insert(entry.body, 0, &statement{verb: computing, ops: first.ops.Slice(0)})
	}
}
