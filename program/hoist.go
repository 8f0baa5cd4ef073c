package program

// hoisting moves what depends on parameters alone out of the kernels.
type hoisting struct {
	variables *variables
	derive    values
	workspace *workspace
	homes     map[int32]Slot // by value of derive
}

// hoist returns the entry Derive.
func hoist(vs *variables, routines []*routine, w *workspace) *routine {
	h := hoisting{variables: vs, workspace: w, homes: map[int32]Slot{}}
	for _, r := range routines {
		for s := range statements(r.body) {
			if h.readsParameter(s.ops) {
				s.ops = h.kernel(s.ops)
			}
		}
	}
	r := &routine{name: Derive, entry: true}
	if len(h.homes) > 0 {
		ops := h.derive.ops.Slice(0)
		r.body = []*statement{{verb: computing, ops: only(ops, neededByStores(ops), w)}}
	}
	return r
}

func (h *hoisting) readsParameter(ops []Op) bool {
	for i := range ops {
		if h.isParameter(&ops[i]) {
			return true
		}
	}
	return false
}

func (h *hoisting) isParameter(op *Op) bool {
	return op.Kind == Load && h.variables.at(Slot(op.A)).role == fixed
}

func (h *hoisting) kernel(ops []Op) []Op {
	const varies = -1
	twin := h.workspace.zeros(len(ops)) // the same value in derive
	for i := range ops {
		op := &ops[i]
		twin[i] = varies
		steady := op.Kind == Compute || op.Kind == Constant || h.isParameter(op)
		for port := range op.operands() {
			steady = steady && twin[op.input(port)] != varies
		}
		if steady {
			twin[i] = h.derive.intern(op.renumbered(twin))
			if op.Kind == Compute {
				ops[i] = Op{Kind: Load, A: varies}
			}
		}
	}
	needed := neededByStores(ops)
	for i := range needed.members() {
		if ops[i].Kind == Load && ops[i].A == varies {
			ops[i].A = int32(h.home(twin[i]))
		}
	}
	return only(ops, needed, h.workspace)
}

// home returns the variable in which Derive leaves a value.
func (h *hoisting) home(value int32) Slot {
	n, known := h.homes[value]
	if !known {
		n = h.variables.add(derived, label{h.variables.words.number("derived"), int32(len(h.homes) + 1)})
		h.homes[value] = n
		h.derive.push(Op{Kind: Store, A: int32(n), B: value})
	}
	return n
}

// neededByStores returns the stores of ops and all that they depend on.
func neededByStores(ops []Op) set {
	needed := newSet(len(ops))
	for i := len(ops) - 1; i >= 0; i-- {
		if op := &ops[i]; op.Kind == Store {
			needed.add(int32(i))
			needed.add(op.B)
		} else if needed.has(int32(i)) {
			for port := range op.operands() {
				needed.add(op.input(port))
			}
		}
	}
	return needed
}
