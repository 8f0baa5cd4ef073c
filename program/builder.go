package program

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mbs/internal/paged"
	"mbs/sym"
)

// Builder records assignments and control flow over the variables of a graph,
// and [Builder.Finish] turns them into a [Program].
//
// A variable that is not declared by Keep, Fix or Expose is scratch: it holds
// its preset value, or zero, whenever an entry starts, and is dead when the
// entry ends. Declarations may come at any time. The first misuse is reported
// by Finish. The builder keeps none of the slices it is given.
type Builder struct {
	graph       *sym.Graph
	variables   variables
	assignments paged.List[assignment]
	state       []Slot
	exposed     []Slot
	routines    []*routine
	matrices    []matrix
	functions   []Function
	byName      map[string]int // of functions
	open        *[]*statement  // the body being recorded
	err         error

	smallestRolled int
}

// matrix is a Matrix and the vector in which its systems are solved.
type matrix struct {
	Matrix
	vector Range
}

// NewBuilder returns a builder for expressions of g.
func NewBuilder(g *sym.Graph) *Builder {
	return &Builder{
		graph: g, byName: map[string]int{}, variables: variables{presets: map[Slot]float64{}},
		smallestRolled: smallestRolled,
	}
}

// Graph returns the builder's graph.
func (b *Builder) Graph() *sym.Graph { return b.graph }

func (b *Builder) fail(format string, arguments ...any) {
	if b.err == nil {
		b.err = fmt.Errorf("program: "+format, arguments...)
	}
}

// variable returns the number of v, or that of a stand-in if v is no variable.
func (b *Builder) variable(v sym.Expr) Slot {
	if v.Op() != sym.OpVariable {
		b.fail("%v is not a variable", v)
	} else if b.owns(v) {
		return b.variables.of(v)
	}
	return b.variables.add(scratch, label{})
}

func (b *Builder) owns(e sym.Expr) bool {
	if !b.graph.Owns(e) {
		b.fail("%v belongs to another graph", e)
	}
	return b.graph.Owns(e)
}

func (b *Builder) declare(list *[]Slot, r role, vars []sym.Expr) {
	for _, v := range vars {
		n := b.variable(v)
		if b.variables.at(n).role != scratch {
			b.fail("%v is declared twice", v)
		}
		b.variables.at(n).role = r
		*list = append(*list, n)
	}
}

// Keep appends variables to the state. They are live at the end of every entry.
func (b *Builder) Keep(vars ...sym.Expr) { b.declare(&b.state, kept, vars) }

// Fix appends parameters to the state: variables that only the host changes.
// What depends on them alone is computed in the entry [Derive].
func (b *Builder) Fix(vars ...sym.Expr) { b.declare(&b.state, fixed, vars) }

// Expose gives variables the slots after the state, in order, for the host to
// read or write. They are live at the end of every entry.
func (b *Builder) Expose(vars ...sym.Expr) { b.declare(&b.exposed, kept, vars) }

// Preset gives a variable its initial value.
func (b *Builder) Preset(v sym.Expr, value float64) { b.variables.presets[b.variable(v)] = value }

// record returns the statements that body adds.
func (b *Builder) record(body func()) (statements []*statement) {
	outer := b.open
	b.open = &statements
	body()
	b.open = outer
	return statements
}

func (b *Builder) add(s *statement) *statement {
	if b.open == nil {
		b.fail("an instruction stands outside every entry and routine")
	} else {
		*b.open = append(*b.open, s)
	}
	return s
}

// Entry adds a routine that the host may run.
func (b *Builder) Entry(name string, body func()) {
	r := b.Routine(name, body)
	if name == Derive || slices.ContainsFunc(b.routines, func(r *routine) bool { return r.entry && r.name == name }) {
		b.fail("there is already an entry named %q", name)
	}
	b.routines[r].entry = true
}

// Routine adds a routine for [Builder.Invoke], even while another is being
// built. One that is invoked from a single place is inlined there.
func (b *Builder) Routine(name string, body func()) int {
	statements := b.record(body)
	b.routines = append(b.routines, &routine{name: name, body: statements})
	return len(b.routines) - 1
}

// Invoke runs a routine.
func (b *Builder) Invoke(routine int) {
	if routine < 0 || routine >= len(b.routines) || b.routines[routine].entry {
		b.fail("there is no routine number %d", routine)
		return
	}
	b.add(&statement{verb: invoking, number: routine})
}

// Set assigns e to v. A variable in e means what it holds at this point.
func (b *Builder) Set(v, e sym.Expr) { b.assign(b.variable(v), e, true) }

// Assign evaluates all of es, then sets all of vs.
func (b *Builder) Assign(vs, es []sym.Expr) {
	if b.sameLength("Assign", len(vs), len(es)) {
		for i, v := range vs {
			b.assign(b.variable(v), es[i], i == len(vs)-1)
		}
	}
}

func (b *Builder) sameLength(what string, want, got int) bool {
	if got != want {
		b.fail("%s needs %d values and has %d", what, want, got)
	}
	return got == want
}

