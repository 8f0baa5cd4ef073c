package feedback_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"mbs"
	"mbs/model"
	"mbs/realtime"
	"mbs/realtime/device"
	"mbs/realtime/feedback"
)

// heldWheel is a device whose wheel is held a quarter of a turn to the left.
type heldWheel struct{}

func (heldWheel) Read(now time.Duration) (device.Sample, bool) {
	return device.Sample{Time: now, Count: 1024}, true
}

func (heldWheel) Write(time.Duration, device.Command) {}

func Example() {
	m := model.New("column")
	m.Input("steer", "0")
	m.Body("wheel", model.Rod("2", model.Vec(-0.2, 0), model.Vec(0.2, 0)))
	m.Joint("hub", model.Pin(model.Ground, "wheel", model.Vec(0, 0)))
	m.Force("spring", model.Actuator("hub", "-4*hub.angle"))
	m.Constraint("guide", "hub.angle = steer")
	m.Output("torque", "guide.effort")
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	chain, err := feedback.New(sim, heldWheel{}, feedback.Options{Encoder: feedback.Encoder{CountsPerTurn: 4096}, Scale: 0.5})
	if err != nil {
		log.Fatal(err)
	}
	options := realtime.Options{Cycles: 500, Clock: &realtime.ManualClock{}}
	_, err = chain.Run(context.Background(), options, func(c realtime.Cycle, s feedback.Status) error {
		if c.Index == 499 || c.Index == 599 || s.State == feedback.Stopped {
			fmt.Printf("%v: %.2f N·m\n", s.State, s.Torque)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// active: -3.14 N·m
	// stopping: -1.57 N·m
	// stopped: 0.00 N·m
}
