package vehicles_test

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen"
	"mbs/examples/vehicles"
	"mbs/internal/testkit"
	"mbs/internal/toolchain"
	"mbs/model/yaml"
)

// A driver turns the wheel of a parked car at 3 rad/s.
func ExampleLoad() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	m, err := vehicles.Load("rack")
	check(err)
	sim, err := mbs.New(m, mbs.Options{})
	check(err)
	steer, err := sim.Input("steer")
	check(err)
	torque, err := sim.Output("torque")
	check(err)

	steer.SetMotion(0, 3, 0)
	check(sim.StepTo(1))
	fmt.Printf("%.0f N m\n", torque.Value())
	// Output: 30 N m
}

func TestLoadGivesTheFiles(t *testing.T) {
	for _, name := range vehicles.Names() {
		file, err := yaml.Load(name + ".yaml")
		require.NoError(t, err)
		assert.Equal(t, file, load(t, name))
	}
	_, err := vehicles.Load("corner")
	assert.ErrorContains(t, err, `unknown vehicle "corner"`)
}

// swing sets the steering wheel to sin(πt).
func swing(steer mbs.Input, time float64) {
	sin, cos := math.Sincos(math.Pi * time)
	steer.SetMotion(sin, math.Pi*cos, -math.Pi*math.Pi*sin)
}

func moving(t *testing.T, name string) rig {
	r := start(t, load(t, name), mbs.Options{})
	if strings.HasSuffix(name, "car") {
		r.must(r.SetParameter("speed", 15))
	}
	return r
}

func TestCycle(t *testing.T) {
	for _, name := range vehicles.Names() {
		r := moving(t, name)
		assert.Empty(t, r.System().Summary().Warnings)
		steer, torque := r.input("steer"), r.output("torque")
		cycle := func() {
			swing(steer, r.Time())
			r.must(r.Step())
			torque.Value()
		}
		for range 400 {
			cycle()
		}
		assert.Greater(t, torque.Value(), 5.0, "%s: turning left takes a torque to the left", name)
		if name == "car" {
			assert.Less(t, float64(r.Stats().Iterations), 2.1*400, "its speed rests on two iterations a step")
		}
		testkit.NoAllocation(t, cycle)
	}
}

const driverInC = `#include <math.h>
#include <stdio.h>
#include "vehicle.h"

int main(void) {
    static vehicle_sim sim;
    const double pi = 3.141592653589793;
    double torque;
    if (vehicle_init(&sim) != VEHICLE_OK) return 1;
    for (int i = 0; i < 1000; i++) {
        double phase = pi*vehicle_time(&sim);
        vehicle_set_input(&sim, VEHICLE_INPUT_steer, sin(phase), pi*cos(phase), -pi*pi*sin(phase));
        if (vehicle_step(&sim) != VEHICLE_OK || vehicle_output(&sim, VEHICLE_OUTPUT_torque, &torque) != VEHICLE_OK) return 1;
        printf("%.17g\n", torque);
    }
    return 0;
}
`

// gcc takes long over the whole car, so the short form exports the front axle.
func TestExportedCGivesTheSameTorque(t *testing.T) {
	testkit.Tool(t, "gcc")
	m := load(t, "front-axle")
	if testkit.Thorough() {
		m = load(t, "car")
		set(t, m, "speed", 15)
	}
	r, directory := start(t, m, mbs.Options{}), t.TempDir()
	files, err := codegen.Generate(r.System(), codegen.Options{Language: codegen.C, Name: "vehicle"})
	require.NoError(t, err)
	require.NoError(t, files.Write(directory))
	require.NoError(t, os.WriteFile(filepath.Join(directory, "main.c"), []byte(driverInC), 0o644))
	gcc := toolchain.C("-O0")
	require.NoError(t, gcc.Build(directory))
	printed, _, err := gcc.Run(directory)
	require.NoError(t, err)

	rows := strings.Fields(string(printed))
	require.Len(t, rows, 1000)
	var worst float64
	for _, row := range rows {
		torque, err := strconv.ParseFloat(row, 64)
		require.NoError(t, err)
		swing(r.input("steer"), r.Time())
		r.must(r.Step())
		worst = max(worst, math.Abs(torque-r.read("torque")))
	}
	t.Logf("the torques differ by %.2g N m at most", worst)
	assert.Less(t, worst, 1e-6) // the two differ in rounding only
}
