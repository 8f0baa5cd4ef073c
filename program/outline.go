package program

// An outline gathers values from kernels into one kernel that runs before them all,
// and leaves them in variables.
type outline struct {
	values
	workspace *workspace
	newHome   func() Slot
	homes     map[int32]Slot // by value
	stores    []Op
}

func newOutline(w *workspace, newHome func() Slot) *outline {
	return &outline{workspace: w, newHome: newHome, homes: map[int32]Slot{}}
}

// outlined stands in a kernel for a value that has been taken from it.
var outlined = Op{Kind: Load, A: -1}

// connect has a kernel load the outlined values that it needs, and drops what only
// served them. twin gives each one's number in the outline.
func (o *outline) connect(ops []Op, twin []int32) []Op {
	needed := neededByStores(ops)
	for i := range needed.members() {
		if ops[i] == outlined {
			ops[i].A = int32(o.home(twin[i]))
		}
	}
	return only(ops, needed, o.workspace)
}

func (o *outline) home(value int32) Slot {
	n, known := o.homes[value]
	if !known {
		n = o.newHome()
		o.homes[value], o.stores = n, append(o.stores, Op{Kind: Store, A: int32(n), B: value})
	}
	return n
}

// body returns the gathered kernel, or nothing if no value was needed.
func (o *outline) body() []*statement {
	if len(o.stores) == 0 {
		return nil
	}
	ops := append(o.ops.Slice(len(o.stores)), o.stores...)
	return []*statement{{verb: computing, ops: only(ops, neededByStores(ops), o.workspace)}}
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
