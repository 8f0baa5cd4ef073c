package program

import (
	"cmp"
	"slices"
)

// A shape is a body of operations, and the arguments of each of its rows.
type shape struct {
	// body has no Constant. In a Load or Store, A is the number of an argument.
	body        []Op
	width, rows int
	// arguments has a variable or, complemented, the number of a constant.
	arguments []Slot
	ordered   bool
}

func (sh *shape) row(r int) []Slot { return sh.arguments[r*sh.width:][:sh.width] }

func (sh *shape) at(row, column int) Slot { return sh.arguments[row*sh.width+column] }

// describer writes out the rows of a plan.
type describer struct {
	*graph
	*plan
	variables *variables
	numbers   *values
	word      int32 // for temporaries

	loadOf []int32 // by variable: 1 + the Load, or 0
	homes  []int32 // by value: 1 + the variable or number where other rows find it, or 0
	// By value: 1 + the last row whose body had it, and its place there. For a member
	// of the row at hand that is not yet in the body, places has a hash of its form.
	notedIn, places []int32
	delayed         []Slot // pairs of a temporary and the variable that takes it at the very end

	// The row at hand.
	stage     stage
	row       int32
	body      []Op
	arguments []Slot
	roots     []int32
	written   []int32 // the row's members, as the body has them
}

// describe returns shapes that, run in order, do what the graph does. Its variables are below existing.
func describe(g *graph, p *plan, vs *variables, existing int, numbers *values) (shapes []*shape) {
	d := describer{
		graph: g, plan: p, variables: vs, numbers: numbers, word: vs.words.number("carried"),
		loadOf: g.zeros(existing), homes: reuse(p.spare[0]), notedIn: reuse(p.spare[1]), places: p.spare[2],
	}
	for v, op := range g.ops {
		if op.Kind == Load {
			d.loadOf[op.A] = int32(v + 1)
		}
	}
	for _, d.stage = range p.stages {
		shapes = append(shapes, d.shapes()...)
	}
	if len(d.delayed) > 0 {
		shapes = append(shapes, &shape{body: []Op{{Kind: Load}, {Kind: Store, A: 1}}, width: 2, rows: len(d.delayed) / 2, arguments: d.delayed})
	}
	return shapes
}

// shapes groups the rows of the stage; in an ordered one, only neighbours.
func (d *describer) shapes() (shapes []*shape) {
	known := map[uint32]*shape{}
	var sh *shape
	for d.row = d.stage.start; d.row < d.stage.end; d.row++ {
		d.write(d.members[d.starts[d.row]:d.starts[d.row+1]])
		if sh == nil || !slices.Equal(sh.body, d.body) {
			var hash uint32
			for _, op := range d.body {
				hash = mix(hash, op.hash())
			}
			if sh = known[hash]; sh == nil || d.stage.ordered || !slices.Equal(sh.body, d.body) {
				sh = &shape{body: slices.Clone(d.body), width: len(d.arguments), ordered: d.stage.ordered}
				known[hash], shapes = sh, append(shapes, sh)
			}
		}
		if cap(sh.arguments)-len(sh.arguments) < sh.width {
			sh.arguments = slices.Grow(sh.arguments, len(sh.arguments)+sh.width)
		}
		sh.arguments = append(sh.arguments, d.arguments...)
		sh.rows++
	}
	if !d.stage.ordered {
		slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(b.rows, a.rows) })
	}
	return shapes
}

func (d *describer) isInRow(v int32) bool { return d.rowOf[v] == d.row }

// write fills body and arguments with a row. Unless the stage is ordered, the
// body depends on the row's form, and hardly on the order of recording.
func (d *describer) write(members []int32) {
	d.body, d.arguments, d.roots, d.written = d.body[:0], d.arguments[:0], d.roots[:0], d.written[:0]
	for _, v := range members {
		op := &d.ops[v]
		var form int32
		inputs, n := op.inputs()
		for port, u := range inputs[:n] {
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

func (d *describer) push(op Op) int32 {
	d.body = append(d.body, op)
	return int32(len(d.body) - 1)
}

func (d *describer) argument(s Slot) int32 {
	d.arguments = append(d.arguments, s)
	return int32(len(d.arguments) - 1)
}

// value returns the place of a value in the body, where it adds what is missing.
// Each use of a constant is an argument, as equal ones may differ in another row.
func (d *describer) value(v int32) (place int32) {
	op := d.ops[v]
	switch {
	case op.Kind == Constant:
		if d.homes[v] == 0 {
			d.homes[v] = d.numbers.intern(op) + 1
		}
		return d.push(Op{Kind: Load, A: d.argument(^Slot(d.homes[v] - 1))})
	case d.notedIn[v] == d.row+1:
		return d.places[v]
	case op.Kind == Load:
		place = d.push(Op{Kind: Load, A: d.argument(Slot(op.A))})
	case !d.isInRow(v):
		place = d.push(Op{Kind: Load, A: d.argument(Slot(d.homes[v] - 1))})
	case op.Kind == Store:
		place, d.written = d.value(op.B), append(d.written, v)
	default:
		x := [3]int32{op.A, op.B, op.C}
		for i := range op.operands() {
			x[i] = d.value(x[i])
		}
		place, d.written = d.push(Op{Math: op.Math, A: x[0], B: x[1], C: x[2]}), append(d.written, v)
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
	op := Op{Kind: Store, B: d.places[v]}
	if int(variable) < len(d.loadOf) && d.loadOf[variable] != 0 && d.notedIn[d.loadOf[variable]-1] == d.row+1 {
		op.A = d.body[d.places[d.loadOf[variable]-1]].A
	} else {
		op.A = d.argument(variable)
	}
	d.push(op)
	d.homes[v] = int32(variable) + 1
}
