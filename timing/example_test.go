package timing_test

import (
	"fmt"
	"log"
	"time"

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
