// Servo controls a DC servo by one periodic task, and shows what its execution time does to the response.
// With -live, the very same task function then runs against the clock.
//
//	go run ./examples/servo -execution 4ms -live
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"mbs/examples/internal/dcservo"
	"mbs/examples/internal/report"
	"mbs/realtime"
	"mbs/timing"
	"mbs/timing/live"
	"mbs/timing/plot"
)

const duration = 2 * time.Second

// simulate runs the controller as a task of a simulated kernel, and returns the response.
func simulate(pid dcservo.PID, folder string) (timing.Row, error) {
	w := timing.NewWorld(1)
	defer w.Close()
	recording, servo := w.Record(), dcservo.NewPlant(w, "servo")
	k := w.NewKernel(timing.KernelOptions{
		Inputs:  []func() float64{func() float64 { return dcservo.SquareWave(w.Now()) }, servo.Output("y")},
		Outputs: []func(float64){servo.Input("u")},
	})
	k.NewTask(timing.TaskOptions{Name: "pid", Period: pid.Period}, func(j *timing.Job) { pid.Step(j) })
	err := report.Run(w, duration, folder, "servo", func() plot.Figure {
		y := recording.Row("servo", "y")
		return plot.Figure{Title: "DC servo", To: 750 * time.Millisecond, Panels: []plot.Panel{
			plot.Response("position", y, dcservo.ReferenceRow(y)),
			plot.Response("voltage", recording.Row("servo", "u")),
			plot.Schedule("", recording.Group("kernel")...),
		}}
	})
	return recording.Row("servo", "y"), err
}

// runLive runs the controller on a real-time loop. In place of hardware, its channels
// lead to a model of the servo, in a world that they bring up to the task's clock.
func runLive(pid dcservo.PID, clock realtime.Clock) (timing.Row, *realtime.Report, error) {
	w := timing.NewWorld(1)
	recording, servo := w.Record(), dcservo.NewPlant(w, "servo")
	position, voltage := servo.Output("y"), servo.Input("u")
	var task timing.Runtime
	now := func() time.Duration {
		w.Fail(w.Run(task.Now()))
		return w.Now()
	}
	loop, err := live.Run(context.Background(), live.Options{
		Loop:    realtime.Options{Period: pid.Period, Cycles: int64((duration-1)/pid.Period) + 1, Clock: clock},
		Inputs:  []func() float64{func() float64 { return dcservo.SquareWave(now()) }, position},
		Outputs: []func(float64){func(u float64) { now(); voltage(u) }},
		Pad:     true,
	}, func(rt timing.Runtime) { task = rt; pid.Step(rt) })
	return recording.Row("servo", "y"), loop, errors.Join(err, w.Err())
}

func run(pid dcservo.PID, folder string, alsoLive, asJSON bool) error {
	if pid.Period < 10*time.Microsecond || pid.Period > duration {
		return fmt.Errorf("-period must lie between 10µs and %v", duration)
	}
	var result struct {
		Simulated float64 `json:"rms_error"`
		Live      float64 `json:"live_rms_error,omitempty"`
	}
	y, err := simulate(pid, folder)
	if err != nil {
		return err
	}
	result.Simulated = dcservo.Error(y)
	text := fmt.Sprintf("simulated: RMS error %.4g\n", result.Simulated)
	if folder != "" {
		text += fmt.Sprintf("the plot and the trace are in %s\n", folder)
	}
	if alsoLive {
		y, loop, err := runLive(pid, realtime.SystemClock{})
		if err != nil {
			return err
		}
		result.Live = dcservo.Error(y)
		text += fmt.Sprintf("live: RMS error %.4g\n%v\n", result.Live, loop)
	}
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err = fmt.Print(text)
	return err
}

func main() {
	var pid dcservo.PID
	flag.DurationVar(&pid.Period, "period", 6*time.Millisecond, "the task's period")
	flag.DurationVar(&pid.Execution, "execution", 2*time.Millisecond, "the time from sample to output")
	alsoLive := flag.Bool("live", false, "also run the task against the clock, for 2 s")
	folder, asJSON := report.ParseFlags("servo")
	if err := run(pid, folder, *alsoLive, asJSON); err != nil {
		log.Fatal(err)
	}
}
