package native

import (
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/program"
	"mbs/sym"
)

// counting returns a kernel that adds slot 1 to slot 0, so many times.
func counting(times int, table *program.Table) *program.Kernel {
	ops := []program.Op{{Kind: program.Load, A: 1}, {Kind: program.Load, A: 0}}
	for range times {
		ops = append(ops, program.Op{Math: sym.OpAdd, A: 0, B: int32(len(ops) - 1)})
	}
	return &program.Kernel{Ops: append(ops, program.Op{Kind: program.Store, B: int32(len(ops) - 1)}), Table: table}
}

// Each addition takes a cycle at least, so no more than the budget may pass
// between two returns to Go, however the program arranges them.
func TestCodeReturnsWithinItsBudget(t *testing.T) {
	const additions = 1 << 17
	type body = []program.Instruction
	doubling := []program.Routine{{Body: body{counting(1, nil)}}}
	for i := range 17 {
		doubling = append(doubling, program.Routine{Body: body{program.Invoke{Routine: i}, program.Invoke{Routine: i}}})
	}
	var sequence body
	for range additions / 512 {
		sequence = append(sequence, program.When{Condition: 1, Body: body{counting(1, &program.Table{Rows: 512})}})
	}
	for name, routines := range map[string][]program.Routine{
		"kernel":   {{Body: body{counting(additions, nil)}}},
		"loop":     {{Body: body{program.Repeat{Limit: additions, Done: 2, Body: body{counting(1, nil)}}}}},
		"table":    {{Body: body{counting(1, &program.Table{Rows: additions})}}},
		"sequence": {{Body: sequence}},
		"routines": doubling,
	} {
		for _, target := range Targets() {
			code, err := Compile(&program.Program{Memory: []float64{0, 1, 0}, Routines: routines}, target, false)
			require.NoError(t, err)
			m := code.NewMachine(1)
			returns := 0
			f := &m.frames[0]
			for next := code.text.Address() + uintptr(code.entries[len(routines)-1]); ; returns++ {
				request := m.advance(f, next)
				if request == finished {
					break
				}
				next = uintptr(*f.cell(resumeCell))
				if m.serve(f, request); request >= firstService {
					returns += additions / code.services[0].table.stretch
				}
			}
			require.Equal(t, float64(additions), m.memory[0], name)
			require.GreaterOrEqual(t, returns, additions/budget, name)
		}
	}
}
