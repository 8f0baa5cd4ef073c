package main

import (
	"math"
	"time"
)

// Searches try steps down to 0.1 s over mostPerSample, until one run takes longestRun.
const (
	mostPerSample = 2048
	longestRun    = time.Second / 2
)

// finer returns the next number of steps a sample that a search tries.
func finer(perSample int) int { return max(perSample+1, int(math.Round(1.12*float64(perSample)))) }

// coarsest returns the heat with the longest step whose tip error is below bound.
// A step counts only if the next two finer ones do too, which rules out luck. If
// there is none, the heat has no entrant.
func coarsest(e entrant, t trial, bound float64) heat {
	if e == nil {
		return heat{}
	}
	meets := func(perSample int) bool { return e(t.at(perSample)).TipError < bound }
	enough := 1
	for start := time.Now(); !meets(enough); start = time.Now() {
		if enough *= 2; enough > mostPerSample || time.Since(start) > longestRun {
			return heat{}
		}
	}
	var streak []int
	for k := enough/2 + 1; k <= 4*enough+2; k = finer(k) {
		if streak = append(streak, k); !meets(k) {
			streak = nil
		}
		if len(streak) == 3 {
			return heat{e, t.at(streak[0])}
		}
	}
	return heat{}
}

// quickest returns the index of the result that took the least time, or -1 if none has a time.
func quickest(results []result) int {
	best := -1
	for i, r := range results {
		if !math.IsNaN(r.Seconds) && (best < 0 || r.Seconds < results[best].Seconds) {
			best = i
		}
	}
	return best
}

// leastSeconds returns the time of the quickest result, or NaN.
func leastSeconds(results []result) float64 {
	if best := quickest(results); best >= 0 {
		return results[best].Seconds
	}
	return math.NaN()
}
