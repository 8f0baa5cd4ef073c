package main

import (
	"errors"
	"fmt"
	"runtime"

	"mbs"
	"mbs/internal/sample"
)

// The batch's lanes start at different speeds, so they do not iterate in unison.
const batchLanes, batchSteps = 64, 1000

func laneSpeed(lane int) float64 { return 0.5 + float64(lane)/batchLanes }

// batchJob steps all lanes in calls of so many steps.
func batchJob(system *mbs.System, threads, stepsPerCall int) (timedJob, error) {
	batch, err := system.NewBatch(batchLanes, mbs.BatchOptions{Threads: threads})
	if err != nil {
		return timedJob{}, err
	}
	speed, err := batch.Parameter("speed")
	for lane := 0; lane < batchLanes && err == nil; lane++ {
		err = speed.Set(lane, laneSpeed(lane))
	}
	return timedJob{batch.Reset, func() (err error) {
		for done := 0; done < batchSteps && err == nil; done += stepsPerCall {
			err = batch.Step(stepsPerCall)
		}
		return err
	}}, err
}

// simulatorsJob steps simulators one after another.
func simulatorsJob(steps int, sims ...*mbs.Simulator) timedJob {
	return timedJob{
		prepare: func() (err error) {
			for _, sim := range sims {
				err = errors.Join(err, sim.Reset())
			}
			return err
		},
		run: func() error {
			for _, sim := range sims {
				for range steps {
					if err := sim.Step(); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
}

func (b *bench) batch() error {
	const rounds = 20
	system, err := mbs.Compile(sample.FourBar(2), mbs.Options{Step: fourBar(2).Step()})
	if err != nil {
		return err
	}
	sims := make([]*mbs.Simulator, batchLanes)
	for lane := range sims {
		sims[lane] = system.NewSimulator()
		if err := sims[lane].SetParameter("speed", laneSpeed(lane)); err != nil {
			return err
		}
	}
	stepwise, errStepwise := batchJob(system, 1, 1)
	whole, errWhole := batchJob(system, 1, batchSteps)
	shared, errShared := batchJob(system, 0, batchSteps)
	if err := errors.Join(errStepwise, errWhole, errShared); err != nil {
		return err
	}
	times, err := fastest(rounds, processorSeconds, simulatorsJob(batchSteps, sims...), stepwise, whole)
	if err != nil {
		return err
	}
	wall, err := fastest(rounds, wallSeconds, shared)
	if err != nil {
		return err
	}
	times = append(times, wall...)
	rows := table{{"", "million steps a second", "times one simulator"}}
	for i, name := range []string{
		"one simulator", "batch, one core, a step a call", "batch, one core, all steps in one call",
		fmt.Sprintf("batch, %d cores, by the wall clock", runtime.GOMAXPROCS(0)),
	} {
		rows = append(rows, row{name, figure(batchLanes * batchSteps / times[i] / 1e6), figure(times[0] / times[i])})
	}
	b.atLeast("Batch on one core, a step a call, times one simulator", 2.5, times[0]/times[1])
	b.section(fmt.Sprintf("Batch: %d double four-bars at different speeds", batchLanes), rows)
	return nil
}

func (b *bench) threads() error {
	const rounds, steps = 5, 200
	t := fourBar(b.sizes[len(b.sizes)-1])
	one, errOne := newSimulator(t.Model(), mbs.Options{Step: t.Step()})
	two, errTwo := newSimulator(t.Model(), mbs.Options{Step: t.Step(), Threads: 2})
	if err := errors.Join(errOne, errTwo); err != nil {
		return err
	}
	times, err := fastest(rounds, wallSeconds, simulatorsJob(steps, one.Simulator), simulatorsJob(steps, two.Simulator))
	if err != nil {
		return err
	}
	if one.x.Value() != two.x.Value() || one.energy.Value() != two.energy.Value() {
		return errors.New("two threads gave another result than one")
	}
	b.note(fmt.Sprintf("Speed-up of two threads at N = %d", t.N), times[0]/times[1])
	b.section(fmt.Sprintf("Threads: N = %d, by the wall clock", t.N), table{
		{"", "one thread", "two threads"}, {"µs a step", figure(1e6 * times[0] / steps), figure(1e6 * times[1] / steps)},
	})
	return nil
}
