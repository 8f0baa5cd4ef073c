package program

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mbs/sym"
)

// A label is a name in little space: a word and a subscript, each numbered
// from 1, or 0 if there is none.
type label struct{ word, subscript int32 }

type words struct {
	list    []string
	numbers map[string]int32
}

func (w *words) number(word string) int32 {
	n, known := w.numbers[word]
	if !known {
		if w.numbers == nil {
			w.numbers = map[string]int32{}
		}
		w.list = append(w.list, word)
		n = int32(len(w.list))
		w.numbers[word] = n
	}
	return n
}

func (w *words) label(name string) label {
	if open := strings.LastIndexByte(name, '['); open >= 0 && name[len(name)-1] == ']' {
		digits := name[open+1 : len(name)-1]
		if i, err := strconv.ParseUint(digits, 10, 30); err == nil && (digits[0] != '0' || len(digits) == 1) {
			return label{w.number(name[:open]), int32(i + 1)}
		}
	}
	return label{word: w.number(name)}
}

func (w *words) spell(l label) string {
	switch {
	case l.word == 0:
		return ""
	case l.subscript == 0:
		return w.list[l.word-1]
	}
	return w.list[l.word-1] + "[" + strconv.Itoa(int(l.subscript-1)) + "]"
}

// slotNames is what a Builder knew about the slots.
type slotNames struct {
	words    words
	slots    []label    // the first variable to have each slot
	declared []declared // by rising ID
	// accesses names the variables in shared slots: for each kernel, those that
	// its loads and stores mean, in order, and in the first row of a table.
	accesses map[*Kernel][]label
	// flags does so for each routine's loops and branches, in order.
	flags [][]label
}

type declared struct {
	id   int32
	slot Slot
}

// Slot returns the slot of a kept, fixed or exposed variable.
func (p *Program) Slot(v sym.Expr) (Slot, bool) {
	i, found := slices.BinarySearchFunc(p.names.declared, v.ID(), func(d declared, id int) int {
		return cmp.Compare(int(d.id), id)
	})
	if !found {
		return 0, false
	}
	return p.names.declared[i].slot, true
}

// SlotName returns the name of a slot's variable. Scratch variables share
// slots, which are named after one of them.
func (p *Program) SlotName(s Slot) string {
	if s >= 0 && int(s) < len(p.names.slots) && p.names.slots[s].word != 0 {
		return p.names.words.spell(p.names.slots[s])
	}
	return "memory[" + strconv.Itoa(int(s)) + "]"
}

// Entry returns the index in Routines of the entry with a name.
func (p *Program) Entry(name string) (int, bool) {
	i := slices.IndexFunc(p.Routines, func(r Routine) bool { return r.Entry && r.Name == name })
	return max(i, 0), i >= 0
}
