package program

import (
	"cmp"
	"slices"

	"mbs/internal/paged"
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

	// The stage at hand, row by row.
	stageShapes    paged.List[*shape]
	stageArguments paged.List[Slot]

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
		for _, argument := range d.arguments {
			d.stageArguments.Append(argument)
		}
		d.stageShapes.Append(sh)
		sh.rows++
	}
	d.distribute()
	if !d.stage.ordered {
		slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(b.rows, a.rows) })
	}
	return shapes
}

// distribute hands the stage's arguments to its shapes, now that their sizes are known.
func (d *describer) distribute() {
	var next int32
	for row := range d.stageShapes.Len() {
		sh := *d.stageShapes.At(row)
		if sh.arguments == nil {
			sh.arguments = make([]Slot, 0, sh.rows*sh.width)
		}
		for range sh.width {
			sh.arguments = append(sh.arguments, *d.stageArguments.At(next))
			next++
		}
	}
	d.stageShapes.Truncate(0)
	d.stageArguments.Truncate(0)
}
