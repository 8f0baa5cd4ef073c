package program

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mbs/sym"
)

func programOf(body ...Instruction) *Program {
	return &Program{
		Memory: make([]float64, 8), Arrays: [][]float64{{1}},
		Matrices:  []Matrix{{Name: "m", Pattern: diagonalPattern, Values: Range{0, 2}, New: newDiagonal}},
		Functions: []Function{{Name: "f", Run: swirl}},
		Routines:  []Routine{{Name: "first"}, {Name: "second", Entry: true, Body: body}},
	}
}

// copying has three rows that copy one column to another.
func copying(from, to Column, independent bool) *Kernel {
	return &Kernel{
		Ops:   []Op{{Kind: LoadColumn}, {Kind: StoreColumn, A: 1}},
		Table: &Table{Rows: 3, Columns: []Column{from, to}, Independent: independent},
	}
}

func afterLoad(ops ...Op) *Kernel { return &Kernel{Ops: append([]Op{{Kind: Load}}, ops...)} }

func TestValidateAccepts(t *testing.T) {
	assert.NoError(t, programOf(
		Invoke{0}, Factor{0}, Solve{0, Range{6, 2}}, Call{0}, When{7, nil}, Repeat{1, 7, nil},
		afterLoad(Op{Math: sym.OpLookup}, Op{Kind: Store, A: 7, B: 1}),
		copying(Column{Stride: 1}, Column{Start: 1, Stride: 1}, false),
		copying(Column{Start: 2, Stride: -1}, Column{Slots: []Slot{2, 7, 0}}, true),
	).Validate())
}

func TestValidateRefusesInstructions(t *testing.T) {
	for name, instruction := range map[string]Instruction{
		"nothing":             nil,
		"no kernel":           (*Kernel)(nil),
		"recursion":           Invoke{1},
		"matrix":              Factor{1},
		"vector's place":      Solve{0, Range{7, 2}},
		"vector's length":     Solve{0, Range{0, 3}},
		"function":            Call{-1},
		"condition":           When{8, nil},
		"limit":               Repeat{0, 0, nil},
		"nested":              Repeat{1, 0, []Instruction{Call{1}}},
		"slot":                afterLoad(Op{Kind: Store, A: 8}),
		"constant":            afterLoad(Op{Kind: Constant}),
		"later value":         afterLoad(Op{Math: sym.OpSelect, C: 1}),
		"value of a store":    afterLoad(Op{Kind: Store}, Op{Math: sym.OpNeg, A: 1}),
		"array":               afterLoad(Op{Math: sym.OpLookup, B: 1}),
		"leaf":                afterLoad(Op{Math: sym.OpVariable}),
		"given":               afterLoad(Op{Math: sym.OpGiven}),
		"kind":                afterLoad(Op{Kind: StoreColumn + 1}),
		"no table":            afterLoad(Op{Kind: LoadColumn}),
		"last row":            copying(Column{Start: 1, Stride: -1}, Column{}, false),
		"overflowing stride":  copying(Column{Stride: -1 << 31}, Column{}, false),
		"short list":          copying(Column{Slots: []Slot{0, 1}}, Column{}, false),
		"listed slot":         copying(Column{Slots: []Slot{0, 8, 1}}, Column{}, false),
		"load of another row": copying(Column{Stride: 1}, Column{Start: 1, Stride: 1}, true),
		"two rows store":      copying(Column{Stride: 1}, Column{Start: 5}, true),
	} {
		assert.ErrorContains(t, programOf(instruction).Validate(), "routine second: instruction 0", name)
	}
}

func TestValidateRefusesDeclarations(t *testing.T) {
	for want, spoil := range map[string]func(*Program){
		"the state":  func(p *Program) { p.State = 9 },
		"array 0":    func(p *Program) { p.Arrays[0] = nil },
		"matrix m":   func(p *Program) { p.Matrices[0].Values.Len = 3 },
		"function f": func(p *Program) { p.Functions[0].Results = Range{8, 1} },
	} {
		p := programOf()
		spoil(p)
		assert.ErrorContains(t, p.Validate(), want)
	}
}
