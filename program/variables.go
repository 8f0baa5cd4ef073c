package program

import (
	"slices"

	"mbs/sym"
)

type role uint8

const (
	scratch   role = iota
	kept           // state or exposed
	fixed          // a parameter
	derived        // computed by Derive, or preset and never stored
	exchanged      // part of a Range that the host reads or writes
)

type variable struct {
	label    label
	id       int32 // of the expression, or -1
	role     role
	assigned bool
}

// variables numbers everything that may need a slot.
type variables struct {
	all     []variable
	numbers []Slot // by expression ID: 1 + the number, or 0
	blocks  []Range
	leading []Slot // the state, then what is exposed
	presets map[Slot]float64
	words   words
	made    int32 // temporaries
}

func (vs *variables) add(r role, l label) Slot {
	vs.all = append(roomy(vs.all), variable{label: l, id: -1, role: r})
	return Slot(len(vs.all) - 1)
}

// roomy doubles a full slice, where append would copy a large one five times over.
func roomy[T any](s []T) []T {
	if len(s) == cap(s) {
		return slices.Grow(s, len(s)+16)
	}
	return s
}

func (vs *variables) label(name string) label { return vs.words.label(name) }

// of returns the number of a variable of the graph.
func (vs *variables) of(v sym.Expr) Slot {
	id := v.ID()
	if id >= len(vs.numbers) {
		vs.numbers = append(vs.numbers, make([]Slot, id+1+id/4-len(vs.numbers))...)
	}
	if vs.numbers[id] == 0 {
		n := vs.add(scratch, vs.label(v.Name()))
		vs.all[n].id, vs.numbers[id] = int32(id), n+1
	}
	return vs.numbers[id] - 1
}

// block adds n variables that will have adjacent slots.
func (vs *variables) block(name string, n int) Range {
	r := Range{Slot(len(vs.all)), n}
	vs.blocks = append(vs.blocks, r)
	word := vs.words.number(name)
	for i := range n {
		vs.all[vs.add(exchanged, label{word, int32(i + 1)})].assigned = true
	}
	return r
}

// temporary adds a scratch variable that no expression stands for.
func (vs *variables) temporary(word int32) Slot {
	vs.made++
	return vs.add(scratch, label{word, vs.made})
}
