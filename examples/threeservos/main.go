// Threeservos runs three servo controllers on one processor that is too slow for them: each takes 2 ms,
// and their periods are 6, 5 and 4 ms. It shows which loop pays for the overload under each policy.
//
//	go run ./examples/threeservos
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"mbs/examples/internal/dcservo"
	"mbs/examples/internal/report"
	"mbs/timing"
	"mbs/timing/plot"
)

const (
	ms = time.Millisecond
	// The loops are judged over a short time, before an unstable one overflows. Mean periods need a long one.
	shortRun, longRun = 2 * time.Second, time.Minute
)

var periods = [3]time.Duration{6 * ms, 5 * ms, 4 * ms}

type variant struct {
	key, title string
	policy     timing.Policy
	served     bool // the fastest task runs in a server of 1 ms in 4
}

var variants = []variant{
	{"fp", "fixed priority, slowest first", timing.FixedPriority, false},
	{"rm", "rate-monotonic", timing.RateMonotonic, false},
	{"dm", "deadline-monotonic", timing.DeadlineMonotonic, false},
	{"edf", "earliest deadline first", timing.EarliestDeadline, false},
	{"cbs", "EDF, the fastest in a server", timing.EarliestDeadline, true},
}

// build makes the three tasks. Their channels are the servos', or else lead nowhere: the schedule is the same.
func (v variant) build(w *timing.World, closed bool) (tasks [3]*timing.Task) {
	options := timing.KernelOptions{Policy: v.policy}
	for _, period := range periods {
		position, voltage := func() float64 { return 0 }, func(float64) {}
		if closed {
			servo := dcservo.NewPlant(w, period.String())
			position, voltage = servo.Output("y"), servo.Input("u")
		}
		options.Inputs = append(options.Inputs, func() float64 { return dcservo.SquareWave(w.Now()) }, position)
		options.Outputs = append(options.Outputs, voltage)
	}
	k := w.NewKernel(options)
	for i, period := range periods {
		pid, task := &dcservo.PID{Period: period, Execution: 2 * ms, Loop: i}, timing.TaskOptions{Name: period.String(), Period: period, Priority: i}
		if v.served && i == 2 {
			task.Server = k.NewServer(timing.ServerOptions{Budget: ms, Period: 4 * ms})
		}
		tasks[i] = k.NewTask(task, func(j *timing.Job) { pid.Step(j) })
	}
	return tasks
}

// achievedPeriods returns the mean time from one start to the next, in ms.
func (v variant) achievedPeriods() (means [3]float64, err error) {
	w := timing.NewWorld(1)
	defer w.Close()
	tasks := v.build(w, false)
	err = w.Run(longRun)
	for i, task := range tasks {
		means[i] = float64(task.Stats().Period.Mean) / float64(ms)
	}
	return means, err
}

// controlErrors returns the RMS error of each loop, and writes the plots and the trace unless folder is empty.
func (v variant) controlErrors(folder string) (errors [3]float64, err error) {
	w := timing.NewWorld(1)
	defer w.Close()
	recording := w.Record()
	v.build(w, true)
	if err := report.Run(w, folder, v.key, func() error { return w.Run(shortRun) }, v.figures); err != nil {
		return errors, err
	}
	for i, period := range periods {
		errors[i] = dcservo.Error(recording.Row(period.String(), "y"))
	}
	return errors, nil
}

func (v variant) figures(r *timing.Recording) report.Figures {
	loops := plot.Figure{Title: v.title}
	for _, period := range periods {
		y := r.Row(period.String(), "y")
		loops.Panels = append(loops.Panels, plot.Response(y.Group+" loop", y, dcservo.ReferenceRow(y)))
	}
	return report.Figures{"": loops, "-schedule": {Title: v.title, To: 60 * ms, Panels: []plot.Panel{plot.Schedule("task", r.Group("kernel")...)}}}
}

// results holds KEY_periods_ms and KEY_rms_errors for each variant.
type results map[string][3]float64

func (r results) String() string {
	text := fmt.Sprintf("%-30s %-26s %s", "tasks of 6, 5 and 4 ms", "achieved periods (ms)", "RMS errors")
	for _, v := range variants {
		means, errors := r[v.key+"_periods_ms"], r[v.key+"_rms_errors"]
		text += fmt.Sprintf("\n%-30s %6.3f %6.3f %6.3f    %8.3g %8.3g %8.3g", v.title, means[0], means[1], means[2], errors[0], errors[1], errors[2])
	}
	return text
}

func run(out io.Writer, folder string) (err error) {
	r := results{}
	for _, v := range variants {
		if r[v.key+"_periods_ms"], err = v.achievedPeriods(); err != nil {
			return err
		}
		if r[v.key+"_rms_errors"], err = v.controlErrors(folder); err != nil {
			return err
		}
	}
	return report.Print(out, folder, r)
}

func main() {
	folder := report.ParseFlags("threeservos")
	if err := run(os.Stdout, folder); err != nil {
		log.Fatal(err)
	}
}