// assign adds one assignment; last ends a simultaneous group.
func (b *Builder) assign(target Slot, e sym.Expr, last bool) {
	if !b.owns(e) {
		return
	}
	var s *statement
	if b.open != nil && len(*b.open) > 0 {
		s = (*b.open)[len(*b.open)-1]
	}
	if at := b.assignments.Append(newAssignment(target, e, last)); s == nil || s.verb != assigning || s.end != at {
		s = b.add(&statement{verb: assigning, start: at, end: at})
	}
	s.end++
	b.variables.at(target).assigned = true
}

// Repeat runs body, and again while the variable done is zero, at most limit times in all.
func (b *Builder) Repeat(limit int, done sym.Expr, body func()) {
	if limit < 1 {
		b.fail("the loop until %v has a limit of %d; it needs at least 1", done, limit)
	}
	b.add(&statement{verb: repeating, number: limit, flag: b.variable(done), body: b.record(body)})
}

// When runs body if condition is not zero.
func (b *Builder) When(condition sym.Expr, body func()) {
	var flag Slot
	if condition.Op() == sym.OpVariable {
		flag = b.variable(condition)
	} else {
		flag = b.variables.add(scratch, b.variables.label("condition"))
		b.assign(flag, condition, true)
	}
	b.add(&statement{verb: branching, flag: flag, body: b.record(body)})
}

// Matrix declares a matrix for a solver outside the program, and returns its number.
func (b *Builder) Matrix(name string, p Pattern, newFactorization func() Factorization) int {
	p.Rows, p.Cols = slices.Clone(p.Rows), slices.Clone(p.Cols)
	m := Matrix{Name: name, Pattern: p, New: newFactorization}
	if err := m.validate(); err != nil {
		b.fail("%w", err)
		p = Pattern{}
	}
	m.Values = b.variables.block(name, len(p.Rows))
	b.matrices = append(b.matrices, matrix{m, b.variables.block(name+".vector", p.Size)})
	return len(b.matrices) - 1
}

func (b *Builder) hasMatrix(m int) bool {
	if m < 0 || m >= len(b.matrices) {
		b.fail("there is no matrix number %d", m)
		return false
	}
	return true
}

// Factor factors matrix m, given its values in the order of its pattern.
func (b *Builder) Factor(m int, values []sym.Expr) {
	if b.hasMatrix(m) {
		b.exchange(&statement{verb: factoring, number: m, reads: b.matrices[m].Values}, b.matrices[m].Name, nil, values)
	}
}

// Solve sets the variables x to A⁻¹·rhs, by the last factorization of matrix m.
func (b *Builder) Solve(m int, x, rhs []sym.Expr) {
	if b.hasMatrix(m) {
		vector := b.matrices[m].vector
		b.exchange(&statement{verb: solving, number: m, reads: vector, writes: vector}, b.matrices[m].Name, x, rhs)
	}
}

// Call sets the variables results by a function of the host's. Calls of one
// name share the first one's function. A call is dropped if it has results and
// none of them is needed.
func (b *Builder) Call(name string, run func(results, arguments []float64), results, arguments []sym.Expr) {
	n, known := b.byName[name]
	if !known {
		n = len(b.functions)
		b.byName[name] = n
		b.functions = append(b.functions, Function{
			Name: name, Run: run,
			Arguments: b.variables.block(name+".argument", len(arguments)),
			Results:   b.variables.block(name+".result", len(results)),
		})
	}
	f := b.functions[n]
	b.exchange(&statement{verb: calling, number: n, reads: f.Arguments, writes: f.Results}, name, results, arguments)
}

// exchange adds a statement of the host's, between the copies into and out of its ranges.
func (b *Builder) exchange(s *statement, name string, results, arguments []sym.Expr) {
	if !b.sameLength(name, s.reads.Len, len(arguments)) || !b.sameLength(name, s.writes.Len, len(results)) {
		return
	}
	for i, e := range arguments {
		b.assign(s.reads.Start+Slot(i), e, i == len(arguments)-1)
	}
	for _, v := range results {
		target := b.variable(v)
		b.variables.at(target).assigned = true
		s.results = append(s.results, target)
	}
	b.add(s)
}

var errFinished = errors.New("program: the builder has already finished")

// Finish optimises what was recorded and returns the program, which holds no
// reference to the graph. Floating-point operations are never regrouped. The
// builder cannot be used afterwards.
func (b *Builder) Finish() (*Program, error) {
	if b.open != nil {
		b.fail("Finish is called inside a routine")
	}
	for _, n := range b.state {
		if v := b.variables.at(n); v.role == fixed && v.assigned {
			b.fail("the parameter %s is assigned", b.variables.words.spell(v.label))
		}
	}
	if b.err != nil {
		return nil, b.err
	}
	defer func() { b.err = errFinished }()
	tidy := collector(b.graph)
	tidy()
	routines := lower(b.graph, &b.variables, &b.assignments, b.routines)
	b.assignments = paged.List[assignment]{}
	w := new(workspace)
	for _, r := range routines {
		r.body = liftInvariants(&b.variables, r.body, w)
	}
	routines = eliminate(&b.variables, routines, w)
	routines = append([]*routine{hoist(&b.variables, routines, w)}, routines...)
	b.variables.leading = slices.Concat(b.state, b.exposed)
	tidy()
	arrays := roll(&b.variables, routines, b.smallestRolled, w, tidy)
	p := b.emit(routines, arrays, allocate(arrays, routines))
	if err := cmp.Or(b.err, p.Validate()); err != nil {
		return nil, err
	}
	return p, nil
}
