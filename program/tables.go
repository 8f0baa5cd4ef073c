package program

import (
	"math"
	"slices"
)

// shortestRun is the least number of evenly spaced rows that get a table to themselves.
const shortestRun = 12

// tabulator turns shapes into kernels.
type tabulator struct {
	*layout
	workspace *workspace
	numbers   []Op
	presets   map[uint32]Slot // by a hash of the values: the first of a column of constants

	out    []*statement
	loose  values  // the straight-line kernel that is open
	holds  []int32 // by variable: 1 + the value that it stores, or 0
	stored []Slot
	loaded set
}

func (t *tabulator) block(body []*statement) (out []*statement) {
	for _, s := range body {
		s.body = t.block(s.body)
		if s.shapes == nil {
			out = append(out, s)
		} else {
			out = append(out, t.kernels(s)...)
		}
	}
	return out
}

func (t *tabulator) kernels(s *statement) []*statement {
	if t.holds == nil {
		t.holds, t.loaded = make([]int32, len(t.places)), newSet(len(t.places))
	}
	t.out = nil
	for _, sh := range s.shapes {
		t.split(sh)
		sh.arguments = nil
	}
	t.flush()
	for _, k := range t.out {
		if k.table == nil {
			k.ops = slices.DeleteFunc(k.ops, func(op Op) bool {
				return op.Kind == Store && Slot(op.A) >= s.firstTemporary && !t.loaded.has(op.A)
			})
			k.ops = only(k.ops, neededByStores(k.ops), t.workspace)
		}
	}
	return t.out
}

// split makes a table of each long run of rows in which the regular columns keep their strides.
func (t *tabulator) split(sh *shape) {
	all := t.rising(sh.rows)
	if sh.rows < fewestRows {
		t.rows(sh, all)
		return
	}
	t.sortRows(sh, t.final)
	regular := slices.DeleteFunc(slices.Clone(t.rising(sh.width)), func(c int32) bool { return sh.isBroken(t.final, int(c), all) })
	isBreak := func(row int) bool {
		a, b, c := sh.row(row-2), sh.row(row-1), sh.row(row)
		return slices.ContainsFunc(regular, func(i int32) bool { return !t.inStep(a[i], b[i], c[i]) })
	}
	var left []int32
	for start := 0; start < sh.rows; {
		end := start + 2
		for end < sh.rows && !isBreak(end) {
			end++
		}
		if end-start < shortestRun {
			left, start = append(left, all[start:end-1]...), end-1
			continue
		}
		if sh.ordered {
			t.rows(sh, left)
			left = nil
		}
		t.rows(sh, all[start:end])
		start = end
	}
	t.rows(sh, left)
}

func (t *tabulator) inStep(a, b, c Slot) bool { return inStep(t.final(a), t.final(b), t.final(c)) }

func (t *tabulator) rows(sh *shape, rows []int32) {
	if len(rows) >= fewestRows {
		t.flush()
		t.out = append(t.out, t.table(sh, rows))
		return
	}
	for _, row := range rows {
		t.spellOut(sh.body, sh.row(int(row)))
	}
}

// spellOut adds a row to the open straight-line kernel.
func (t *tabulator) spellOut(body []Op, arguments []Slot) {
	to := make([]int32, len(body))
	for i, op := range body {
		if op.Kind == Compute {
			to[i] = t.loose.intern(op.renumbered(to))
			continue
		}
		switch n := arguments[op.A]; {
		case op.Kind == Store:
			t.holds[n], t.stored = to[op.B]+1, append(t.stored, n)
		case n < 0:
			to[i] = t.loose.intern(t.numbers[^n])
		case t.holds[n] != 0:
			to[i] = t.holds[n] - 1
		default:
			to[i] = t.loose.intern(Op{Kind: Load, A: int32(n)})
			t.loaded.add(int32(n))
		}
	}
}

func (t *tabulator) flush() {
	for _, n := range t.stored {
		t.loose.push(Op{Kind: Store, A: int32(n), B: t.holds[n] - 1})
		t.holds[n] = 0
	}
	if len(t.stored) > 0 {
		t.out = append(t.out, &statement{verb: computing, ops: t.loose.ops.Slice(0)})
	}
	t.loose.reset()
	t.stored = t.stored[:0]
}

func (t *tabulator) table(sh *shape, rows []int32) *statement {
	table := &Table{Rows: len(rows), Independent: !sh.ordered}
	ops := storeEarly(sh.body, make([]int32, sh.width))
	columns := make([]int32, sh.width) // 1 + the column of each argument, or 0
	list := make([]Slot, len(rows))
	for i, op := range ops {
		if op.Kind == Compute {
			continue
		}
		uniform := true
		for r, row := range rows {
			list[r] = sh.at(int(row), int(op.A))
			uniform = uniform && list[r] == list[0]
			if op.Kind == Load && list[r] >= 0 {
				t.loaded.add(int32(list[r]))
			}
		}
		switch {
		case uniform && list[0] < 0:
			ops[i] = t.numbers[^list[0]]
		case uniform:
			ops[i].A = int32(list[0])
		default:
			if columns[op.A] == 0 {
				table.Columns = append(table.Columns, t.column(list))
				columns[op.A] = int32(len(table.Columns))
			}
			ops[i].Kind, ops[i].A = LoadColumn, columns[op.A]-1
			if op.Kind == Store {
				ops[i].Kind = StoreColumn
			}
		}
	}
	return &statement{verb: computing, ops: ops, table: table}
}

func (t *tabulator) column(list []Slot) Column {
	if slices.Max(list) < 0 {
		return Column{Start: t.preset(list), Stride: 1}
	}
	for r := 2; r < len(list); r++ {
		if t.inStep(list[r-2], list[r-1], list[r]) {
			continue
		}
		list = slices.Clone(list)
		for r, n := range list {
			if n < 0 {
				list[r] = t.preset([]Slot{n})
			}
		}
		return Column{Slots: list}
	}
	return Column{Start: list[0], Stride: Slot(t.places[list[1]].position - t.places[list[0]].position)}
}

// preset returns a variable at the start of an array that holds some constants.
func (t *tabulator) preset(list []Slot) Slot {
	values := make([]float64, len(list))
	var hash uint32
	for i, n := range list {
		values[i], hash = t.numbers[^n].literal(), mix(hash, uint32(n))
	}
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	if n, known := t.presets[hash]; known && slices.EqualFunc(t.arrays[t.places[n].array].presets, values, sameBits) {
		return n
	}
	a := t.newArray()
	t.arrays[a].high, t.arrays[a].presets = int32(len(list)), values
	t.places = append(t.places, place{a, 0})
	t.presets[hash] = t.variables.add(derived, label{t.variables.words.number("constants"), int32(len(t.presets) + 1)})
	return t.presets[hash]
}
