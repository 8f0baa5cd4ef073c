package network_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/timing"
	"mbs/timing/network"
)

// traffic draws frames that are named by their index, and often sent at the same instant or nearly so.
func traffic(t *rapid.T, nodes int) []send {
	sends, at := make([]send, rapid.IntRange(1, 60).Draw(t, "frames")), time.Duration(0)
	for i := range sends {
		at += rapid.SampledFrom([]time.Duration{0, 0, 1, 999, us, 10 * us, 50 * us, 100 * us, 333 * us, 5 * ms}).Draw(t, "gap")
		from := rapid.IntRange(1, nodes).Draw(t, "from")
		sends[i] = send{at: at, name: strconv.Itoa(i), from: from, to: (from + rapid.IntRange(1, nodes).Draw(t, "to")) % (nodes + 1),
			bits: rapid.IntRange(1, 400).Draw(t, "bits"), priority: rapid.IntRange(0, 3).Draw(t, "priority")}
	}
	return sends
}

func TestProperties(t *testing.T) {
	for k, protocol := range protocols(2) {
		t.Run(fmt.Sprintf("%T", protocol), func(t *testing.T) {
			testkit.Check(t, func(t *rapid.T) {
				nodes := rapid.IntRange(2, 6).Draw(t, "nodes")
				options := network.Options{Protocol: protocols(nodes)[k], Nodes: nodes, MinBits: 64, Queue: rapid.SampledFrom([]int{0, 3}).Draw(t, "queue"),
					Rate: rapid.SampledFrom([]float64{1e6, 3e6, 11e6}).Draw(t, "rate"), Loss: rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "loss"),
					PreDelay: rapid.SampledFrom([]time.Duration{0, 7 * us}).Draw(t, "pre"), PostDelay: rapid.SampledFrom([]time.Duration{0, ms}).Draw(t, "post"),
					ByPriority: rapid.Bool().Draw(t, "by priority")}
				r, sends := newRig(rapid.Uint64().Draw(t, "seed"), options), traffic(t, nodes)
				recording := r.Record()
				r.run(t, time.Minute, sends...)
				checkDeliveries(t, r, options, sends)
				switch protocol.(type) {
				case network.Ethernet, network.CAN, network.RoundRobin, network.TDMA, network.FlexRay:
					checkBus(t, recording)
					require.True(t, options.Loss > 0 || r.Stats().Lost == 0)
				}
			})
		})
	}
}

// checkDeliveries demands that each frame is refused, counted lost, or delivered once to each node that gets it, no
// sooner than its length allows, and in order.
func checkDeliveries(t *rapid.T, r *rig, options network.Options, sends []send) {
	reached, copies, latest := map[int]bool{}, map[[2]int]bool{}, map[[3]int]int{}
	for _, a := range r.arrivals {
		i, err := strconv.Atoi(a.name)
		require.NoError(t, err)
		s := sends[i]
		require.True(t, a.node != s.from && (s.to == a.node || s.to == network.Broadcast))
		require.False(t, copies[[2]int{i, a.node}], "frame %d came twice", i)
		reached[i], copies[[2]int{i, a.node}] = true, true
		require.GreaterOrEqual(t, float64(a.at-s.at-options.PreDelay-options.PostDelay+1), float64(max(s.bits, options.MinBits))*1e9/options.Rate)
		stream := [3]int{s.from, a.node}
		if options.ByPriority {
			stream[2] = s.priority
		}
		require.GreaterOrEqual(t, i, latest[stream], "out of order")
		latest[stream] = i
	}
	stats := r.Stats()
	require.EqualValues(t, len(reached), stats.Delivered)
	require.Equal(t, stats.Sent, stats.Delivered+stats.Lost)
	require.EqualValues(t, len(sends), stats.Sent+stats.Refused)
}

// checkBus demands that no two nodes send at once.
func checkBus(t *rapid.T, recording *timing.Recording) {
	var spans []timing.Span
	for _, row := range recording.Rows() {
		spans = append(spans, sending(row)...)
	}
	slices.SortFunc(spans, func(a, b timing.Span) int { return cmp.Compare(a.Start, b.Start) })
	require.NotEmpty(t, spans)
	for i := 1; i < len(spans); i++ {
		require.LessOrEqual(t, spans[i-1].End, spans[i].Start)
	}
}

// The dynamic segment agrees with a count of its minislots one by one.
func TestFlexRayAgainstCounting(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		const static, minislot, minislots, cycle = 30, 40, 16, 30 + 40*16 + 5
		owners := []int{1, 2, 3, 1, 2, 3}
		sends := traffic(t, 3)
		for i := range sends {
			s := &sends[i]
			s.to, s.slot = s.from%3+1, s.from+3*(s.priority%2)
		}
		var want []arrival
		left := slices.Clone(sends)
		for base := static; len(left) > 0; base += cycle {
			for slot, at := 1, 0; slot <= len(owners); slot, at = slot+1, at+1 {
				now := time.Duration(base+at*minislot) * us
				i := slices.IndexFunc(left, func(s send) bool { return s.slot == slot && s.at <= now })
				if i >= 0 && at*minislot+left[i].bits <= minislots*minislot {
					want = append(want, arrival{left[i].name, left[i].to, now + time.Duration(left[i].bits)*us})
					at += (left[i].bits - 1) / minislot
					left = slices.Delete(left, i, i+1)
				}
			}
		}
		r := newRig(1, network.Options{Nodes: 3, Rate: 1e6,
			Protocol: network.FlexRay{SlotBits: 10, Dynamic: owners, Minislots: minislots, MinislotBits: minislot, IdleBits: 5}})
		require.Equal(t, want, r.run(t, time.Second, sends...))
	})
}

