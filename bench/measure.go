package main

import (
	"errors"
	"math"
	"time"

	"mbs/internal/sample"
)

// samplePeriod, in s, is how often the four-bar's tip is compared with the truth.
const samplePeriod = 0.1

// A trial is one run of one problem.
type trial struct {
	// Chain chooses the open chain over the four-bar. N counts its rods, or the loops.
	Chain bool
	N     int
	// PerSample is the number of steps in 0.1 s, and Duration is in s.
	PerSample int
	Duration  float64
	// Budget is the processor time in s after which no timed pass starts; 0 asks for accuracy alone.
	Budget float64
}

func fourBar(loops int) trial { return trial{N: loops, PerSample: 10, Duration: 10} }
func chain(rods int) trial    { return trial{Chain: true, N: rods, PerSample: 100, Duration: 1} }

// Step returns the step in s.
func (t trial) Step() float64 { return samplePeriod / float64(t.PerSample) }

func (t trial) steps() int { return int(math.Round(t.Duration / t.Step())) }

func (t trial) at(perSample int) trial {
	t.PerSample = perSample
	return t
}

// result has the fields of the JSON line that peers/bench.h prints.
type result struct {
	Version string `json:"version"`
	// Step is in s, and Seconds is the processor time of the fastest pass.
	Step    float64 `json:"step"`
	Seconds float64 `json:"step_seconds"`
	// TipError is in m, and EnergyDrift in J.
	TipError    float64 `json:"tip_error"`
	EnergyDrift float64 `json:"energy_drift"`
	Duration    float64 `json:"duration"`
	Failure     string  `json:"failure"`
}

func failed(err error) result {
	nan := math.NaN()
	return result{Seconds: nan, TipError: nan, EnergyDrift: nan, Failure: err.Error()}
}

// perStep returns the time of a step in s.
func (r result) perStep() float64 { return r.Seconds * r.Step / r.Duration }

// A stepper advances one problem at one step size.
type stepper interface {
	// Reset returns to t = 0.
	Reset() error
	Step() error
	// Sample returns the first tip in m and the energy in J, without altering the motion.
	Sample() (x, y, energy float64, err error)
}

// chainTips holds the first rod's end at 1 s, by the number of rods, as peers/bench.h does.
var chainTips = map[int][2]float64{10: {0.5749903315398, -0.8181602035272}, 100: {0.9148825962163, -0.4037199959632}}

const (
	// lost is a tip error in m that shows a run to have left the true path.
	lost       = 0.5
	mostPasses = 200
)

// measure follows peers/bench.h: one pass for accuracy, then passes that only
// step, of which the fastest counts.
func measure(s stepper, t trial) result {
	r, err := measureAccuracy(s, t)
	if err != nil {
		return failed(err)
	}
	x, y, _, _ := s.Sample()
	steps := t.steps()
	for pass, spent := 0, 0.0; pass < mostPasses && spent < t.Budget; pass++ {
		err := s.Reset()
		start := processorSeconds()
		for i := 0; i < steps && err == nil; i++ {
			err = s.Step()
		}
		seconds := processorSeconds() - start
		spent, r.Seconds = spent+seconds, least(r.Seconds, seconds)
		if againX, againY, _, _ := s.Sample(); err != nil || !(math.Hypot(againX-x, againY-y) < 1e-7) {
			return failed(errors.Join(errors.New("a timed pass differs from the first"), err))
		}
	}
	return r
}

func measureAccuracy(s stepper, t trial) (result, error) {
	r := result{Step: t.Step(), Duration: t.Duration, Seconds: math.NaN()}
	if err := s.Reset(); err != nil {
		return r, err
	}
	x, y, first, err := s.Sample()
	exact := sample.Crank{Loops: t.N, Rate: 1}
	for step := 1; step <= t.steps() && err == nil; step++ {
		if err := s.Step(); err != nil {
			return r, err
		}
		var energy float64
		x, y, energy, err = s.Sample()
		r.EnergyDrift = max(r.EnergyDrift, math.Abs(energy-first))
		if !t.Chain && step%t.PerSample == 0 {
			exact.Advance(samplePeriod)
			if r.TipError = max(r.TipError, exact.Miss(x, y)); !(r.TipError <= lost) {
				return r, errors.New("it left the true path")
			}
		}
	}
	if tip := chainTips[t.N]; t.Chain {
		r.TipError = math.Hypot(x-tip[0], y-tip[1])
	}
	return r, err
}

// least is min, but for NaN, which stands for nothing measured.
func least(a, b float64) float64 {
	if math.IsNaN(a) || b < a {
		return b
	}
	return a
}

// An entrant is a way to run trials: a program with its settings.
type entrant func(trial) result

// A heat is an entrant's place in a race.
type heat struct {
	entrant entrant
	trial   trial
}

// Rounds of a race, and the processor time in s that an entrant gets in each.
const (
	fewestRounds, mostRounds = 2, 5
	roundBudget              = 0.04
	// After the fewest rounds, an entrant that has taken this long sits out.
	patience = time.Second
)

// race times the heats in turn, round after round, so that a busy spell hits all
// alike. A heat without an entrant gives a failure.
func race(heats ...heat) []result {
	results, spent := make([]result, len(heats)), make([]time.Duration, len(heats))
	for round := range mostRounds {
		for i, h := range heats {
			if h.entrant == nil {
				results[i] = failed(errNotRun)
			}
			if results[i].Failure != "" || round >= fewestRounds && spent[i] > patience {
				continue
			}
			start := time.Now()
			h.trial.Budget = roundBudget
			r := h.entrant(h.trial)
			if spent[i] += time.Since(start); round == 0 || !(r.Seconds > results[i].Seconds) {
				results[i] = r
			}
		}
	}
	return results
}

var errNotRun = errors.New("not run")

// fastest runs jobs in turn for some rounds, and returns the least time of each by a clock.
func fastest(rounds int, clock func() float64, jobs ...timedJob) ([]float64, error) {
	times := make([]float64, len(jobs))
	for round := range rounds {
		for i, job := range jobs {
			if err := job.prepare(); err != nil {
				return nil, err
			}
			start := clock()
			if err := job.run(); err != nil {
				return nil, err
			}
			if seconds := clock() - start; round == 0 || seconds < times[i] {
				times[i] = seconds
			}
		}
	}
	return times, nil
}

// timedJob is work to time, and what must precede it.
type timedJob struct{ prepare, run func() error }

var epoch = time.Now()

func wallSeconds() float64 { return time.Since(epoch).Seconds() }
