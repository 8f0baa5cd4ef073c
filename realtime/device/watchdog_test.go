package device_test

import (
	"fmt"
	"log"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/realtime/device"
)

// The host asks for too much, and dies after a second.
func ExampleWatchdog() {
	watchdog, err := device.NewWatchdog(device.Limits{Torque: device.PeakTorque})
	if err != nil {
		log.Fatal(err)
	}
	for now := time.Duration(0); now <= 1250*time.Millisecond; now += time.Millisecond {
		if now <= time.Second {
			watchdog.Feed(now, device.Command{Torque: 40, Enable: true})
		}
		switch torque := watchdog.Torque(now); now.Milliseconds() {
		case 100, 1050, 1150, 1250:
			fmt.Printf("%v: %.1f N·m\n", now, torque)
		}
	}
	// Output:
	// 100ms: 7.5 N·m
	// 1.05s: 15.0 N·m
	// 1.15s: 7.5 N·m
	// 1.25s: 0.0 N·m
}

func TestTorqueIsBoundedAndSmoothWhateverIsAsked(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		limits := device.Limits{Torque: rapid.Float64Range(1, 20).Draw(t, "limit"), Rate: rapid.Float64Range(200, 2000).Draw(t, "rate")}
		watchdog, err := device.NewWatchdog(limits)
		require.NoError(t, err)
		demands := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-20, 20), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1)}))
		var now time.Duration
		var last float64
		for range 10 {
			command := device.Command{Torque: demands.Draw(t, "torque"), Enable: rapid.IntRange(0, 3).Draw(t, "enable") > 0}
			off := !command.Enable || math.IsNaN(command.Torque) || math.IsInf(command.Torque, 0)
			for i := range rapid.IntRange(1, 300).Draw(t, "cycles") {
				now += time.Millisecond
				watchdog.Feed(now, command)
				torque := watchdog.Torque(now)
				bounded := math.Abs(torque) <= limits.Torque && math.Abs(torque-last) <= limits.Rate*1e-3+1e-12
				if !bounded || off && (math.Abs(torque) > math.Abs(last) || i >= 199 && torque != 0) {
					t.Fatalf("%g N·m follows %g, %d cycles into %+v", torque, last, i, command)
				}
				last = torque
			}
		}
	})
}

func TestCommandFromAnotherClockIsNotObeyed(t *testing.T) {
	watchdog, err := device.NewWatchdog(device.Limits{})
	require.NoError(t, err)
	watchdog.Feed(time.Hour, device.Command{Torque: 5, Enable: true})
	watchdog.Torque(0)
	assert.Zero(t, watchdog.Torque(time.Millisecond))
}

func TestWrongLimits(t *testing.T) {
	for _, limits := range []device.Limits{{Torque: -1}, {Torque: math.NaN()}, {Torque: math.Inf(1)}, {Rate: math.NaN()}, {Fade: -1}, {Timeout: -1}, {Fade: 200}, {Timeout: 50}} {
		_, err := device.NewWatchdog(limits)
		assert.ErrorContains(t, err, "must be positive", "%+v", limits)
	}
}
