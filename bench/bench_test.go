package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/sample"
	"mbs/internal/testkit"
)

// TestMain lets the test program stand in for an outside one.
func TestMain(m *testing.M) {
	switch role := os.Args[min(1, len(os.Args)-1)]; role {
	case "echo":
		fmt.Printf("a remark\n{\"version\":%q,\"step_seconds\":2,\"tip_error\":null}\n", strings.Join(os.Args[2:], " "))
	case "give-up":
		fmt.Println(`{"step_seconds":null,"tip_error":0.001,"failure":"state is not finite"}`)
		os.Exit(1)
	case "ramble":
		fmt.Println("no figures")
	default:
		os.Exit(m.Run())
	}
}

func TestOutsideProgram(t *testing.T) {
	r := outside([]string{os.Args[0], "echo"}, []string{"tol=1"})(fourBar(19).at(20))
	require.Equal(t, "fourbar 19 tol=1 k=20 duration=10 budget=0 giveup=0.5", r.Version)
	require.InEpsilon(t, 1e-3, r.perStep(), 1e-12)
	require.True(t, math.IsNaN(r.TipError), "an error that was not measured must not pass for zero")

	for role, want := range map[string]string{"give-up": "not finite", "ramble": "JSON"} {
		r = outside([]string{os.Args[0], role}, nil)(chain(10))
		require.Contains(t, r.Failure, want)
		require.True(t, math.IsNaN(r.TipError) && math.IsNaN(r.Seconds))
	}
}

// eulerCrank is a user's own stepper: the symplectic Euler rule on the four-bar's one freedom.
type eulerCrank struct{ h, angle, rate float64 }

const crankInertia, crankMoment = 3, 3.5 * sample.Gravity

func (e *eulerCrank) Reset() error {
	e.angle, e.rate = 0, 1
	return nil
}

func (e *eulerCrank) Step() error {
	e.rate += e.h * crankMoment / crankInertia * math.Sin(e.angle)
	e.angle += e.h * e.rate
	return nil
}

func (e *eulerCrank) Sample() (x, y, energy float64, err error) {
	x, y = math.Sincos(e.angle)
	return x, y, crankInertia*e.rate*e.rate/2 + crankMoment*y, nil
}

func TestOwnStepperIsMeasuredAtItsOrder(t *testing.T) {
	euler := inProcess(func(t trial) (stepper, error) { return &eulerCrank{h: t.Step()}, nil })
	coarse, fine := euler(fourBar(2).at(200)), euler(fourBar(2).at(400))
	// With no acceleration at the start, the positions are those of the leapfrog rule.
	require.InEpsilon(t, 4, coarse.TipError/fine.TipError, 0.05)
	require.InEpsilon(t, 2, coarse.EnergyDrift/fine.EnergyDrift, 0.05)
}

func TestChainMeetsTheReferenceOfThePeers(t *testing.T) {
	header, err := os.ReadFile(testkit.Path("bench", "peers", "bench.h"))
	require.NoError(t, err)
	for _, tip := range chainTips {
		require.Contains(t, string(header), fmt.Sprintf("{%.13f, %.13f, 0}", tip[0], tip[1]))
	}
	require.Less(t, ours()[0].entrant(chain(10)).TipError, 1e-4)
}

func TestSearchPassesOverALuckyStep(t *testing.T) {
	secondOrder := func(t trial) result {
		if t.PerSample == 5 {
			return result{}
		}
		return result{TipError: 1 / float64(t.PerSample*t.PerSample)}
	}
	require.Equal(t, 8, coarsest(secondOrder, fourBar(2), 1./50).trial.PerSample)
	require.Nil(t, coarsest(secondOrder, fourBar(2), 1e-12).entrant)
}

func TestRaceKeepsTheFastestRoundAndAnyFailure(t *testing.T) {
	times := func(results ...result) heat {
		round := -1
		return heat{entrant: func(trial) result {
			round++
			return results[min(round, len(results)-1)]
		}}
	}
	results := race(times(result{Seconds: 3}, result{Seconds: 1}, result{Seconds: 2}), times(result{Seconds: 1}, failed(os.ErrInvalid)), heat{})
	require.Equal(t, 1.0, results[0].Seconds)
	require.NotEmpty(t, results[1].Failure)
	require.Equal(t, 0, quickest(results))
}

func TestReportJudgesAndRewritesOnlyItsOwnPart(t *testing.T) {
	var r report
	r.atLeast("fast", 3, 3.14159)
	r.atLeast("slow", 3, 2.5)
	r.atMost("absent", 1e-4, math.NaN())
	path := filepath.Join(t.TempDir(), "page.md")
	require.NoError(t, os.WriteFile(path, []byte("above\n"+beginMarker+"stale\n"+endMarker+"\nbelow\n"), 0o644))
	require.NoError(t, rewrite(path, r.markdown()))
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, want := range []string{"above", "| fast | ≥ 3 | 3.14 | met |", "| 2.5 | **missed** |", "| ≤ 1e-4 |  | **no figure** |", "below"} {
		require.Contains(t, string(page), want)
	}
	require.NotContains(t, string(page), "stale")

	require.NoError(t, os.WriteFile(path, []byte("no markers"), 0o644))
	require.ErrorContains(t, rewrite(path, "figures"), "markers")
}

func TestPlotKeepsTheFrontier(t *testing.T) {
	kept := frontier([]result{{Seconds: 3, TipError: 0.01}, failed(os.ErrInvalid), {Seconds: 2, TipError: 0.2}, {Seconds: 1, TipError: 0.1}})
	require.Equal(t, []result{{Seconds: 1, TipError: 0.1}, {Seconds: 3, TipError: 0.01}}, kept)
	path := filepath.Join(t.TempDir(), "new", plotName)
	require.Error(t, drawCurves(path, []curve{{name: "empty"}}))
	require.NoError(t, drawCurves(path, []curve{{"two", kept}, {"one", kept[:1]}, {name: "empty"}}))
	require.FileExists(t, path)
}

var benchmarks = []struct {
	name string
	trial
}{
	{"fourbar-2", fourBar(2)}, {"fourbar-19", fourBar(19)}, {"fourbar-100", fourBar(100)}, {"fourbar-500", fourBar(500)},
	{"fourbar-8000", fourBar(8000)}, {"chain-10", chain(10)}, {"chain-100", chain(100)},
}

func BenchmarkStep(b *testing.B) {
	for _, c := range benchmarks {
		b.Run(c.name, func(b *testing.B) {
			sim, err := mbs.New(c.Model(), mbs.Options{Step: c.Step()})
			require.NoError(b, err)
			var start mbs.State
			sim.Save(&start)
			for b.Loop() {
				if err = sim.Step(); err == nil && sim.Time() >= c.Duration {
					err = sim.Restore(&start)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, c := range benchmarks {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := mbs.Compile(c.Model(), mbs.Options{})
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkBatch(b *testing.B) {
	system, err := mbs.Compile(sample.FourBar(2), mbs.Options{Step: fourBar(2).Step()})
	require.NoError(b, err)
	job, err := batchJob(system, 1, 1)
	require.NoError(b, err)
	for b.Loop() {
		require.NoError(b, job.prepare())
		require.NoError(b, job.run())
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(batchLanes*batchSteps), "ns/lane-step")
}