// The token bus agrees with passing the token node by node, across the words of its set of waiting nodes.
func TestRoundRobinAgainstPassing(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		nodes := rapid.SampledFrom([]int{2, 64, 130}).Draw(t, "nodes")
		sends := traffic(t, nodes)
		for i := range sends {
			sends[i].to = sends[i].from%nodes + 1
		}
		var want []arrival
		left := slices.Clone(sends)
		for holder, now := 1, time.Duration(0); len(left) > 0; holder, now = holder%nodes+1, now+20*us {
			if i := slices.IndexFunc(left, func(s send) bool { return s.from == holder && s.at <= now }); i >= 0 {
				now += time.Duration(max(left[i].bits, 20)) * us
				want = append(want, arrival{left[i].name, left[i].to, now})
				left = slices.Delete(left, i, i+1)
			}
		}
		r := newRig(1, network.Options{Nodes: nodes, Rate: 1e6, MinBits: 20, Protocol: network.RoundRobin{}})
		require.Equal(t, want, r.run(t, time.Second, sends...))
	})
}

// chatter has every node send to the next at random times, on average once a period.
func chatter(w *timing.World, options network.Options, period time.Duration) *network.Network[int] {
	net, random := network.New[int](w, options), w.Rand("traffic")
	for number := 1; number <= options.Nodes; number++ {
		node := net.Node(number)
		node.OnReceive(func(network.Frame[int]) {})
		var alarm *timing.Alarm
		rearm := func() { alarm.Set(w.Now() + time.Duration(random.Int64N(int64(2*period)))) }
		alarm = w.NewAlarm(func() {
			node.Send(number%options.Nodes+1, 400, number)
			rearm()
		})
		rearm()
	}
	return net
}

func TestSameSeedSameTrace(t *testing.T) {
	for _, protocol := range protocols(5) {
		trace := func(seed uint64) []byte {
			var out bytes.Buffer
			w := timing.NewWorld(seed)
			stream := w.Stream(&out)
			chatter(w, network.Options{Protocol: protocol, Nodes: 5, Rate: 1e6, MinBits: 64, Loss: 0.1}, 3*ms)
			require.NoError(t, w.Run(100*ms))
			require.NoError(t, stream.Close())
			return out.Bytes()
		}
		assert.Equal(t, trace(1), trace(1), "%T", protocol)
		assert.NotEqual(t, trace(1), trace(2), "%T", protocol)
	}
}

// The load is more than any protocol carries, so the queues have reached their bound before the count begins.
func TestSteadyStateDoesNotAllocate(t *testing.T) {
	for _, protocol := range protocols(5) {
		w := timing.NewWorld(1)
		net := chatter(w, network.Options{Protocol: protocol, Nodes: 5, Rate: 1e6, MinBits: 64, Loss: 0.1, Queue: 8, PreDelay: us}, 300*us)
		require.NoError(t, w.Run(time.Second))
		before := net.Stats().Delivered
		testkit.NoAllocation(t, func() { _ = w.Run(w.Now() + 50*ms) })
		require.NoError(t, w.Err())
		assert.Greater(t, net.Stats().Delivered, before, "%T", protocol)
	}
}

// Whoever moved last, a broadcast reaches exactly those whose distance leaves enough power.
func TestReachAfterMoves(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		const nodes, threshold = 5, 1.234e-4
		exponent := rapid.SampledFrom([]float64{2, 2.7, 3, 3.5, 9}).Draw(t, "exponent")
		r := newRig(1, network.Options{Nodes: nodes, Rate: 1e6,
			Protocol: network.WLAN{Radio: network.Radio{Power: 1, Threshold: threshold, Exponent: exponent}}})
		var xs [nodes + 1]float64
		for range 20 {
			mover, from := rapid.IntRange(1, nodes).Draw(t, "mover"), rapid.IntRange(1, nodes).Draw(t, "from")
			xs[mover] = float64(rapid.IntRange(0, 120).Draw(t, "x"))
			r.Node(mover).SetPlace(network.Point{X: xs[mover]})
			var want []arrival
			for to := 1; to <= nodes; to++ {
				if to != from && math.Pow(math.Abs(xs[to]-xs[from])+1, -exponent) >= threshold {
					want = append(want, arrival{"", to, r.Now() + 150*us})
				}
			}
			r.arrivals = nil
			require.Equal(t, want, r.run(t, r.Now()+ms, send{at: r.Now(), from: from, bits: 100}))
		}
	})
}
