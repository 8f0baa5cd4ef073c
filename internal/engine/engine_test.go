package engine

import (
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/program"
	"mbs/sym"
)

func TestSlotsOutsideTheMemoryAreRefused(t *testing.T) {
	copying := func(from, to int, table *program.Table) *program.Kernel {
		k := &kernel{program.Kernel{Table: table}}
		k.store(to, k.load(from))
		if table != nil {
			k.storeColumn(0, 0)
		}
		return &k.Kernel
	}
	for _, bad := range []program.Instruction{
		copying(4, 0, nil), copying(0, -1, nil),
		copying(0, 1, &program.Table{Rows: 3, Columns: []program.Column{{Stride: 2}}}),
		copying(0, 1, &program.Table{Rows: 2, Columns: []program.Column{{Slots: []program.Slot{0, 4}}}}),
		program.When{Condition: 4}, program.Repeat{Limit: 1, Done: -1}, program.Invoke{}, program.Call{},
	} {
		for _, kind := range []Kind{Auto, Native, Portable} {
			_, err := Compile(programOf(4, bad), Options{Kind: kind})
			require.ErrorContains(t, err, "out of range")
		}
	}
}

func TestWithoutAnInstructionSet(t *testing.T) {
	code, err := compile(programOf(1), Options{}, nil)
	require.NoError(t, err)
	require.Equal(t, Portable, code.Kind())
	_, err = compile(programOf(1), Options{Kind: Native}, nil)
	require.ErrorContains(t, err, "use the portable engine")
}

func TestFailedFactorGivesNaNInItsLaneAlone(t *testing.T) {
	p := programOf(6, program.Factor{}, program.Solve{Vector: program.Range{Start: 3, Len: 3}})
	p.Matrices = []program.Matrix{diagonalMatrix(0, 5)}
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		lanes := compile(p, 1).NewLanes()
		width := lanes.Width()
		for failing := range width + 1 { // at last none fails, and all have recovered
			for lane := range width {
				lanes.Memory()[lane], lanes.Memory()[3*width+lane] = 3, 8
			}
			if failing < width {
				lanes.Memory()[failing] = 6
			}
			lanes.Run(0, math.MaxUint32)
			for lane, x := range lanes.Memory()[3*width : 4*width] {
				require.True(t, lane == failing && math.IsNaN(x) || lane != failing && x == 2, "lane %d has %v", lane, x)
			}
		}
	})
}

// longProgram has tables, a loop and a kernel that each outlast the code's
// budget, with values in registers and angles that Go must reduce.
func longProgram(rows int) *program.Program {
	n := program.Slot(rows)
	r := rand.New(rand.NewPCG(1, 5))
	var shuffled []program.Slot
	for _, row := range r.Perm(rows) {
		shuffled = append(shuffled, 2*n+program.Slot(row))
	}
	wave := &kernel{program.Kernel{Table: &program.Table{Rows: rows, Independent: true, Columns: []program.Column{
		{Start: 0, Stride: 2}, {Slots: shuffled},
	}}}}
	x := wave.loadColumn(0)
	wave.storeColumn(1, wave.compute(sym.OpSub, wave.compute(sym.OpSin, x), wave.compute(sym.OpTanh, x)))

	sum := &kernel{program.Kernel{Table: &program.Table{Rows: rows - 1, Columns: []program.Column{
		{Start: 2 * n, Stride: 1}, {Start: 2*n + 1, Stride: 1},
	}}}}
	sum.storeColumn(1, sum.compute(sym.OpAdd, sum.loadColumn(0), sum.loadColumn(1)))

	count := &kernel{}
	count.store(3*rows, count.compute(sym.OpAdd, count.load(3*rows), count.constant(1)))

	straight := &kernel{}
	total := straight.load(0)
	for i := range 8 * rows {
		total = straight.compute(sym.OpSub, straight.load(2*rows+i%rows), total)
	}
	straight.store(3*rows+2, total)

	p := programOf(3*rows+3, &wave.Kernel, &sum.Kernel, &straight.Kernel,
		program.Repeat{Limit: 4 * rows, Done: 3*n + 1, Body: []program.Instruction{&count.Kernel}})
	for row := range rows {
		p.Memory[2*row] = r.NormFloat64() * math.Pow(1e20, float64(r.IntN(50)/49))
	}
	return p
}

