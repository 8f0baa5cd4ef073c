// Steeringcan finds how much delay the steering rig of examples/steering can bear. The feedback chain that ships, with its car,
// runs as a task on one simulated computer and the wheel on another, joined by CAN. At 72 km/h the driver nudges the wheel and
// lets go. Bisection finds the delay from which its swing grows, and the delay margin of the linearised loop checks that.
//
//	go run ./examples/steeringcan
//	go run ./examples/steeringcan -delay 50ms
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"time"

	"mbs"
	"mbs/examples/internal/report"
	"mbs/examples/steering/rig"
	"mbs/timing"
	"mbs/timing/plot"
)

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// limit is the edge of stability. Delays are the gateway's.
type limit struct {
	StableMS   float64 `json:"stable_delay_ms"`
	UnstableMS float64 `json:"unstable_delay_ms"`
	// EstimateMS is the delay margin, less the delay that the loop has without the gateway.
	EstimateMS  float64 `json:"estimated_delay_ms"`
	CrossoverHz float64 `json:"crossover_hz"`
}

func findLimit(system *mbs.System) (*limit, error) {
	stable, edge, err := bisect(system)
	if err != nil {
		return nil, err
	}
	delay, omega, err := margin(system, edge.early)
	// A command is held for a period, which delays it by half of one. The chain gives the torque of one period ahead.
	own := edge.latency - stable + rig.Period/2 - rig.Period
	return &limit{milliseconds(stable), milliseconds(stable + rig.Period), 1e3*delay - milliseconds(own), omega / (2 * math.Pi)}, err
}

// result is the run that is plotted, and the limit if it was searched for.
type result struct {
	*limit
	DelayMS   float64 `json:"delay_ms"`
	LatencyMS float64 `json:"latency_ms"`
	Early     float64 `json:"early_swing_rad"`
	Late      float64 `json:"late_swing_rad"`
	Unstable  bool    `json:"unstable"`
}

func (r result) String() (text string) {
	if r.limit != nil {
		text = fmt.Sprintf("Stable with %g ms of delay, and unstable with %g ms\nThe linearised loop crosses over at %.2f Hz, and allows %.1f ms\n",
			r.StableMS, r.UnstableMS, r.CrossoverHz, r.EstimateMS)
	}
	return text + fmt.Sprintf("With %g ms, a command starts %g ms after its sample, and the swing goes from %.3f to %.3f rad in %v",
		r.DelayMS, r.LatencyMS, r.Early, r.Late, window)
}

// run searches for the limit and shows a run 20% beyond it, unless a delay is given.
func run(w *timing.World, model string, delay *time.Duration) (r result, err error) {
	system, err := compile(model)
	if err != nil {
		return r, err
	}
	if delay == nil {
		if r.limit, err = findLimit(system); err != nil {
			return r, err
		}
		delay = new(time.Duration(1.2*r.UnstableMS) * time.Millisecond)
	}
	o, err := trial(w, system, *delay)
	return result{r.limit, milliseconds(*delay), milliseconds(o.latency), o.early, o.late, o.unstable()}, err
}

func figures(r *timing.Recording) report.Figures {
	return report.Figures{
		"": {Title: "A steering wheel over CAN, nudged and let go", Panels: []plot.Panel{
			plot.Response("angle (rad)", r.Row("wheel", "angle")), plot.Response("motor (N m)", r.Row("wheel", "torque")),
		}},
		"-schedule": {Title: "Five cycles", From: release, To: release + 5*rig.Period, Panels: []plot.Panel{
			plot.Schedule("tasks", r.Row("drive", "motor"), r.Row("host", "chain")), plot.Schedule("CAN", r.Group("CAN")...),
		}},
	}
}

func main() {
	model := flag.String("model", "car", "car or planar-car")
	var delay *time.Duration
	flag.Func("delay", "run once with this delay, up to 1s, in place of the search", func(text string) error {
		d, err := time.ParseDuration(text)
		if delay = &d; err != nil || d < 0 || d > time.Second {
			return errors.New("give a time from 0 to 1s, such as 50ms")
		}
		return nil
	})
	report.Example{Name: "steeringcan", Figures: figures, Run: func(w *timing.World) (fmt.Stringer, error) { return run(w, *model, delay) }}.Main()
}
