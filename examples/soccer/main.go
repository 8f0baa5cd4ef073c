// Soccer plays two teams of five robots, each robot with its own computer and an 802.11b radio. Players report where they are,
// and their goalkeeper, who alone sees the ball, tells them where to go. It follows an example of TrueTime.
// Turn red's radios down to see the team fall apart:
//
//	go run ./examples/soccer -red -20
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
	return fmt.Sprintf("Blue %d, red %d, after %d kicks\n%d frames: %d lost, %d collisions, %.2f ms of latency on average",
		r.Blue, r.Red, r.Kicks, r.Frames, r.FramesLost, r.Collisions, r.MeanLatencyMS)
}

func figures(r *timing.Recording) report.Figures {
	return report.Figures{
		"": {Title: "Robot soccer: blue scores at y = 27, and red at -27", Panels: []plot.Panel{plot.Response("ball (m)", r.Group("ball")...)}},
		"-schedule": {Title: "Two rounds of reports and orders", To: 2 * radioPeriod, Panels: []plot.Panel{
			plot.Schedule("radio", r.Group("network")...), plot.Schedule("blue 1", r.Group("blue 1")...),
		}},
	}
}

func main() {
	red := flag.Float64("red", 20, "red's transmit power in dBm; blue's is 20")
	span := flag.Duration("for", time.Minute, "the length of the match")
	report.Example{Name: "soccer", Figures: figures, Run: func(w *timing.World) (fmt.Stringer, error) {
		if *span < time.Second || *span > 10*time.Minute {
			return nil, fmt.Errorf("-for is %v; give from 1s to 10m", *span)
		}
		if !(*red >= -200 && *red <= 200) {
			return nil, fmt.Errorf("-red is %v; give from -200 to 200 dBm", *red)
		}
		return play(w, *red, *span)
	}}.Main()
}
