package network_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
	"mbs/timing/network"
)

const crowd = 1000

// field has 1000 radios that stand 10 m apart, on a path that winds to and fro. Each hears up to 20 others.
func field() network.Radio {
	radio := network.Radio{Power: network.DBm(2), Places: make([]network.Point, crowd)}
	for i := range radio.Places {
		radio.Places[i] = network.Point{X: 10 * math.Abs(float64(i%80)-39.5), Y: 10 * float64(i/40)}
	}
	return radio
}

// crowded returns every protocol for 1000 nodes.
func crowded() []network.Protocol {
	radio := field()
	return []network.Protocol{
		network.Ethernet{}, network.CAN{}, network.RoundRobin{}, network.FDMA{}, network.TDMA{SlotBits: 400}, network.Switched{},
		network.FlexRay{SlotBits: 400}, network.Profinet{Sync: 10 * us, NRT: 990 * us},
		network.WLAN{Radio: radio}, network.DCF{Radio: radio}, network.ZigBee{Radio: radio},
	}
}

// thousandNodes offers a load of 40% of one 10 Mbit/s bus.
func thousandNodes(protocol network.Protocol) (*timing.World, *network.Network[int]) {
	w := timing.NewWorld(1)
	return w, chatter(w, network.Options{Protocol: protocol, Nodes: crowd, Rate: 1e7, MinBits: 64}, 100*ms)
}

func TestThousandNodes(t *testing.T) {
	for _, protocol := range crowded() {
		w, net := thousandNodes(protocol)
		require.NoError(t, w.Run(time.Second))
		stats := net.Stats()
		assert.Greater(t, stats.Delivered, stats.Sent*9/10, "%T", protocol)
	}
}

func BenchmarkThousandNodes(b *testing.B) {
	for _, protocol := range crowded() {
		b.Run(strings.TrimPrefix(fmt.Sprintf("%T", protocol), "network."), func(b *testing.B) {
			w, net := thousandNodes(protocol)
			measure(b, w, net)
		})
	}
	for _, movers := range []int{10, crowd} {
		b.Run(fmt.Sprint("WLAN with ", movers, " moving"), func(b *testing.B) {
			radio := field()
			w, net := thousandNodes(network.WLAN{Radio: radio})
			for i, p := range radio.Places[:movers] {
				net.Node(i + 1).Follow(func(now time.Duration) network.Point {
					return network.Point{X: p.X + float64(now%time.Second)/1e9, Y: p.Y}
				})
			}
			measure(b, w, net)
		})
	}
}

func measure(b *testing.B, w *timing.World, net *network.Network[int]) {
	require.NoError(b, w.Run(time.Second))
	events, frames := w.Events(), net.Stats().Delivered
	for b.Loop() {
		if err := w.Run(w.Now() + 100*ms); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(w.Events()-events)/b.Elapsed().Seconds(), "events/s")
	b.ReportMetric(float64(net.Stats().Delivered-frames)/b.Elapsed().Seconds(), "frames/s")
}
