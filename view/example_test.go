package view_test

import (
	"fmt"
	"log"
	"strings"

	"mbs"
	"mbs/model"
	"mbs/view"
)

// A controller lifts an arm, and the recorder watches its loop.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	m := model.New("arm")
	m.Input("torque", "0")
	m.Body("arm", model.Rod("2", model.Vec(0, 0), model.Vec(1, 0)))
	m.Joint("pivot", model.Pin(model.Ground, "arm", model.Vec(0, 0)))
	m.Force("motor", model.Actuator("pivot", "torque - 4*der(pivot.angle)"))
	m.Output("angle", "pivot.angle")
	sim, err := mbs.New(m, mbs.Options{})
	check(err)
	torque, err := sim.Input("torque")
	check(err)
	angle, err := sim.Output("angle")
	check(err)

	recorder, err := view.NewRecorder(sim)
	check(err)
	for sim.Time() < 2 {
		torque.Set(20 * (1 - angle.Value()))
		check(recorder.Record())
		check(sim.Step())
	}
	var page strings.Builder
	check(recorder.WriteHTML(&page)) // or recorder.Save("arm.html")
	fmt.Println(strings.Contains(page.String(), "<title>arm</title>"))
	// Output: true
}
