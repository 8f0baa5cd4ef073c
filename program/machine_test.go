package program

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/sym"
)

// machine runs a program as program.go words it. It takes the rows of an
// Independent table backwards.
type machine struct {
	*Program
	memory  []float64
	solvers []Factorization
}

func newMachine(p *Program) *machine {
	m := &machine{Program: p, memory: slices.Clone(p.Memory)}
	for _, matrix := range p.Matrices {
		m.solvers = append(m.solvers, matrix.New())
	}
	m.enter(Derive)
	return m
}

func (m *machine) enter(name string) {
	entry, _ := m.Entry(name)
	m.run(m.Routines[entry].Body)
}

func (m *machine) span(r Range) []float64 { return m.memory[r.Start:][:r.Len] }

func (m *machine) run(body []Instruction) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *Kernel:
			m.kernel(in)
		case Factor:
			_ = m.solvers[in.Matrix].Factor(m.span(m.Matrices[in.Matrix].Values))
		case Solve:
			m.solvers[in.Matrix].Solve(m.span(in.Vector))
		case Repeat:
			for range in.Limit {
				if m.run(in.Body); m.memory[in.Done] != 0 {
					break
				}
			}
		case When:
			if m.memory[in.Condition] != 0 {
				m.run(in.Body)
			}
		case Invoke:
			m.run(m.Routines[in.Routine].Body)
		case Call:
			f := m.Functions[in.Function]
			f.Run(m.span(f.Results), m.span(f.Arguments))
		}
	}
}

func (m *machine) kernel(k *Kernel) {
	t, v := Table{Rows: 1}, make([]float64, len(k.Ops))
	if k.Table != nil {
		t = *k.Table
	}
	for row := range t.Rows {
		if t.Independent {
			row = t.Rows - 1 - row
		}
		for i, op := range k.Ops {
			switch {
			case op.Kind == Constant:
				v[i] = k.Constants[op.A]
			case op.Kind == Load:
				v[i] = m.memory[op.A]
			case op.Kind == Store:
				m.memory[op.A] = v[op.B]
			case op.Kind == LoadColumn:
				v[i] = m.memory[t.Columns[op.A].At(row)]
			case op.Kind == StoreColumn:
				m.memory[t.Columns[op.A].At(row)] = v[op.B]
			case op.Math == sym.OpLookup:
				v[i] = sym.Element(m.Arrays[op.B], v[op.A])
			default:
				v[i] = op.Math.Eval(v[op.A], v[op.B], v[op.C])
			}
		}
	}
}

// twin passes calls to a Builder, and also keeps them as closures that do just
// what the calls say, on a value for each variable.
type twin struct {
	*Builder
	values   map[sym.Expr]float64
	scratch  map[sym.Expr]float64 // presets
	lasting  []sym.Expr
	entries  map[string]func()
	routines map[int]func()
	solver   diagonal
	steps    []func()
}

func newTwin() *twin {
	return &twin{
		Builder: NewBuilder(new(sym.Graph)),
		values:  map[sym.Expr]float64{}, scratch: map[sym.Expr]float64{},
		entries: map[string]func(){}, routines: map[int]func(){},
	}
}

func (w *twin) declare(how func(...sym.Expr), name string, n int, value func() float64) []sym.Expr {
	vars := w.Graph().Variables(name, n)
	how(vars...)
	for _, v := range vars {
		w.values[v] = value()
		w.Preset(v, w.values[v])
	}
	w.lasting = append(w.lasting, vars...)
	return vars
}

func (w *twin) evaluate(es ...sym.Expr) []float64 {
	seen := map[sym.Expr]float64{}
	var value func(sym.Expr) float64
	value = func(e sym.Expr) float64 {
		if number, ok := e.Constant(); ok {
			return number
		}
		if e.Op() == sym.OpVariable {
			return w.values[e]
		}
		if _, ok := seen[e]; !ok {
			var x [3]float64
			for i := range e.Op().Arity() {
				x[i] = value(e.Operand(i))
			}
			if seen[e] = e.Op().Eval(x[0], x[1], x[2]); e.Op() == sym.OpLookup {
				seen[e] = sym.Element(w.Graph().Arrays()[int(x[1])], x[0])
			}
		}
		return seen[e]
	}
	out := make([]float64, len(es))
	for i, e := range es {
		out[i] = value(e)
	}
	return out
}

