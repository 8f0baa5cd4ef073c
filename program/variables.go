package program

import (
	"slices"

	"mbs/internal/paged"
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
	all     paged.List[variable]
	numbers paged.List[Slot] // by expression ID: 1 + the number, or 0
	blocks  []Range
	leading []Slot // the state, then what is exposed
	presets map[Slot]float64
	words   words
	made    int32 // temporaries
}

func (vs *variables) add(r role, l label) Slot {
	return Slot(vs.all.Append(variable{label: l, id: -1, role: r}))
}

func (vs *variables) at(n Slot) *variable { return vs.all.At(int32(n)) }

func (vs *variables) count() int { return int(vs.all.Len()) }

func (vs *variables) each(yield func(Slot, *variable) bool) {
	for n := range Slot(vs.all.Len()) {
		if !yield(n, vs.at(n)) {
			return
		}
	}
}

// roomy doubles a full slice, where append would copy a large one five times over.
func roomy[T any](s []T) []T {
	if len(s) == cap(s) {
		return slices.Grow(s, len(s)+16)
	}
	return s
}

func (vs *variables) label(name string) label { return vs.words.label(name) }

func (vs *variables) labelOf(v sym.Expr) label {
	word, subscript := v.NameParts()
	if subscript < 0 {
		return vs.label(word)
	}
	return label{vs.words.number(word), int32(subscript + 1)}
}

// of returns the number of a variable of the graph.
func (vs *variables) of(v sym.Expr) Slot {
	id := int32(v.ID())
	for vs.numbers.Len() <= id {
		vs.numbers.Append(0)
	}
	number := vs.numbers.At(id)
	if *number == 0 {
		n := vs.add(scratch, vs.labelOf(v))
		vs.at(n).id, *number = id, n+1
	}
	return *number - 1
}

// block adds n variables that will have adjacent slots.
func (vs *variables) block(name string, n int) Range {
	r := Range{Slot(vs.count()), n}
	vs.blocks = append(vs.blocks, r)
	word := vs.words.number(name)
	for i := range n {
		vs.at(vs.add(exchanged, label{word, int32(i + 1)})).assigned = true
	}
	return r
}

// temporary adds a scratch variable that no expression stands for.
func (vs *variables) temporary(word int32) Slot {
	vs.made++
	return vs.add(scratch, label{word, vs.made})
}
