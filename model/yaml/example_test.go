package yaml_test

import (
	"fmt"

	"mbs/model"
	"mbs/model/yaml"
)

func ExampleParse() {
	_, err := yaml.Parse("ball.yaml", []byte("bodies:\n  ball: {mass: 1, centre: [0, 0]}"))
	fmt.Println(err)
	// Output: ball.yaml:2: body "ball": unknown key "centre" (did you mean "center"?)
}

func ExampleFormat() {
	m := model.New("pendulum")
	m.Gravity = model.Vec(0, -9.81)
	m.Point("O", model.Vec(0, 0))
	m.Body("arm", model.Rod("2", "O", "[cos(30*deg), sin(30*deg)]"))
	m.Joint("pivot", model.Pin(model.Ground, "arm", "O"))
	text, err := yaml.Format(m)
	if err != nil {
		panic(err)
	}
	fmt.Print(string(text))
	// Output:
	// format: 1
	// name: pendulum
	// gravity: [0, -9.81]
	// points:
	//   O: [0, 0]
	// bodies:
	//   arm: {mass: 2, rod: [O, [cos(30*deg), sin(30*deg)]]}
	// joints:
	//   pivot: {type: revolute, bodies: [ground, arm], at: O}
}
