package network_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing/network"
)

// Each timeline is worked by hand at 1 Mbit/s, where a bit takes 1 µs.
func TestTimelines(t *testing.T) {
	for _, c := range []struct {
		name    string
		options network.Options
		sends   []send
		want    []arrival
	}{
		{"padding, delays and broadcast",
			network.Options{Protocol: network.CAN{}, MinBits: 64, PreDelay: 5 * us, PostDelay: 7 * us},
			[]send{{name: "a", from: 2, bits: 8}},
			[]arrival{{"a", 1, 76 * us}, {"a", 3, 76 * us}}},
		{"Ethernet defers to a frame under way",
			network.Options{Protocol: network.Ethernet{}, MinBits: 512},
			[]send{{name: "a", from: 1, to: 3, bits: 1000}, {at: us, name: "b", from: 2, to: 3, bits: 100}},
			[]arrival{{"a", 3, 1000 * us}, {"b", 3, 1512 * us}}},
		{"CAN arbitrates for 1 µs and then never preempts",
			network.Options{Protocol: network.CAN{}},
			[]send{{name: "low", from: 3, to: 1, bits: 100, priority: 3}, {at: 999, name: "middle", from: 2, to: 1, bits: 100, priority: 2}, {at: us, name: "high", from: 1, to: 2, bits: 100, priority: 1}},
			[]arrival{{"middle", 1, 100*us + 999}, {"high", 2, 200*us + 999}, {"low", 1, 300*us + 999}}},
		{"CAN's identifier 0 beats all, whoever sends it",
			network.Options{Protocol: network.CAN{}},
			[]send{{name: "1", from: 1, to: 2, bits: 10, priority: 1}, {name: "0", from: 3, to: 2, bits: 10, priority: 0}},
			[]arrival{{"0", 2, 10 * us}, {"1", 2, 20 * us}}},
		{"a FIFO holds an urgent frame back",
			network.Options{Protocol: network.CAN{}},
			[]send{{name: "9", from: 1, to: 3, bits: 10, priority: 9}, {name: "1", from: 1, to: 3, bits: 10, priority: 1}, {name: "5", from: 2, to: 3, bits: 10, priority: 5}},
			[]arrival{{"5", 3, 10 * us}, {"9", 3, 20 * us}, {"1", 3, 30 * us}}},
		{"a priority queue does not",
			network.Options{Protocol: network.CAN{}, ByPriority: true},
			[]send{{name: "9", from: 1, to: 3, bits: 10, priority: 9}, {name: "1", from: 1, to: 3, bits: 10, priority: 1}, {name: "5", from: 2, to: 3, bits: 10, priority: 5}},
			[]arrival{{"1", 3, 10 * us}, {"5", 3, 20 * us}, {"9", 3, 30 * us}}},
		// The token is at node 1 at 0, 2 at 110, 3 at 120, 1 at 230 and 2 at 340; then idle, it is at 2 again at 340 + 30 k.
		{"round robin",
			network.Options{Protocol: network.RoundRobin{}, MinBits: 10},
			[]send{{name: "a", from: 1, to: 2, bits: 100}, {name: "b", from: 1, to: 2, bits: 100}, {name: "c", from: 3, to: 2, bits: 100},
				{at: 1001 * us, name: "d", from: 2, to: 1, bits: 50}},
			[]arrival{{"a", 2, 100 * us}, {"c", 2, 220 * us}, {"b", 2, 330 * us}, {"d", 1, 1080 * us}}},
		{"FDMA",
			network.Options{Protocol: network.FDMA{Shares: []float64{0.5, 0.2, 0}}},
			[]send{{name: "a", from: 1, to: 3, bits: 100}, {name: "b", from: 1, to: 3, bits: 100}, {name: "c", from: 2, to: 3, bits: 100}},
			[]arrival{{"a", 3, 200 * us}, {"b", 3, 400 * us}, {"c", 3, 500 * us}}},
		// Node 1 has 0-100, 300-400 and 400-500; node 2 has 200-300 and 600-700.
		{"TDMA resumes a frame in the next slot",
			network.Options{Protocol: network.TDMA{SlotBits: 100, Slots: []int{1, 0, 2, 1}}},
			[]send{{at: 40 * us, name: "a", from: 1, to: 3, bits: 180}, {at: 40 * us, name: "b", from: 1, to: 3, bits: 30}, {name: "c", from: 2, to: 3, bits: 101}},
			[]arrival{{"a", 3, 420 * us}, {"b", 3, 450 * us}, {"c", 3, 601 * us}}},
		{"a switch stores, forwards and is full duplex",
			network.Options{Protocol: network.Switched{}},
			[]send{{name: "a", from: 1, to: 3, bits: 100}, {name: "b", from: 2, to: 3, bits: 150}, {name: "c", from: 3, to: 1, bits: 110}},
			[]arrival{{"a", 3, 200 * us}, {"c", 1, 220 * us}, {"b", 3, 350 * us}}},
		// Frame a holds 100 bits from 100 to 200, so b finds no room at 150.
		{"a full switch drops",
			network.Options{Protocol: network.Switched{MemoryBits: 240}},
			[]send{{name: "a", from: 1, to: 3, bits: 100}, {name: "b", from: 2, to: 1, bits: 150}},
			[]arrival{{"a", 3, 200 * us}}},
		{"or asks again",
			network.Options{Protocol: network.Switched{MemoryBits: 240, Retransmit: true}},
			[]send{{name: "a", from: 1, to: 3, bits: 100}, {name: "b", from: 2, to: 1, bits: 150}},
			[]arrival{{"a", 3, 200 * us}, {"b", 1, 450 * us}}},
		{"split memory fills by output",
			network.Options{Protocol: network.Switched{MemoryBits: 600, Split: true}},
			[]send{{name: "a", from: 1, to: 3, bits: 100}, {name: "b", from: 2, to: 3, bits: 150}, {name: "c", from: 3, to: 1, bits: 150}},
			[]arrival{{"a", 3, 200 * us}, {"c", 1, 300 * us}}},
		// The cycle is 200 + 60 + 40 = 300. Frame d takes minislots 0-2, slot 2 idles in 3, and e would need 4-6 of 0-5.
		// In the next cycle e starts in minislot 2, at 520. Frame f comes just after its turn there, at 510.
		{"FlexRay",
			network.Options{Protocol: network.FlexRay{SlotBits: 100, Static: []int{1, 2}, Dynamic: []int{3, 1, 2}, Minislots: 6, MinislotBits: 10, IdleBits: 40}},
			[]send{{name: "a", from: 1, to: 3, bits: 40}, {name: "b", from: 1, to: 3, bits: 40}, {at: 101 * us, name: "c", from: 2, to: 3, bits: 100},
				{name: "d", from: 3, to: 1, bits: 21, slot: 1}, {name: "e", from: 2, to: 1, bits: 30, slot: 3}, {at: 511 * us, name: "f", from: 1, to: 2, bits: 10, slot: 2}},
			[]arrival{{"a", 3, 40 * us}, {"d", 1, 221 * us}, {"b", 3, 340 * us}, {"c", 3, 500 * us}, {"e", 1, 550 * us}, {"f", 2, 820 * us}}},
		// The row arrives 50 + 20 + 30 into each cycle of 4000. Frame b is replaced before it is ever sent.
		{"PROFINET repeats the latest IRT message",
			network.Options{Protocol: network.Profinet{Sync: 50 * us, IRT: 150 * us, NRT: 3800 * us, Rows: []network.IRTRow{{From: 1, To: 3, Offset: 20 * us, Duration: 30 * us}}}},
			[]send{{name: "a", from: 1, to: 3, bits: 8, slot: 1}, {at: 4071 * us, name: "b", from: 1, to: 3, bits: 8, slot: 1}, {at: 5 * ms, name: "c", from: 1, to: 3, bits: 8, slot: 1}},
			[]arrival{{"a", 3, 100 * us}, {"a", 3, 4100 * us}, {"c", 3, 8100 * us}}},
		// NRT is 200-1000 of each 1000. Frame a cuts through node 2 at 314. Frame b leaves node 1 at 500, finds node 2's port
		// busy at 614, is stored until 900, and no longer fits.
		{"PROFINET cuts through or stores",
			network.Options{Protocol: network.Profinet{Sync: 50 * us, IRT: 150 * us, NRT: 800 * us}},
			[]send{{name: "a", from: 1, to: 3, bits: 300}, {name: "b", from: 1, to: 3, bits: 400}, {at: 600 * us, name: "c", from: 2, to: 3, bits: 50}},
			[]arrival{{"a", 3, 614 * us}, {"c", 3, 664 * us}, {"b", 3, 1600 * us}}},
		{"PROFINET floods a ring once, by the shortest ways",
			network.Options{Protocol: network.Profinet{NRT: ms, Links: [][2]int{{1, 2}, {2, 3}, {3, 1}}}},
			[]send{{name: "a", from: 1, bits: 300}},
			[]arrival{{"a", 2, 300 * us}, {"a", 3, 300 * us}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Nodes, c.options.Rate = 3, 1e6
			assert.Equal(t, c.want, newRig(1, c.options).run(t, 10*ms, c.sends...))
		})
	}
}

