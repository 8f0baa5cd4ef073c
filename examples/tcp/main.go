// Tcp copies a file from one simulated computer to another over a link that loses frames. Its TCP has a handshake,
// cumulative acknowledgements, slow start, congestion avoidance, fast recovery and an adaptive timeout.
//
//	go run ./examples/tcp -loss 0.01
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
	return fmt.Sprintf("Copied intact in %.2f s, at %.2f Mbit/s\n%d frames lost, %d segments sent again, %d timeouts",
		r.Seconds, r.GoodputMbit, r.FramesLost, r.Retransmissions, r.Timeouts)
}

func figures(r *timing.Recording) report.Figures {
	return report.Figures{"": {Title: "TCP over a lossy link", Panels: []plot.Panel{
		plot.Response("window (segments)", r.Row("tcp", "window")),
		plot.Response("received (MB)", r.Row("tcp", "received")),
		plot.Schedule("network", r.Group("network")...),
	}}}
}

func main() {
	size := flag.Int("bytes", 2_000_000, "the size of the file")
	loss := flag.Float64("loss", 0.01, "the probability that a frame is lost")
	delay := flag.Duration("delay", 20*time.Millisecond, "the delay each way")
	report.Example{Name: "tcp", Figures: figures, Run: func(w *timing.World) (fmt.Stringer, error) {
		if *size < 1 || *size > 100e6 {
			return nil, fmt.Errorf("-bytes is %d; give from 1 to 100000000", *size)
		}
		if *delay < 0 || *delay > time.Minute {
			return nil, fmt.Errorf("-delay is %v; give from 0 to 1m", *delay)
		}
		return transfer(w, *size, *loss, *delay)
	}}.Main()
}
