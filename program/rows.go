package program

import (
	"cmp"
	"slices"

	"mbs/sym"
)

func (d *describer) isInRow(v int32) bool { return d.rowOf[v] == d.row }

// write fills body and arguments with a row. Unless the stage is ordered, the
// body depends on the row's form, and hardly on the order of recording.
func (d *describer) write(members []int32) {
	d.body, d.arguments, d.roots, d.written = d.body[:0], d.arguments[:0], d.roots[:0], d.written[:0]
	for _, v := range members {
		op := &d.ops[v]
		var form int32
		for port := range op.inputs() {
			u := op.input(port)
			if op.commutes() {
				port = 0
			}
			form += int32(mix(uint32(d.form(u)), uint32(op.Math)<<2+uint32(port)))
		}
		if op.commutes() && d.form(op.A) > d.form(op.B) {
			op.A, op.B = op.B, op.A
		}
		d.places[v] = form
		if d.stage.ordered || !slices.ContainsFunc(d.users(v), d.isInRow) {
			d.roots = append(d.roots, v)
		}
	}
	if !d.stage.ordered {
		slices.SortStableFunc(d.roots, func(a, b int32) int { return cmp.Compare(d.form(a), d.form(b)) })
	}
	for _, v := range d.roots {
		d.value(v)
	}
	for _, v := range d.written {
		d.save(v)
	}
}

func (d *describer) form(v int32) int32 {
	switch {
	case d.isInRow(v):
		return d.places[v]
	case d.ops[v].Kind == Constant:
		return 1
	}
	return 0
}

func (d *describer) push(kind Kind, math sym.Op, a, b, c int32) int32 {
	d.body = append(d.body, Op{})
	d.body[len(d.body)-1].set(kind, math, a, b, c)
	return int32(len(d.body) - 1)
}

func (d *describer) load(s Slot) int32 { return d.push(Load, 0, d.argument(s), 0, 0) }

func (d *describer) argument(s Slot) int32 {
	d.arguments = append(d.arguments, s)
	return int32(len(d.arguments) - 1)
}

// value returns the place of a value in the body, where it adds what is missing.
// Each use of a constant is an argument, as equal ones may differ in another row.
func (d *describer) value(v int32) (place int32) {
	op := &d.ops[v]
	switch {
	case op.Kind == Constant:
		if d.homes[v] == 0 {
			d.homes[v] = d.numbers.intern(*op) + 1
		}
		return d.load(^Slot(d.homes[v] - 1))
	case d.notedIn[v] == d.row+1:
		return d.places[v]
	case op.Kind == Load:
		place = d.load(Slot(op.A))
	case !d.isInRow(v):
		place = d.load(Slot(d.homes[v] - 1))
	case op.Kind == Store:
		place, d.written = d.value(op.B), append(d.written, v)
	default:
		x := [3]int32{op.A, op.B, op.C}
		for i := range op.operands() {
			x[i] = d.value(x[i])
		}
		place, d.written = d.push(Compute, op.Math, x[0], x[1], x[2]), append(d.written, v)
	}
	d.notedIn[v], d.places[v] = d.row+1, place
	return place
}

// save stores a member's value in its variables, and in a temporary if another
// row needs it or a variable's old value is yet to be read.
func (d *describer) save(v int32) {
	users := d.users(v)
	if d.ops[v].Kind == Store {
		users = []int32{v}
	}
	for _, user := range users {
		if op := &d.ops[user]; op.Kind == Store && d.mayStore(op.A) {
			d.store(v, Slot(op.A))
		}
	}
	for _, user := range users {
		op := &d.ops[user]
		isDelayed := op.Kind == Store && !d.mayStore(op.A)
		if d.homes[v] == 0 && (isDelayed || op.Kind == Compute && !d.isInRow(user)) {
			d.store(v, d.variables.temporary(d.word))
		}
		if isDelayed {
			d.delayed = append(d.delayed, Slot(d.homes[v]-1), Slot(op.A))
		}
	}
}

// mayStore reports whether every other row that loads a variable is sure to have run.
func (d *describer) mayStore(variable int32) bool {
	if d.loadOf[variable] == 0 {
		return true
	}
	for _, user := range d.users(d.loadOf[variable] - 1) {
		if row := d.rowOf[user]; row > d.row || row < d.row && row >= d.stage.start && !d.stage.ordered {
			return false
		}
	}
	return true
}

func (d *describer) store(v int32, variable Slot) {
	var argument int32
	if int(variable) < len(d.loadOf) && d.loadOf[variable] != 0 && d.notedIn[d.loadOf[variable]-1] == d.row+1 {
		argument = d.body[d.places[d.loadOf[variable]-1]].A
	} else {
		argument = d.argument(variable)
	}
	d.push(Store, 0, argument, d.places[v], 0)
	d.homes[v] = int32(variable) + 1
}
