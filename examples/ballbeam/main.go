// Ballbeam balances a ball on a beam, as a multibody model under cascaded control. A slow task turns the ball's
// position into a wanted angle, and a fast one turns that into a torque. They share the angle through a monitor with a
// logger of low priority, while a display hogs the processor in between. Without priority inheritance the ball falls.
//
//	go run ./examples/ballbeam
package main

import (
	_ "embed"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"time"

	"mbs"
	"mbs/examples/internal/report"
	"mbs/model/yaml"
	"mbs/timing"
	"mbs/timing/plot"
)

//go:embed ballbeam.yaml
var modelFile []byte

const (
	ms       = time.Millisecond
	duration = 12 * time.Second
	// The analogue inputs.
	position, angle = 0, 1
)

func load() (*mbs.Simulator, error) {
	m, err := yaml.Parse("ballbeam.yaml", modelFile)
	if err != nil {
		return nil, err
	}
	return mbs.New(m, mbs.Options{})
}

// target is where the ball should be, in m: ±0.2 by turns, for 4 s each.
func target(t time.Duration) float64 { return 0.2 - 0.4*float64(t/(4*time.Second)%2) }

// rate differences a signal over the time that really passed between samples.
type rate struct {
	last  float64
	since time.Duration
}

func (r *rate) of(value float64, now time.Duration) (slope float64) {
	if now > r.since {
		slope = (value - r.last) / (now - r.since).Seconds()
	}
	*r = rate{value, now}
	return slope
}

// addTasks returns the task of the inner loop.
func addTasks(k *timing.Kernel, inherit bool) *timing.Task {
	shared := k.NewMonitor(timing.MonitorOptions{Name: "shared", NoInheritance: !inherit})
	var wanted, ball float64
	var ballRate, beamRate rate

	// The beam, of 0.05 kg m², gets poles near 25 rad/s. The last term carries the ball's weight.
	inner := k.NewTask(timing.TaskOptions{Name: "inner", Period: 5 * ms, Priority: 1}, func(j *timing.Job) {
		θ := j.AnalogIn(angle)
		ω := beamRate.of(θ, j.Now())
		shared.Enter(j)
		torque := 32*(wanted-θ) - 2.2*ω + 0.11*9.81*ball
		shared.Exit(j)
		j.Execute(ms / 2)
		j.AnalogOut(0, max(-3, min(torque, 3)))
	})
	// The ball obeys x″ = −(5/7)·g·θ, and gets poles near 2 rad/s.
	k.NewTask(timing.TaskOptions{Name: "outer", Period: 20 * ms, Priority: 2}, func(j *timing.Job) {
		x := j.AnalogIn(position)
		v := ballRate.of(x, j.Now())
		j.Execute(2 * ms)
		shared.Enter(j)
		wanted, ball = max(-0.15, min(0.57*(x-target(j.Now()))+0.5*v, 0.15)), x
		shared.Exit(j)
	})
	k.NewTask(timing.TaskOptions{Name: "display", Period: 500 * ms, Offset: 104 * ms, Priority: 3}, func(j *timing.Job) {
		j.Execute(250 * ms)
	})
	k.NewTask(timing.TaskOptions{Name: "logger", Period: 500 * ms, Offset: 103 * ms, Priority: 4}, func(j *timing.Job) {
		shared.Enter(j)
		defer shared.Exit(j)
		j.Execute(3 * ms)
	})
	return inner
}

type result struct {
	WorstResponse float64 `json:"inner_worst_response_ms"`
	FinalError    float64 `json:"final_error_m"`
	FellAt        float64 `json:"fell_at_s,omitempty"`
}

func simulate(inherit bool, folder string) (r result, err error) {
	sim, err := load()
	if err != nil {
		return r, err
	}
	w := timing.NewWorld(1)
	defer w.Close()
	plant := w.NewMechanism(timing.PlantOptions{}, sim)
	x, wanted := plant.Output("position"), w.Track("plant", "target")
	k := w.NewKernel(timing.KernelOptions{
		Inputs:  []func() float64{position: x, angle: plant.Output("angle")},
		Outputs: []func(float64){plant.Input("torque")},
	})
	inner := addTasks(k, inherit)
	k.NewTimer(func() {
		wanted.Value(target(w.Now() - 1))
		r.FinalError = x() - target(w.Now()-1)
		if math.Abs(x()) > 0.5 || math.Abs(plant.Output("angle")()) > math.Pi/2 {
			r.FellAt = w.Now().Seconds()
			w.Close()
		}
	}).Set(0, 10*ms)

	name := map[bool]string{true: "inheritance", false: "inversion"}[inherit]
	err = report.Run(w, folder, name, func() error { return w.Run(duration) }, func(r *timing.Recording) report.Figures {
		title, tasks := "Ball and beam: priority "+name, plot.Schedule("", r.Group("kernel")...)
		return report.Figures{
			"": {Title: title, Panels: []plot.Panel{
				plot.Response("ball (m)", r.Row("plant", "position"), r.Row("plant", "target")),
				plot.Response("beam (rad)", r.Row("plant", "angle")), tasks,
			}},
			"-schedule": {Title: title, From: 95 * ms, To: 135 * ms, Panels: []plot.Panel{tasks}},
		}
	})
	r.WorstResponse = float64(inner.Stats().Response.Max) / float64(ms)
	return r, err
}

func (r result) String() string {
	text := fmt.Sprintf("the inner loop responds within %.1f ms, and the ball ", r.WorstResponse)
	if r.FellAt > 0 {
		return text + fmt.Sprintf("falls at %.2f s", r.FellAt)
	}
	return text + fmt.Sprintf("ends %.1f mm from its target", 1e3*math.Abs(r.FinalError))
}

type results struct {
	With    result `json:"inheritance"`
	Without result `json:"inversion"`
}

func (r results) String() string {
	return fmt.Sprintf("With inheritance, %v\nWithout it, %v", r.With, r.Without)
}

func run(out io.Writer, folder string) (err error) {
	var r results
	if r.With, err = simulate(true, folder); err != nil {
		return err
	}
	if r.Without, err = simulate(false, folder); err != nil {
		return err
	}
	return report.Print(out, folder, r)
}

func main() {
	folder := report.ParseFlags("ballbeam")
	if err := run(os.Stdout, folder); err != nil {
		log.Fatal(err)
	}
}
