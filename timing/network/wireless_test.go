package network_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/timing"
	"mbs/timing/network"
)

// onLine places nodes along the x axis.
func onLine(xs ...float64) []network.Point {
	places := make([]network.Point, len(xs))
	for i, x := range xs {
		places[i].X = x
	}
	return places
}

// Bianchi (2000), for W = 32 and m = 3. His propagation of 1 µs is in the preamble, so a success takes 8982 µs and a
// collision 8713 µs. The throughputs solve his equations (7), (9) and (13).
func TestBianchiThroughput(t *testing.T) {
	span := 100 * time.Second // some 10000 frames, which leaves a scatter of up to 0.6%
	if testkit.Thorough() {
		span *= 10
	}
	for _, c := range []struct {
		stations int
		want     float64
	}{{2, 0.8473}, {3, 0.8368}, {5, 0.8097}, {10, 0.7532}, {20, 0.6788}, {50, 0.5529}} {
		w := timing.NewWorld(1)
		net := network.New[int](w, network.Options{Nodes: c.stations + 1, Rate: 1e6, Protocol: network.DCF{
			Radio: network.Radio{Attempts: math.MaxInt32, AckTimeout: 128 * us},
			Slot:  50 * us, SIFS: 28 * us, Preamble: 129 * us, HeaderBits: 272, MaxWindow: 256,
		}})
		sink := c.stations + 1
		net.Node(sink).OnReceive(func(f network.Frame[int]) { net.Node(f.From).Send(sink, 8184, 0) })
		for i := range 2 * c.stations {
			net.Node(1+i/2).Send(sink, 8184, 0)
		}
		require.NoError(t, w.Run(span))
		got := float64(net.Stats().DeliveredBits) / 1e6 / span.Seconds()
		t.Logf("%2d stations: %.4f, Bianchi %.4f, %+.1f%%", c.stations, got, c.want, 100*(got/c.want-1))
		assert.InEpsilon(t, c.want, got, 0.03, "%d stations", c.stations)
	}
}

// Over many seeds, the last arrival takes every time first + k step for k below count, and no other.
func TestBackoffWindows(t *testing.T) {
	a, b := send{at: ms, from: 1, to: 3, bits: 1000}, send{at: 1500 * us, from: 2, to: 3, bits: 1000}
	for _, c := range []struct {
		name        string
		protocol    network.Protocol
		sends       []send
		first, step time.Duration
		count       int
	}{
		{"WLAN waits 50 µs for each frame", network.WLAN{}, []send{a, a}, 3100 * us, 0, 1},
		{"WLAN backs off from a busy medium", network.WLAN{}, []send{a, b}, 3100 * us, 20 * us, 32},
		{"DCF sends at once on an idle medium", network.DCF{}, []send{a}, (1000 + 192 + 1224) * us, 0, 1},
		{"DCF backs off after its own frame", network.DCF{}, []send{a, a}, (2416 + 10 + 304 + 50 + 1416) * us, 20 * us, 32},
		{"DCF acknowledges at its own rate", network.DCF{AckRate: 2e6, Window: 4}, []send{a, b}, (2416 + 10 + 248 + 50 + 1416) * us, 20 * us, 4},
		{"DCF does not acknowledge a broadcast", network.DCF{}, []send{{at: ms, from: 1, bits: 1000}, b}, (2416 + 50 + 1416) * us, 20 * us, 32},
		{"ZigBee always backs off", network.ZigBee{}, []send{a}, 2 * ms, 320 * us, 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			seen, want := map[time.Duration]bool{}, make([]time.Duration, c.count)
			for seed := range uint64(12 * c.count) {
				arrivals := newRig(seed, network.Options{Protocol: c.protocol, Nodes: 3, Rate: 1e6}).run(t, time.Second, c.sends...)
				seen[arrivals[len(arrivals)-1].at] = true
			}
			for k := range want {
				want[k] = c.first + time.Duration(k)*c.step
			}
			assert.Equal(t, want, slices.Sorted(maps.Keys(seen)))
		})
	}
}

