package main

import (
	"fmt"
	"slices"
)

// chainMargins gives how many times as fast as MuJoCo's fourth-order step ours must be.
var chainMargins = []struct {
	rods   int
	margin float64
}{{10, 2}, {100, 5}}

// chainRivals returns the peers that have the chain, once for each of their integrators.
func (b *bench) chainRivals() (rivals []*contender) {
	for _, peer := range b.peers {
		for _, variant := range [][2]string{{"chain", "first order"}, {"chain-rk", "fourth order"}} {
			if h, ok := peer.tuned[variant[0]]; ok {
				rivals = append(rivals, &contender{name: peer.name + ", " + variant[1], entrant: h.entrant})
			}
		}
	}
	return rivals
}

func (b *bench) chains() error {
	rivals := b.chainRivals()
	steps := table{{"at 1 ms"}, {"**mbs**"}}
	for _, c := range rivals {
		steps = append(steps, row{c.name})
	}
	equal := table{{"rods", "tip error under, m", "our best", "ms", "the best peer", "ms", "we are"}}
	for _, size := range chainMargins {
		methods, t := ours(), chain(size.rods)
		heats := []heat{{methods[0].entrant, t}}
		for _, c := range rivals {
			heats = append(heats, heat{c.entrant, t})
		}
		results := race(heats...)
		steps[0] = append(steps[0], fmt.Sprint(size.rods, " rods, µs a step"), "tip error, m")
		var mujoco []result
		var accurate []*contender // the others would need steps shorter still, and cannot be the best
		for i, r := range results {
			name := steps[i+1][0]
			steps[i+1] = append(steps[i+1], r.cell(name, 1e6*r.perStep()), figure(r.TipError))
			if name == "mujoco, fourth order" || name == "mujoco-3.12, fourth order" {
				mujoco = append(mujoco, r)
			}
			if i > 0 && r.TipError < 1e-4 {
				accurate = append(accurate, rivals[i-1])
			}
		}
		b.atLeast(fmt.Sprintf("Chain step, %d rods, times as fast as MuJoCo's fourth order", size.rods), size.margin, leastSeconds(mujoco)/results[0].Seconds)
		b.atMost(fmt.Sprintf("Chain tip error at 1 ms, %d rods, m", size.rods), 1e-4, results[0].TipError)
		fourthOrder := methods[len(methods)-1:] // the others would take long to lose at the finest bound
		equal = append(equal, timeToAccuracy(methods, accurate, t, 1e-4), timeToAccuracy(methods, accurate, t, 1e-7),
			timeToAccuracy(fourthOrder, accurate, t, 1e-10))
	}
	b.section("Open chains", steps, paragraph("Time to equal accuracy, each side with its best integrator and longest step:"), equal)
	return nil
}

func timeToAccuracy(methods, rivals []*contender, t trial, bound float64) row {
	all := slices.Concat(methods, rivals)
	heats := make([]heat, len(all))
	for i, c := range all {
		heats[i] = coarsest(c.entrant, t, bound)
	}
	results := race(heats...)
	cells := row{fmt.Sprint(t.N), figure(bound)}
	for _, side := range [][2]int{{0, len(methods)}, {len(methods), len(all)}} {
		if best := quickest(results[side[0]:side[1]]); best < 0 {
			cells = append(cells, "none", "")
		} else {
			i := side[0] + best
			cells = append(cells, fmt.Sprintf("%s, %s ms", all[i].name, figure(1e3*results[i].Step)), figure(1e3*results[i].Seconds))
		}
	}
	switch ratio := leastSeconds(results[len(methods):]) / leastSeconds(results[:len(methods)]); {
	case ratio >= 1:
		return append(cells, figure(ratio)+" times as fast")
	case ratio < 1:
		return append(cells, "**"+figure(1/ratio)+" times as slow**")
	}
	return append(cells, "")
}
