package realtime_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"mbs/realtime"
)

// Without the Clock, this loop would take a second.
func ExampleRun() {
	var clock realtime.ManualClock
	options := realtime.Options{Period: time.Millisecond, Cycles: 1000, Overrun: realtime.Skip, Clock: &clock}
	report, err := realtime.Run(context.Background(), options, func(c realtime.Cycle) error {
		clock.Advance(40 * time.Microsecond) // read sensors, step, write actuators
		if c.Index == 500 {
			clock.Advance(2 * time.Millisecond)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Cycles, report.Overruns, report.Skipped, report.Compute.Max())
	// Output: 998 1 2 2.04ms
}
