package main

import (
	"fmt"
	"math"

	"mbs"
	"mbs/codegen"
	"mbs/internal/sample"
)

const (
	clock = 480e6 // Hz
	// cyclesPerInstruction is an assumption: QEMU knows no pipeline, cache or wait state.
	cyclesPerInstruction = 2
)

// measureLoops runs the N-loop four-bar on the Cortex-M7 for some steps. It adds "ram",
// the bytes of data and stack, and "miss", the first crank tip's distance in m from the truth.
func measureLoops(loops int, step float64, steps int) (figures, error) {
	system, err := mbs.Compile(sample.FourBar(loops), mbs.Options{Step: step})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"steps.h": fmt.Appendf(nil, "#define STEPS %d\n", steps)}
	if err := generate(files, system, codegen.Options{Name: "model"}); err != nil {
		return nil, err
	}
	f, err := cortexM7.run(files, "model.c", "loops.c")
	if err != nil {
		return nil, err
	}
	truth := sample.Crank{Loops: loops, Rate: 1}
	truth.Advance(step * float64(steps))
	f["ram"], f["miss"] = f["static"]+f["stack"], truth.Miss(f["x"], f["y"])
	return f, nil
}

// largest returns the N at which cost(N) ≤ budget < cost(N+1), or 0 if one is too many.
// Cost is nearly proportional to N, so each guess scales the last, within what is known.
func largest(budget float64, cost func(n int) (float64, error)) (int, error) {
	fits, exceeds := 0, math.MaxInt32
	for n := 50; exceeds > fits+1; {
		c, err := cost(n)
		if err != nil {
			return 0, err
		}
		if c <= budget {
			fits = n
		} else {
			exceeds = n
		}
		n = min(max(int(float64(n)*budget/c), fits+1), exceeds-1)
	}
	return fits, nil
}

// largestAt finds the most loops whose worst step fits a period, over 2 s and so
// through the first singular poses. It prints each size that it tries.
func largestAt(rate float64) (int, error) {
	return largest(clock/cyclesPerInstruction/rate, func(n int) (float64, error) {
		f, err := measureLoops(n, 1/rate, int(2*rate))
		if err == nil {
			printLoops(fmt.Sprint("N = ", n), f)
		}
		return f["worst"], err
	})
}
