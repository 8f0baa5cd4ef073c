// Servo controls a DC servo by one periodic task, and shows what its execution time does to the response.
// With -live, the very same task function then runs against the clock.
//
//	go run ./examples/servo -execution 4ms -live
package main

import (
	"context"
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

func figures(r *timing.Recording) report.Figures {
	y := r.Row("servo", "y")
	return report.Figures{"": {Title: "DC servo", To: 750 * time.Millisecond, Panels: []plot.Panel{
		plot.Response("position", y, dcservo.ReferenceRow(y)),
		plot.Response("voltage", r.Row("servo", "u")),
		plot.Schedule("", r.Group("kernel")...),
	}}}
}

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
	err := report.Run(w, folder, "servo", func() error { return w.Run(duration) }, figures)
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
	if w.Now() < duration { // the last output is held to the end, as in the simulation
		w.Fail(w.Run(duration))
	}
	return recording.Row("servo", "y"), loop, errors.Join(err, w.Err())
}

type result struct {
	Simulated float64 `json:"rms_error"`
	Live      float64 `json:"live_rms_error,omitempty"`
	loop      *realtime.Report
}

func (r result) String() string {
	text := fmt.Sprintf("Simulated: RMS error %.4g", r.Simulated)
	if r.loop != nil {
		text += fmt.Sprintf("\nLive: RMS error %.4g\n%v", r.Live, r.loop)
	}
	return text
}

func run(pid dcservo.PID, folder string, alsoLive bool) error {
	if pid.Period < 10*time.Microsecond || pid.Period > duration {
		return fmt.Errorf("-period must lie between 10µs and %v", duration)
	}
	if pid.Execution < 0 || alsoLive && pid.Execution > pid.Period {
		return errors.New("-execution cannot be negative, nor with -live longer than -period")
	}
	y, err := simulate(pid, folder)
	if err != nil {
		return err
	}
	r := result{Simulated: dcservo.Error(y)}
	if alsoLive {
		if y, r.loop, err = runLive(pid, realtime.SystemClock{}); err != nil {
			return err
		}
		r.Live = dcservo.Error(y)
	}
	return report.Print(os.Stdout, folder, r)
}

func main() {
	var pid dcservo.PID
	flag.DurationVar(&pid.Period, "period", 6*time.Millisecond, "the task's period")
	flag.DurationVar(&pid.Execution, "execution", 2*time.Millisecond, "the time from sample to output")
	alsoLive := flag.Bool("live", false, "also run the task against the clock, for 2 s")
	folder := report.ParseFlags("servo")
	if err := run(pid, folder, *alsoLive); err != nil {
		log.Fatal(err)
	}
}