// Davis, Burns, Bril and Lukkien (2007): the second instance of the lowest frame is the slowest.
func TestCANResponseTimes(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.CAN{}, Nodes: 4, Rate: 125e3})
	var responses []time.Duration
	r.Node(4).OnReceive(func(f network.Frame[string]) {
		if f.From == 3 {
			responses = append(responses, r.Now()-f.Sent)
		}
	})
	for i, period := range []time.Duration{2500 * us, 3500 * us, 3500 * us} {
		for at := time.Duration(0); at < 17500*us; at += period {
			r.plan(send{at: at, from: i + 1, to: 4, bits: network.CANBits(7, false), priority: i})
		}
	}
	r.run(t, time.Second)
	assert.Equal(t, []time.Duration{3000 * us, 3500 * us, 3000 * us, 2500 * us, 3000 * us}, responses)
	stats := r.Node(3).Stats()
	assert.Equal(t, []time.Duration{3500 * us, 3 * ms, 5 * ms}, []time.Duration{stats.WorstLatency, stats.MeanLatency, stats.Airtime})
}

// A frame has g + 8 s bits that can be stuffed, with g = 34 or 54, and 13 that cannot.
func TestCANBits(t *testing.T) {
	for s := range 9 {
		assert.Equal(t, 34+8*s+13+(34+8*s-1)/4, network.CANBits(s, false))
		assert.Equal(t, 54+8*s+13+(54+8*s-1)/4, network.CANBits(s, true))
	}
}

