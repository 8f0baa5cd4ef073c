package program

// hoisting moves what depends on parameters alone out of the kernels.
type hoisting struct {
	*outline
	variables *variables
}

// hoist returns the entry Derive.
func hoist(vs *variables, routines []*routine, w *workspace) *routine {
	var count int32
	h := hoisting{variables: vs, outline: newOutline(w, func() Slot {
		count++
		return vs.add(derived, label{vs.words.number("derived"), count})
	})}
	for _, r := range routines {
		for s := range statements(r.body) {
			if h.readsParameter(s.ops) {
				s.ops = h.kernel(s.ops)
			}
		}
	}
	return &routine{name: Derive, entry: true, body: h.body()}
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
			twin[i] = h.intern(op.renumbered(twin))
			if op.Kind == Compute {
				ops[i] = outlined
			}
		}
	}
	return h.connect(ops, twin)
}