// Nobody answers, so the gap before retry n is the timeout, 50 µs, and up to min(2^(n+4), 1024) - 1 slots.
func TestWLANRetries(t *testing.T) {
	const frames, attempts = 1000, 8
	r := newRig(1, network.Options{Protocol: network.WLAN{Radio: network.Radio{Attempts: attempts, Places: onLine(0, 1e3)}}, Nodes: 2, Rate: 1e6})
	recording := r.Record()
	for range frames {
		r.Node(1).Send(2, 100, "")
	}
	assert.Empty(t, r.run(t, time.Hour))
	assert.Equal(t, [2]int64{frames, frames * (attempts - 1)}, [2]int64{r.Stats().Lost, r.Stats().Retries})
	spans := sending(recording.Row("network", "node 1"))
	require.Len(t, spans, frames*attempts)
	for n := 1; n < attempts; n++ {
		window, sum := float64(min(16<<n, 1024)), 0.0
		for i := n; i < len(spans); i += attempts {
			sum += float64(spans[i].Start-spans[i-1].End-90*us) / float64(20*us)
		}
		assert.InDelta(t, (window-1)/2, sum/frames, 4*window/math.Sqrt(12*frames), "retry %d", n)
	}
}

func sending(row timing.Row) []timing.Span {
	return slices.DeleteFunc(slices.Clone(row.Spans), func(s timing.Span) bool { return s.Label != "sending" })
}

// Five waits with BE = 3, 4, 5, 5, 5 take 57.5 units on average, with a standard deviation of 16.8.
func TestZigBeeGivesUpOnABusyMedium(t *testing.T) {
	const frames = 1000
	r := newRig(1, network.Options{Protocol: network.ZigBee{}, Nodes: 2, Rate: 250e3})
	recording := r.Record()
	r.plan(send{from: 1, to: 2, bits: 25e6})
	for range frames {
		r.plan(send{at: time.Second, from: 2, to: 1, bits: 100})
	}
	r.run(t, time.Minute)
	marks := recording.Row("network", "node 2").Marks
	require.Len(t, marks, frames)
	assert.Zero(t, r.Node(2).Stats().Airtime)
	assert.InDelta(t, 57.5, float64(marks[frames-1].Time-time.Second)/float64(frames*320*us), 4*16.8/math.Sqrt(frames))
}

// With 40 dB to spend, the reach is 10^(4/3.5) - 1 = 12.895 m.
func TestReachFollowsMotionAndPower(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.WLAN{Radio: network.Radio{Power: network.DBm(-8)}}, Nodes: 2, Rate: 1e6})
	r.Node(2).Follow(func(now time.Duration) network.Point { return network.Point{Y: now.Seconds()} })
	r.At(13*time.Second, func() { r.Node(1).SetPower(network.DBm(-7)) }) // 13.84 m
	r.At(14*time.Second, func() { r.Node(2).Follow(nil); r.Node(2).SetPlace(network.Point{X: 13.8}) })
	for _, at := range []time.Duration{12890, 12900, 13830, 13850, 20000} {
		r.plan(send{at: at * ms, from: 1, bits: 950})
	}
	assert.Equal(t, []arrival{{"", 2, 12891 * ms}, {"", 2, 13831 * ms}, {"", 2, 20001 * ms}}, r.run(t, time.Minute))
	assert.InEpsilon(t, 950e-6*(2*1.584893e-4+3*1.995262e-4), r.Node(1).Energy(), 1e-6)
}

// Nodes 1 and 3 cannot hear each other, and overlap at node 2. The ratio of their signals there is 100.
func TestHiddenNodes(t *testing.T) {
	radio := network.Radio{Attempts: 1, Power: 1, Threshold: 1e-3, Gain: func(p network.Path) float64 {
		return map[int]float64{1 + 2: 1, 2 + 3: 0.01}[p.From+p.To]
	}}
	sends := []send{{at: ms, name: "strong", from: 1, to: 2, bits: 1000}, {at: 1200 * us, name: "weak", from: 3, to: 2, bits: 1000}}
	options := network.Options{Protocol: network.WLAN{Radio: radio}, Nodes: 3, Rate: 1e6}
	assert.Equal(t, []arrival{{"strong", 2, 2050 * us}}, newRig(1, options).run(t, time.Second, sends...))
	options.Protocol = network.DCF{Radio: radio}
	assert.Empty(t, newRig(1, options).run(t, time.Second, sends...), "DCF has no capture")

	sends[1].at, options.Protocol = 2*ms, network.WLAN{Radio: radio}
	assert.Len(t, newRig(1, options).run(t, time.Second, sends...), 2, "frames that touch do not overlap")
	sends[1] = send{at: ms, from: 2, to: 1, bits: 1000}
	assert.Empty(t, newRig(1, options).run(t, time.Second, sends...), "a node that transmits is deaf")
}