func (w *twin) put(vs []sym.Expr, values []float64) {
	for i, v := range vs {
		w.values[v] = values[i]
	}
}

// nested returns a body for the builder, and a function that does what it recorded.
func (w *twin) nested(body func()) (record, run func()) {
	var steps []func()
	record = func() {
		outer := w.steps
		w.steps = nil
		body()
		steps, w.steps = w.steps, outer
	}
	return record, func() {
		for _, step := range steps {
			step()
		}
	}
}

func (w *twin) Entry(name string, body func()) {
	body, w.entries[name] = w.nested(body)
	w.Builder.Entry(name, body)
}

func (w *twin) Routine(name string, body func()) int {
	record, run := w.nested(body)
	r := w.Builder.Routine(name, record)
	w.routines[r] = run
	return r
}

func (w *twin) Invoke(r int) {
	w.Builder.Invoke(r)
	w.steps = append(w.steps, w.routines[r])
}

func (w *twin) Set(v, e sym.Expr) {
	w.Builder.Set(v, e)
	w.steps = append(w.steps, func() { w.values[v] = w.evaluate(e)[0] })
}

func (w *twin) Assign(vs, es []sym.Expr) {
	w.Builder.Assign(vs, es)
	w.steps = append(w.steps, func() { w.put(vs, w.evaluate(es...)) })
}

func (w *twin) Repeat(limit int, done sym.Expr, body func()) {
	record, run := w.nested(body)
	w.Builder.Repeat(limit, done, record)
	w.steps = append(w.steps, func() {
		for range limit {
			if run(); w.values[done] != 0 {
				break
			}
		}
	})
}

func (w *twin) When(condition sym.Expr, body func()) {
	record, run := w.nested(body)
	w.Builder.When(condition, record)
	w.steps = append(w.steps, func() {
		if w.evaluate(condition)[0] != 0 {
			run()
		}
	})
}

func (w *twin) Call(name string, run func(results, arguments []float64), results, arguments []sym.Expr) {
	w.Builder.Call(name, run, results, arguments)
	w.steps = append(w.steps, func() {
		out := make([]float64, len(results))
		run(out, w.evaluate(arguments...))
		w.put(results, out)
	})
}

func (w *twin) Factor(m int, values []sym.Expr) {
	w.Builder.Factor(m, values)
	w.steps = append(w.steps, func() { _ = w.solver.Factor(w.evaluate(values...)) })
}

func (w *twin) Solve(m int, x, rhs []sym.Expr) {
	w.Builder.Solve(m, x, rhs)
	w.steps = append(w.steps, func() {
		b := w.evaluate(rhs...)
		w.solver.Solve(b)
		w.put(x, b)
	})
}

// diagonal solves with the matrix diag(1 + values²).
type diagonal [2]float64

var diagonalPattern = Pattern{Size: 2, Rows: []int{0, 1}, Cols: []int{0, 1}}

func newDiagonal() Factorization { return new(diagonal) }

func (d *diagonal) Factor(values []float64) error { copy(d[:], values); return nil }

func (d *diagonal) Solve(b []float64) {
	for i := range b {
		b[i] /= 1 + d[i]*d[i]
	}
}

// check finishes the program and demands that the entries, run in turn, leave
// exactly the values that the recorded calls do. Slots past the declared ones
// that the entries store are spoiled in between, as nothing may rely on them.
func (w *twin) check(t *testing.T, entries ...string) *Program {
	t.Helper()
	p, err := w.Finish()
	require.NoError(t, err)
	m := newMachine(p)
	afterDerive := slices.Clone(m.memory)
	for _, name := range entries {
		values := w.evaluate(w.lasting...)
		clear(w.values)
		w.put(w.lasting, values)
		for v, preset := range w.scratch {
			w.values[v] = preset
		}
		w.entries[name]()
		m.enter(name)
		for _, v := range w.lasting {
			if s, _ := p.Slot(v); m.memory[s] != w.values[v] {
				t.Fatalf("after %s, %v = %v, want %v", name, v, m.memory[s], w.values[v])
			}
		}
		for s := len(w.lasting); s < len(m.memory); s++ {
			if m.memory[s] != afterDerive[s] {
				m.memory[s] = math.NaN()
			}
		}
	}
	return p
}
