package timing_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"mbs"
	"mbs/model/yaml"
	"mbs/timing"
)

// A controller shares its processor with a more urgent task, which delays its samples and its outputs.
func Example() {
	const ms = time.Millisecond
	w := timing.NewWorld(1)
	defer w.Close()
	plant := w.NewTransferFunction(timing.PlantOptions{}, []float64{10}, []float64{1, 0})
	k := w.NewKernel(timing.KernelOptions{
		Policy:  timing.RateMonotonic,
		Inputs:  []func() float64{plant.Output("y")},
		Outputs: []func(float64){plant.Input("u")},
	})
	control := k.NewTask(timing.TaskOptions{Name: "control", Period: 12 * ms}, func(j *timing.Job) {
		u := 2 * (1 - j.AnalogIn(0))
		j.Execute(3 * ms)
		j.AnalogOut(0, u)
	})
	k.NewTask(timing.TaskOptions{Name: "other", Period: 7 * ms}, func(j *timing.Job) { j.Execute(3 * ms) })
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("y = %.3f, worst response %v\n", plant.Output("y")(), control.Stats().Response.Max)
	// Output: y = 1.000, worst response 6ms
}

// Any callback, such as a network's, can post to a mailbox.
func ExampleMailbox() {
	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{})
	inbox := timing.NewMailbox[string](k, "inbox", 8)
	k.NewTask(timing.TaskOptions{Daemon: true}, func(j *timing.Job) {
		for {
			message := inbox.Fetch(j)
			j.Execute(time.Millisecond)
			fmt.Println(message, "handled at", j.Now())
		}
	}).Release()
	w.At(5*time.Millisecond, func() { inbox.TryPost("hello") })
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output: hello handled at 6ms
}

func ExampleTask_Kill() {
	w := timing.NewWorld(1)
	defer w.Close()
	w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{
		Deadline:   4 * time.Millisecond,
		OnDeadline: func(_ *timing.Job, late *timing.Task) { late.Kill() },
	}, func(j *timing.Job) {
		defer func() { fmt.Println("ended after", j.Executed()) }()
		j.Execute(time.Second)
	}).Release()
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output: ended after 4ms
}

func ExampleWorld_Record() {
	w := timing.NewWorld(1)
	defer w.Close()
	recording, k := w.Record(), w.NewKernel(timing.KernelOptions{Name: "cpu", ContextSwitch: 10 * time.Microsecond})
	k.NewTask(timing.TaskOptions{Name: "a"}, func(j *timing.Job) { j.Execute(time.Millisecond) }).Release()
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(recording.Row("cpu", "a").Spans)
	// Output: [{0s 10µs ready} {10µs 1.01ms running}]
}

// A hook sees each turn of a job.
func ExampleMoment() {
	w := timing.NewWorld(1)
	defer w.Close()
	hook := func(m timing.Moment, j *timing.Job) { fmt.Println(j.Now(), m) }
	w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{Hook: hook}, func(j *timing.Job) {
		j.Sleep(time.Millisecond)
		j.Execute(time.Millisecond)
	}).Release()
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0s arrived
	// 0s released
	// 0s started
	// 0s suspended
	// 1ms resumed
	// 2ms finished
}

// A cart of 2 kg is pushed with 4 N from 0.125 s on, which is between two of its steps of 10 ms.
func ExampleWorld_NewMechanism() {
	m, err := yaml.Load("testdata/slider.yaml")
	if err != nil {
		log.Fatal(err)
	}
	sim, err := mbs.New(m, mbs.Options{Step: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	w := timing.NewWorld(1)
	cart := w.NewMechanism(timing.PlantOptions{}, sim)
	push := cart.Input("push")
	push(0)
	w.At(125*time.Millisecond, func() { push(4) })
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f m/s\n", cart.Output("v")())
	// Output: 1.750000 m/s
}

// This policy runs the job that has had the least time, so a short job overtakes a long one.
func ExamplePolicy() {
	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{Policy: func(j *timing.Job) int64 { return int64(j.Executed()) }})
	for _, job := range []struct{ arrival, length time.Duration }{{0, 9 * time.Second}, {4 * time.Second, time.Second}} {
		w.At(job.arrival, k.NewTask(timing.TaskOptions{}, func(j *timing.Job) {
			j.Execute(job.length)
			fmt.Println("the job of", job.length, "ends at", j.Now())
		}).Release)
	}
	if err := w.Run(time.Minute); err != nil {
		log.Fatal(err)
	}
	// Output:
	// the job of 1s ends at 5s
	// the job of 9s ends at 10s
}

// A task that never ends gets a quarter of the processor.
func ExampleServer() {
	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline})
	server := k.NewServer(timing.ServerOptions{Budget: time.Millisecond, Period: 4 * time.Millisecond, Hard: true})
	k.NewTask(timing.TaskOptions{Server: server}, func(j *timing.Job) { j.Execute(time.Hour) }).Release()
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Busy())
	// Output: 250ms
}

// The low task inherits the high one's priority, and so leaves the monitor before the middle one runs.
func ExampleMonitor() {
	const ms = time.Millisecond
	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{})
	shared := k.NewMonitor(timing.MonitorOptions{Name: "shared"})
	update := func(j *timing.Job) {
		shared.Enter(j)
		defer shared.Exit(j)
		j.Execute(3 * ms)
	}
	high := k.NewTask(timing.TaskOptions{Name: "high", Priority: 1}, update)
	middle := k.NewTask(timing.TaskOptions{Name: "middle", Priority: 2}, func(j *timing.Job) { j.Execute(100 * ms) })
	k.NewTask(timing.TaskOptions{Name: "low", Priority: 3}, update).Release()
	w.At(ms, high.Release)
	w.At(2*ms, middle.Release)
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(high.Stats().Response.Max)
	// Output: 5ms
}

// A timer triggers an interrupt, by a clock that runs 25% fast.
func ExampleTimer() {
	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{ClockDrift: 0.25})
	tick := k.NewInterrupt("tick", 0, func(j *timing.Job) { fmt.Println(j.Now(), "is really", w.Now()) })
	k.NewTimer(tick.Release).Set(time.Second, time.Second)
	if err := w.Run(2 * time.Second); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1s is really 800ms
	// 2s is really 1.6s
}

// With power as the cube of speed, a job at half speed takes twice the time and a quarter of the energy.
func ExampleBattery() {
	w := timing.NewWorld(1)
	defer w.Close()
	battery := w.NewBattery(timing.BatteryOptions{Energy: 10})
	k := w.NewKernel(timing.KernelOptions{Battery: battery, Power: func(speed float64) float64 { return speed * speed * speed }})
	k.SetSpeed(0.5)
	k.NewTask(timing.TaskOptions{}, func(j *timing.Job) { j.Execute(time.Second) }).Release()
	if err := w.Run(time.Minute); err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Busy(), battery.Energy(), "J")
	// Output: 2s 9.75 J
}

// Give it a file, and open that in Perfetto.
func ExampleWorld_Stream() {
	w := timing.NewWorld(1)
	stream := w.Stream(os.Stdout)
	w.At(time.Millisecond, func() { w.Track("tank", "level").Value(0.5) })
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	if err := stream.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"otherData":{"format":"mbs timing","version":1},"traceEvents":[
	// {"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"tank"}},
	// {"ph":"C","pid":1,"tid":1,"name":"level","ts":1000,"args":{"value":0.5}}
	// ]}
}