func TestLongWorkOnAnyNumberOfThreads(t *testing.T) {
	const rows = 5003
	p := longProgram(rows)
	reference, err := Compile(p, Options{Kind: Portable})
	require.NoError(t, err)
	want := reference.NewMachine()
	want.Run(0)
	require.Equal(t, 4.0*rows, want.Memory()[3*rows])
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		code := compile(p, 1)
		alone := code.NewMachine()
		alone.Run(0)
		for slot, x := range want.Memory() {
			require.InDelta(t, x, alone.Memory()[slot], 1e-9) // sums of 40,000 terms near 100
		}
		for _, threads := range []int{2, 7} {
			m := compile(p, threads).NewMachine()
			m.Run(0)
			requireSame(t, alone.Memory(), m.Memory(), 0)
		}
		lanes := code.NewLanes()
		last := lanes.Width() - 1
		lanes.Run(0, 1<<last)
		for slot, x := range alone.Memory() {
			require.Equal(t, x, lanes.Memory()[slot*lanes.Width()+last])
			require.True(t, last == 0 || lanes.Memory()[slot*lanes.Width()] == p.Memory[slot])
		}
	})
}

func TestRunAllocatesNothing(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		for _, p := range []*program.Program{randomProgram(1, false), longProgram(1000)} {
			code := compile(p, 2)
			m, lanes := code.NewMachine(), code.NewLanes()
			testkit.NoAllocation(t, func() {
				m.Run(len(p.Routines) - 1)
				lanes.Run(len(p.Routines)-1, 5)
			})
		}
	})
}

// Signals arrive in the code, and dropped code is unmapped, while other code runs.
func TestUnderProfilingAndCollection(t *testing.T) {
	if pprof.StartCPUProfile(io.Discard) == nil { // else a profile is being taken already
		defer pprof.StopCPUProfile()
	}
	p := longProgram(2000)
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		code := compile(p, 2)
		want := code.NewMachine()
		want.Run(0)
		var stop, differs atomic.Bool
		var group sync.WaitGroup
		for range 2 {
			m := code.NewMachine()
			group.Go(func() {
				for done := false; !done; done = stop.Load() {
					copy(m.Memory(), p.Memory)
					if m.Run(0); !slices.Equal(want.Memory(), m.Memory()) {
						differs.Store(true)
					}
				}
			})
		}
		for seed := range uint64(4) {
			compile(randomProgram(seed, false), 1).NewMachine().Run(2)
			runtime.GC()
		}
		stop.Store(true)
		group.Wait()
		require.False(t, differs.Load())
	})
}

func TestLoopEndsWhenDoneWhateverItsLimit(t *testing.T) {
	k := &kernel{}
	count := k.compute(sym.OpAdd, k.load(0), k.constant(1))
	k.store(0, count)
	k.store(1, k.compute(sym.OpLessEqual, k.constant(5), count))
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		for _, limit := range []int{3, 70_000, math.MaxInt/2 + 2} { // the last is 1 in its low 32 bits
			m := compile(programOf(2, program.Repeat{Limit: limit, Done: 1, Body: []program.Instruction{&k.Kernel}}), 1).NewMachine()
			m.Run(0)
			require.Equal(t, float64(min(limit, 5)), m.Memory()[0])
		}
	})
}

// Offsets of every size and sign have encodings of their own.
func TestDistantSlots(t *testing.T) {
	const slots = 1<<21 + 100
	k := &kernel{program.Kernel{Table: &program.Table{Rows: 5, Independent: true}}}
	var starts []program.Slot
	for start := program.Slot(8); start < slots; start *= 2 {
		starts = append(starts, start)
	}
	slices.Reverse(starts[:len(starts)/2])
	for column, start := range starts {
		k.Table.Columns = append(k.Table.Columns, program.Column{Start: start + program.Slot(column%2), Stride: 1})
		k.storeColumn(column, k.compute(sym.OpAdd, k.loadColumn(column), k.constant(float64(start))))
	}
	p := programOf(slots, &k.Kernel, rowOf(&k.Kernel, 0))
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		m := compile(p, 1).NewMachine()
		m.Run(0)
		for column, start := range starts {
			x := float64(start)
			require.Equal(t, []float64{0, 2 * x, x, x, x, x, 0}, m.Memory()[k.Table.Columns[column].Start-1:][:7])
		}
	})
}
