package single

import (
	"mbs/program"
	"mbs/sym"
)

// machine runs a program with every value rounded to float32. Rounding the exact
// float64 result of an arithmetic operation gives the float32 one.
type machine struct {
	program        *program.Program
	memory, values []float64
}

func newMachine(p *program.Program) *machine {
	m := &machine{program: p, memory: make([]float64, len(p.Memory))}
	for i, x := range p.Memory {
		m.memory[i] = round(x)
	}
	return m
}

func round(x float64) float64 { return float64(float32(x)) }

func (m *machine) enter(name string) {
	entry, _ := m.program.Entry(name)
	m.run(m.program.Routines[entry].Body)
}

// run knows no Factor or Solve, as the program's solver is unrolled.
func (m *machine) run(body []program.Instruction) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *program.Kernel:
			m.kernel(in)
		case program.Repeat:
			for range in.Limit {
				if m.run(in.Body); m.memory[in.Done] != 0 {
					break
				}
			}
		case program.When:
			if m.memory[in.Condition] != 0 {
				m.run(in.Body)
			}
		case program.Invoke:
			m.run(m.program.Routines[in.Routine].Body)
		case program.Call:
			f := m.program.Functions[in.Function]
			results := m.memory[f.Results.Start:][:f.Results.Len]
			f.Run(results, m.memory[f.Arguments.Start:][:f.Arguments.Len])
			for i, x := range results {
				results[i] = round(x)
			}
		}
	}
}

func (m *machine) kernel(k *program.Kernel) {
	if len(m.values) < len(k.Ops) {
		m.values = make([]float64, len(k.Ops))
	}
	rows, v := 1, m.values
	if k.Table != nil {
		rows = k.Table.Rows
	}
	for row := range rows {
		for i, op := range k.Ops {
			switch op.Kind {
			case program.Constant:
				v[i] = round(k.Constants[op.A])
			case program.Load:
				v[i] = m.memory[op.A]
			case program.Store:
				m.memory[op.A] = v[op.B]
			case program.LoadColumn:
				v[i] = m.memory[k.Table.Columns[op.A].At(row)]
			case program.StoreColumn:
				m.memory[k.Table.Columns[op.A].At(row)] = v[op.B]
			case program.Compute:
				v[i] = round(m.compute(op))
			}
		}
	}
}

func (m *machine) compute(op program.Op) float64 {
	if op.Math == sym.OpLookup {
		return sym.Element(m.program.Arrays[op.B], m.values[op.A])
	}
	var x [3]float64
	for i, operand := range []int32{op.A, op.B, op.C}[:op.Math.Arity()] {
		x[i] = m.values[operand]
	}
	return op.Math.Eval(x[0], x[1], x[2])
}
