package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/engine/native"
	"mbs/internal/testkit"
	"mbs/program"
	"mbs/sym"
)

// compiler compiles for one engine.
type compiler func(p *program.Program, threads int) *Code

// onEveryEngine runs a test on the interpreter, and on each instruction set that the processor has.
func onEveryEngine(t *testing.T, test func(*testing.T, compiler)) {
	run := func(name string, kind Kind, targets ...native.Target) {
		t.Run(name, func(t *testing.T) {
			test(t, func(p *program.Program, threads int) *Code {
				code, err := compile(p, Options{Kind: kind, Threads: threads}, targets)
				require.NoError(t, err)
				require.Equal(t, kind, code.Kind())
				return code
			})
		})
	}
	run("portable", Portable)
	for _, target := range native.Targets() {
		run(target.Name, Native, target)
	}
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func requireSame(t *testing.T, want, got []float64, seed uint64) {
	t.Helper()
	require.Len(t, got, len(want))
	for slot := range want {
		if !same(want[slot], got[slot]) {
			t.Fatalf("seed %d: slot %d is %v, want %v", seed, slot, got[slot], want[slot])
		}
	}
}

func seeds() uint64 {
	if testkit.Thorough() {
		return 5000
	}
	return 150
}

// unrolled returns a program in which every table is a kernel for each row, and
// every kernel otherwise as it was.
func unrolled(p *program.Program) *program.Program {
	q := *p
	q.Routines = slices.Clone(p.Routines)
	for i := range q.Routines {
		q.Routines[i].Body = unrolledBody(q.Routines[i].Body)
	}
	return &q
}

func unrolledBody(body []program.Instruction) (result []program.Instruction) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case program.Repeat:
			instruction = program.Repeat{Limit: in.Limit, Done: in.Done, Body: unrolledBody(in.Body)}
		case program.When:
			instruction = program.When{Condition: in.Condition, Body: unrolledBody(in.Body)}
		case *program.Kernel:
			if in.Table != nil {
				for row := range in.Table.Rows {
					result = append(result, rowOf(in, row))
				}
				continue
			}
		}
		result = append(result, instruction)
	}
	return result
}

func rowOf(k *program.Kernel, row int) *program.Kernel {
	ops := slices.Clone(k.Ops)
	for i, op := range ops {
		if op.Kind == program.LoadColumn || op.Kind == program.StoreColumn {
			ops[i].Kind -= program.LoadColumn - program.Load
			ops[i].A = int32(k.Table.Columns[op.A].At(row))
		}
	}
	return &program.Kernel{Ops: ops, Constants: k.Constants}
}

// byDefinition runs a straight kernel as the program package defines it.
func byDefinition(k *program.Kernel, memory []float64, arrays [][]float64) {
	values := make([]float64, len(k.Ops))
	for i, op := range k.Ops {
		switch {
		case op.Kind == program.Constant:
			values[i] = k.Constants[op.A]
		case op.Kind == program.Load:
			values[i] = memory[op.A]
		case op.Kind == program.Store:
			memory[op.A] = values[op.B]
		case op.Math == sym.OpLookup:
			values[i] = sym.Element(arrays[op.B], values[op.A])
		default:
			values[i] = op.Math.Eval(values[op.A], values[op.B], values[op.C])
		}
	}
}

func runAll(code *Code, memory []float64) []float64 {
	m := code.NewMachine()
	copy(m.Memory(), memory)
	for routine := range 3 {
		m.Run(routine)
	}
	return m.Memory()
}

func TestInterpreterFollowsTheDefinition(t *testing.T) {
	for seed := range seeds() {
		a := author{Rand: rand.New(rand.NewPCG(seed, 2))}
		k, p := a.kernel(a.orderedTable()), randomProgram(seed, false)
		p.Routines = []program.Routine{{Body: []program.Instruction{k}}, {Body: []program.Instruction{a.kernel(nil)}}, {}}
		want := slices.Clone(p.Memory)
		for row := range k.Table.Rows {
			byDefinition(rowOf(k, row), want, p.Arrays)
		}
		byDefinition(p.Routines[1].Body[0].(*program.Kernel), want, p.Arrays)
		code, err := Compile(p, Options{Kind: Portable})
		require.NoError(t, err)
		requireSame(t, want, runAll(code, p.Memory), seed)
	}
}

func TestRandomProgramsAgreeWithTheInterpreter(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		for seed := range seeds() {
			p := randomProgram(seed, true)
			reference, err := Compile(unrolled(p), Options{Kind: Portable})
			require.NoError(t, err)
			requireSame(t, runAll(reference, p.Memory), runAll(compile(p, 1), p.Memory), seed)
		}
	})
}

func TestLanesGiveTheBitsOfAMachine(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		for seed := range seeds() {
			a := author{Rand: rand.New(rand.NewPCG(seed, 3))}
			code := compile(randomProgram(seed, false), 1)
			lanes, active := code.NewLanes(), a.Uint32()|a.Uint32()
			want := make([]float64, len(lanes.Memory()))
			for lane := range lanes.Width() {
				before := a.memory()
				after := before
				if active>>lane&1 != 0 {
					after = runAll(code, before)
				}
				for slot := range before {
					lanes.Memory()[slot*lanes.Width()+lane], want[slot*lanes.Width()+lane] = before[slot], after[slot]
				}
			}
			for routine := range 3 {
				lanes.Run(routine, active)
			}
			requireSame(t, want, lanes.Memory(), seed)
		}
	})
}