// Two hidden nodes each add a quarter of the signal, so SIR = 2 and a bit is wrong with the probability Φ(-2) = 0.02275.
// Of 100 bits none is wrong with the probability 0.1001, and at most 3 with 0.8059.
func TestBitErrors(t *testing.T) {
	const frames = 2000
	for coding, want := range map[float64]float64{0: 0.1001, 0.03: 0.8059} {
		r := newRig(1, network.Options{Nodes: 4, Rate: 1e6, Protocol: network.WLAN{Radio: network.Radio{
			Attempts: 1, Coding: coding, Power: 1, Threshold: 0.5, Gain: func(p network.Path) float64 {
				return map[[2]int]float64{{1, 4}: 1, {2, 4}: 0.25, {3, 4}: 0.25}[[2]int{p.From, p.To}]
			}}}})
		for i := range time.Duration(frames) {
			r.plan(send{at: i * ms, from: 1, to: 4, bits: 100}, send{at: i*ms + 10*us, from: 2, bits: 20}, send{at: i*ms + 20*us, from: 3, bits: 20})
		}
		assert.InDelta(t, want, float64(len(r.run(t, time.Minute)))/frames, 4*math.Sqrt(want*(1-want)/frames))
	}
}

// Node 2 hears node 1 but not the other way, so every acknowledgement fails.
func TestDCFDeliversARepeatedFrameOnce(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.DCF{}, Nodes: 2, Rate: 1e6})
	r.Node(2).SetPower(0)
	assert.Len(t, r.run(t, time.Second, send{from: 1, to: 2, bits: 100}), 1)
	assert.Equal(t, "6 retries, 0 lost", fmt.Sprintf("%d retries, %d lost", r.Stats().Retries, r.Stats().Lost))
	assert.Equal(t, 7*304*us, r.Node(2).Stats().Airtime)
}

// A frame takes 0.1 W for 1 ms, so 0.25 mJ start three.
func TestBatteryRunsOut(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.WLAN{}, Nodes: 2, Rate: 1e6})
	battery := r.NewBattery(timing.BatteryOptions{Energy: 0.25e-3})
	r.Node(1).SetBattery(battery)
	out := send{from: 1, to: 2, bits: 1000}
	assert.Len(t, r.run(t, time.Second, out, out), 2)
	assert.InDelta(t, 0.05e-3, battery.Energy(), 1e-15)
	out.at = time.Second
	assert.Len(t, r.run(t, time.Minute, out, out, send{at: 2 * time.Second, from: 2, to: 1, bits: 8}), 3)
	assert.EqualValues(t, 2, r.Stats().Lost)
}

// The reach is 86 m. Node 2 drives off at 100 m/s, and nothing is sent until it has stopped.
func TestLeavingAPath(t *testing.T) {
	for delivered, stop := range []func(*network.Node[string]){
		func(n *network.Node[string]) { n.Follow(nil) },
		func(n *network.Node[string]) { n.SetPlace(network.Point{X: 10}) },
	} {
		r := newRig(1, network.Options{Protocol: network.WLAN{}, Nodes: 2, Rate: 1e6})
		r.Node(2).Follow(func(now time.Duration) network.Point { return network.Point{X: 100 * now.Seconds()} })
		r.At(time.Second, func() { stop(r.Node(2)) })
		assert.Len(t, r.run(t, time.Minute, send{at: 2 * time.Second, from: 1, to: 2, bits: 100}), delivered)
	}
}
