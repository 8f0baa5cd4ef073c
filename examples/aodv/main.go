// Aodv routes messages across seven radios, each of which reaches 12.9 m. The route goes through nodes 3 and 5 until
// node 5 drives off, and is found again through 2, 4 and 6 once node 6 has driven near. It follows an example of TrueTime.
//
//	go run ./examples/aodv
package main

import (
	"flag"
	"fmt"
	"time"

	"mbs/examples/internal/report"
	"mbs/timing"
	"mbs/timing/plot"
)

func (r result) String() string {
	text := fmt.Sprintf("Node %d sent %d messages to node %d\n", source, r.Sent, destination)
	for _, s := range r.Routes {
		text += fmt.Sprintf("%4d arrived via %v, from %.3f to %.3f s\n", s.Messages, s.Via, s.First, s.Last)
	}
	if len(r.Lost) == 0 {
		return text + "None was lost"
	}
	return text + fmt.Sprintf("%4d were lost, sent at %.4g s", len(r.Lost), r.Lost)
}

func figures(r *timing.Recording) report.Figures {
	return report.Figures{"": {Title: "AODV with moving nodes", Panels: []plot.Panel{
		plot.Points("hops", r.Row("messages", "hops")),
		plot.Points("age on arrival (s)", r.Row("messages", "age")),
		plot.Schedule("radio", r.Group("network")...),
	}}}
}

func main() {
	interval := flag.Duration("interval", 500*time.Millisecond, "the time between messages")
	report.Example{Name: "aodv", Figures: figures, Run: func(w *timing.World) (fmt.Stringer, error) {
		if *interval < 10*time.Millisecond {
			return nil, fmt.Errorf("-interval is %v; give 10ms or more", *interval)
		}
		return simulate(w, *interval)
	}}.Main()
}
