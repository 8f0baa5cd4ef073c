package source

import (
	"slices"

	"mbs/internal/compile"
	"mbs/internal/filter"
	"mbs/program"
	"mbs/sym"
)

// The entries of an observer. Like a step, one that fails changes nothing.
const (
	predictEntry  = "predict"
	correctEntry  = "correct"
	estimateEntry = filter.Estimate
)

// observerHost adds to a filter's program what the library's observer does
// between the entries, so that no printer need know of it.
type observerHost struct {
	program.Program
	filter *filter.Program
	status program.Slot
	// fine is a slot for conditions. saves and restores copy what a failure must put back.
	fine            program.Slot
	saves, restores []filter.Move
}

func observerProgram(f *filter.Program) *program.Program {
	h := &observerHost{Program: *f.Extension.Program(), filter: f, status: f.Layout().Status}
	h.Memory, h.Routines = slices.Clone(h.Memory), slices.Clone(h.Routines)
	h.fine = h.newSlot()
	h.backUp(program.Range{Len: h.State})
	for _, port := range f.Ports {
		if port.Name == filter.Upper || port.Name == filter.Diagonal || port.Name == filter.Biases {
			h.backUp(port.Range)
		}
	}

	reset := h.invoke(compile.Reset)
	h.Routines[reset.Routine].Name, h.Routines[reset.Routine].Entry = "reset_motion", false
	h.add(compile.Reset, h.invoke(filter.Reset), reset)

	advance := compile.Step
	if f.Type == filter.Discrete {
		advance = filter.Euler
	}
	wholeStep := &program.Kernel{
		Constants: []float64{0},
		Ops:       []program.Op{{Kind: program.Constant}, {Kind: program.Store, A: int32(f.Layout().Interval)}},
	}
	h.add(predictEntry, slices.Concat(
		[]program.Instruction{copies(h.saves), h.invoke(advance)},
		h.whenFine(wholeStep, h.invoke(filter.Predict)),
		h.onFailure(copies(h.restores)),
	)...)

	if len(f.Moves) == 0 {
		h.add(correctEntry, h.invoke(filter.Correct))
		return &h.Program
	}
	h.add(correctEntry, slices.Concat(
		[]program.Instruction{copies(h.saves), h.invoke(filter.Correct)},
		h.whenFine(copies(f.Moves), h.invoke(program.Derive), h.invoke(filter.Settle)),
		h.onFailure(copies(h.restores), h.invoke(program.Derive)),
	)...)
	return &h.Program
}

func (h *observerHost) newSlot() program.Slot {
	h.Memory = append(h.Memory, 0)
	return program.Slot(len(h.Memory) - 1)
}

func (h *observerHost) backUp(r program.Range) {
	for i := range program.Slot(r.Len) {
		slot, backup := r.Start+i, h.newSlot()
		h.saves = append(h.saves, filter.Move{From: slot, To: backup})
		h.restores = append(h.restores, filter.Move{From: backup, To: slot})
	}
}

func (h *observerHost) add(entry string, body ...program.Instruction) {
	h.Routines = append(h.Routines, program.Routine{Name: entry, Entry: true, Body: body})
}

func (h *observerHost) invoke(entry string) program.Invoke {
	return program.Invoke{Routine: h.filter.Entry(entry)}
}

func (h *observerHost) whenFine(body ...program.Instruction) []program.Instruction {
	test := &program.Kernel{Constants: []float64{compile.Fine}, Ops: []program.Op{
		{Kind: program.Load, A: int32(h.status)},
		{Kind: program.Constant},
		{Kind: program.Compute, Math: sym.OpLessEqual, A: 0, B: 1},
		{Kind: program.Store, A: int32(h.fine), B: 2},
	}}
	return []program.Instruction{test, program.When{Condition: h.fine, Body: body}}
}

func (h *observerHost) onFailure(body ...program.Instruction) []program.Instruction {
	return []program.Instruction{program.When{Condition: h.status, Body: body}}
}

func copies(moves []filter.Move) *program.Kernel {
	k := &program.Kernel{}
	for i, move := range moves {
		k.Ops = append(k.Ops, program.Op{Kind: program.Load, A: int32(move.From)}, program.Op{Kind: program.Store, A: int32(move.To), B: int32(2 * i)})
	}
	return k
}