// Two nodes that start together collide again with the probabilities 1/2, 1/4, 1/8..., so on average they collide
// 1 + 1/2 + 1/8 + 1/64 + ... = 1.6416 times, with a standard deviation of 0.74.
func TestEthernetBackoff(t *testing.T) {
	const rounds = 4000
	r := newRig(1, network.Options{Protocol: network.Ethernet{}, Nodes: 2, Rate: 1e7, MinBits: 512})
	for i := range time.Duration(rounds) {
		r.plan(send{at: i * 50 * ms, from: 1, to: 2}, send{at: i*50*ms + 999, from: 2, to: 1})
	}
	require.Len(t, r.run(t, rounds*50*ms), 2*rounds)
	assert.InDelta(t, 1.6416, float64(r.Node(1).Stats().Collisions)/rounds, 4*0.74/math.Sqrt(rounds))
}

// At 3 Mbit/s a frame of 100 bits takes 33333.3 ns. 30000 of them take exactly a second.
func TestNoDrift(t *testing.T) {
	const frames = 30000
	for _, c := range []struct {
		protocol network.Protocol
		want     time.Duration
	}{
		{network.CAN{}, time.Second}, {network.Ethernet{}, time.Second}, {network.FDMA{Shares: []float64{1.0 / 7, 0}}, 7 * time.Second},
		{network.TDMA{SlotBits: 7, Slots: []int{1}}, time.Second}, {network.FlexRay{SlotBits: 100, Static: []int{2, 1}}, 2 * time.Second},
		{network.RoundRobin{}, 3*time.Second - 66667}, {network.Profinet{NRT: time.Hour}, time.Second},
		{network.Switched{}, 66667 + 999966667}, // 2 frames in and 29999 out, each wire rounded once
	} {
		r := newRig(1, network.Options{Protocol: c.protocol, Nodes: 2, Rate: 3e6, MinBits: 100, Queue: frames})
		for range frames {
			r.Node(1).Send(2, 100, "")
		}
		arrivals := r.run(t, time.Minute)
		require.Len(t, arrivals, frames)
		assert.Equal(t, c.want, arrivals[frames-1].at, "%T", c.protocol)
	}
}

func TestLostFramesUseTheBus(t *testing.T) {
	const frames, loss = 10000, 0.2
	r := newRig(1, network.Options{Protocol: network.CAN{}, Nodes: 2, Rate: 1e6, Loss: loss, Queue: frames})
	for range frames {
		r.Node(1).Send(2, 100, "")
	}
	r.run(t, time.Minute)
	assert.InDelta(t, loss*frames, r.Stats().Lost, 4*math.Sqrt(frames*loss*(1-loss)))
	assert.Equal(t, time.Second, r.Stats().Airtime)
}

func TestQueuesAreBounded(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.CAN{}, Nodes: 2, Rate: 1e6, Queue: 2})
	r.Node(2).OnReceive(nil)
	notices := 0
	r.Node(2).Notify(func() { notices++ })
	assert.Equal(t, []bool{true, true, false}, []bool{r.Node(1).Send(2, 8, "a"), r.Node(1).Send(2, 8, "b"), r.Node(1).Send(2, 8, "c")})
	r.run(t, time.Second, send{at: ms, name: "d", from: 1, to: 2, bits: 8})
	var read string
	for f, ok := r.Node(2).Receive(); ok; f, ok = r.Node(2).Receive() {
		read += f.Payload
	}
	assert.Equal(t, "ab", read)
	s := r.Stats()
	assert.Equal(t, []int64{3, 1, 2, 1, 2}, []int64{s.Sent, s.Refused, s.Delivered, s.Lost, int64(notices)})
}

func TestDelaysOfOneNode(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.CAN{}, Nodes: 3, Rate: 1e6, PreDelay: ms, PostDelay: ms})
	r.Node(1).SetDelays(3*us, 0)
	r.Node(3).SetDelays(0, 20*us)
	assert.Equal(t, []arrival{{"a", 3, 123 * us}, {"a", 2, 1103 * us}}, r.run(t, time.Second, send{name: "a", from: 1, bits: 100}))
}
