package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"path/filepath"
	"slices"

	"mbs"
	"mbs/model"
	"mbs/model/yaml"
)

// sizes are the numbers of loops.
var sizes = []int{2, 19, 100, 500, 4000, 8000}

// paperMargins holds, by size, how many times as fast as the papers' method a step must be.
var paperMargins = map[int]float64{2: 3, 19: 3, 500: 2, 4000: 2}

// stepHeat returns a peer's run of a four-bar. Slow peers run only its start, which is the easier part.
func (c *contender) stepHeat(loops int) heat {
	t := fourBar(loops)
	switch {
	case loops > c.mostLoops:
		return heat{}
	case c.name == paper || loops == 2:
	case loops < 100:
		t.Duration = 1
	default:
		t.Duration = samplePeriod
	}
	return heat{c.tuned["fourbar"].entrant, t}
}

func (b *bench) steps() error {
	rivals := append([]*contender{b.peer(paper)}, slices.DeleteFunc(slices.Clone(b.peers), func(c *contender) bool { return c.name == paper })...)
	times, errs := table{{"µs a step"}, {"**mbs**"}}, table{{"tip error, m"}, {"mbs"}, {paper}}
	for _, c := range rivals {
		times = append(times, row{c.name})
	}
	open, worst := simulated(mbs.Options{}), 0.0
	for _, n := range b.sizes {
		heats := []heat{{inProcess(open), fourBar(n)}}
		for _, c := range rivals {
			heats = append(heats, c.stepHeat(n))
		}
		results := race(heats...)
		times[0], errs[0] = append(times[0], fmt.Sprint("N = ", n)), append(errs[0], fmt.Sprint("N = ", n))
		for i, r := range results {
			times[i+1] = append(times[i+1], r.cell(times[i+1][0], 1e6*r.perStep()))
			if i < 2 {
				errs[i+1] = append(errs[i+1], figure(r.TipError))
			}
			if n == 2 && r.Version != "" {
				b.versions = append(b.versions, fmt.Sprintf("%s (%s)", rivals[i-1].name, r.Version))
			}
		}
		if margin, ok := paperMargins[n]; ok {
			b.atLeast(fmt.Sprintf("Four-bar step, N = %d, times as fast as %s", n, paper), margin, results[1].perStep()/results[0].perStep())
		}
		worst = max(worst, results[0].TipError)
	}
	b.atMost("Four-bar tip error at 10 ms, the largest of all sizes, m", 0.06, worst)
	b.section("Four-bar at 10 ms, default options", times, errs)
	return errors.Join(b.costPerLoop(open), b.stepsFromFile())
}

// costPerLoop times equal work in turn. The table's figures would not do: the best
// of many short passes escapes noise that a few long ones cannot.
func (b *bench) costPerLoop(openLarge func(trial) (stepper, error)) error {
	const few, many = 100, 8000
	if !slices.Contains(b.sizes, many) {
		return nil
	}
	small, errSmall := simulated(mbs.Options{})(fourBar(few))
	large, errLarge := openLarge(fourBar(many))
	if err := errors.Join(errSmall, errLarge); err != nil {
		return err
	}
	copies := make([]*mbs.Simulator, many/few)
	for i := range copies {
		copies[i] = small.(simulator).Clone()
	}
	steps := fourBar(many).steps()
	times, err := fastest(mostRounds, processorSeconds, simulatorsJob(steps, copies...), simulatorsJob(steps, large.(simulator).Simulator))
	if err == nil {
		b.atMost(fmt.Sprintf("Cost per loop at N = %d over that at N = %d", many, few), 2, times[1]/times[0])
	}
	return err
}

func (b *bench) modelFile() string { return filepath.Join(b.root, "testdata", "double-four-bar.yaml") }

func (b *bench) stepsFromFile() error {
	m, err := yaml.Load(b.modelFile())
	if err != nil {
		return err
	}
	fromFile := inProcess(simulatedFrom(func(trial) *model.Model { return m }, mbs.Options{}))
	results := race(heat{fromFile, fourBar(2)}, b.peer(paper).stepHeat(2))
	b.atLeast("Step of `testdata/double-four-bar.yaml` at 10 ms, times as fast as "+paper, 1.5, results[1].perStep()/results[0].perStep())
	return nil
}

// cell formats a figure of the result, and logs a failure.
func (r result) cell(name string, value float64) string {
	if r.Failure == "" || r.Failure == errNotRun.Error() {
		return figure(value)
	}
	log.Printf("%s failed: %s", name, r.Failure)
	return "failed"
}

func (b *bench) answer() error {
	const bound = 1e-4
	methods := ours()
	var heats []heat
	for _, c := range methods {
		heats = append(heats, coarsest(c.entrant, fourBar(2), bound))
	}
	for _, c := range b.peers {
		heats = append(heats, c.tuned["fourbar-1e-4"])
	}
	results := race(heats...)
	rows := table{{"", "step, ms", "tip error, m", "energy drift, J", "ms for the 10 s"}}
	for i, c := range slices.Concat(methods, b.peers) {
		r := results[i]
		rows = append(rows, row{c.name, figure(100 / float64(heats[i].trial.PerSample)), figure(r.TipError), figure(r.EnergyDrift), r.cell(c.name, 1e3*r.Seconds)})
	}
	b.atLeast("Tip error under 1e-4 m at N = 2, times as fast as the fastest peer", 5,
		leastSeconds(results[len(methods):])/leastSeconds(results[:len(methods)]))
	b.section("Time to a tip error under 1e-4 m, N = 2", rows)
	return nil
}

// singular runs each size for 20 s. On the right branch the cranks stay parallel.
func (b *bench) singular() error {
	const widestSkew = 1e-3 // rad
	rows, crossed := table{{"N", "poses crossed", "tip error, m", "energy drift per loop, J", "skew of the last crank, rad"}}, 0
	for _, n := range b.sizes {
		t := fourBar(n)
		t.Duration = 20
		m := t.Model()
		m.Output("angle", "foot0.angle")
		m.Output("skew", model.Expr(fmt.Sprintf("foot%d.angle - foot0.angle", n)))
		s, err := newSimulator(m, mbs.Options{Step: t.Step()})
		if err != nil {
			return err
		}
		angle, _ := s.Output("angle")
		watched := &skewWatch{simulator: s}
		watched.skew, _ = s.Output("skew")
		r := measure(watched, t)
		if r.Failure == "" && watched.widest < widestSkew {
			crossed++
		}
		poses := math.Floor(math.Abs(angle.Value())/math.Pi + 0.5)
		rows = append(rows, row{fmt.Sprint(n), fmt.Sprint(poses), r.cell("mbs", r.TipError), figure(r.EnergyDrift / float64(n)), figure(watched.widest)})
	}
	b.atLeast("Sizes that cross the singular poses for 20 s", float64(len(b.sizes)), float64(crossed))
	b.section("Singular poses: 20 s at 10 ms, default options", rows)
	return nil
}

// skewWatch keeps the widest angle between the first crank and the last.
type skewWatch struct {
	simulator
	skew   mbs.Output
	widest float64
}

func (w *skewWatch) Sample() (x, y, energy float64, err error) {
	w.widest = max(w.widest, math.Abs(w.skew.Value()))
	return w.simulator.Sample()
}
