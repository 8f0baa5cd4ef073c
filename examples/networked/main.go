// Networked closes the loop of a servo, 1000 / (s² + s), over a network of 80 kbit/s. A sensor, a controller and an actuator
// each have their own computer, and a fourth sends frames that interfere. It follows an example of TrueTime.
//
//	go run ./examples/networked -load 0.3 -protocol can
package main

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mbs/examples/internal/dcservo"
	"mbs/examples/internal/report"
	"mbs/internal/suggest"
	"mbs/timing"
	"mbs/timing/plot"
)

func (r result) String() string {
	if r.Commands == 0 {
		return fmt.Sprintf("No command reached the actuator; %d frames lost", r.FramesLost)
	}
	return fmt.Sprintf("%d commands, %.2f ms after their samples on average and %.2f ms at worst\nSquared error %.3g, %d frames lost",
		r.Commands, r.MeanLatencyMS, r.WorstLatencyMS, r.SquaredError, r.FramesLost)
}

func figures(r *timing.Recording) report.Figures {
	bus := plot.Schedule("network", r.Group("network")...)
	y := r.Row("servo", "y")
	return report.Figures{
		"": {Title: "A loop over a network", Panels: []plot.Panel{
			plot.Response("position", y, dcservo.ReferenceRow(y)), plot.Points("latency (ms)", r.Row("loop", "latency")), bus,
		}},
		"-schedule": {Title: "The first samples", To: 7 * period, Panels: []plot.Panel{
			plot.Schedule("tasks", r.Row("sensor", "sample"), r.Row("controller", "control"), r.Row("actuator", "actuate")), bus,
		}},
	}
}

func main() {
	names := slices.Sorted(maps.Keys(protocols))
	name := flag.String("protocol", "can", "one of "+strings.Join(names, ", "))
	load := flag.Float64("load", 0.3, "the share of the bandwidth that the interference takes")
	loss := flag.Float64("loss", 0, "the probability that a frame is lost")
	report.Example{Name: "networked", Figures: figures, Run: func(w *timing.World) (fmt.Stringer, error) {
		if protocols[*name] == nil {
			return nil, fmt.Errorf("unknown protocol %q%s", *name, suggest.Choices(*name, names))
		}
		if !(*load >= 0 && *load <= 1) {
			return nil, fmt.Errorf("-load is %v; give a share from 0 to 1", *load)
		}
		return simulate(w, protocols[*name], *load, *loss, time.Second)
	}}.Main()
}
