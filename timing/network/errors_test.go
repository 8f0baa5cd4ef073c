package network_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"mbs/timing"
	"mbs/timing/network"
)

func TestBadConfigurations(t *testing.T) {
	type options = network.Options
	with := func(p network.Protocol) func(*options) { return func(c *options) { c.Protocol = p } }
	radio := func(r network.Radio) func(*options) { return with(network.ZigBee{Radio: r}) }
	for want, change := range map[string]func(*options){
		"no Protocol":                  with(nil),
		"Nodes is -1":                  func(c *options) { c.Nodes = -1 },
		"Rate is NaN":                  func(c *options) { c.Rate = math.NaN() },
		"MinBits is -8":                func(c *options) { c.MinBits = -8 },
		"0.05 for 5%":                  func(c *options) { c.Loss = 5 },
		"Queue is -1":                  func(c *options) { c.Queue = -1 },
		"PostDelay -1ms":               func(c *options) { c.PostDelay = -ms },
		"7 NodeNames for 6":            func(c *options) { c.NodeNames = make([]string, 7) },
		`1 and 2 are both named "a"`:   func(c *options) { c.NodeNames = []string{"a", "a"} },
		"the standard has 512":         with(network.Ethernet{}),
		"part two nodes":               func(c *options) { c.Protocol, c.MinBits, c.Rate = network.Ethernet{}, 1, 1e9 },
		"the token's length":           with(network.RoundRobin{}),
		"1 Shares for 6":               with(network.FDMA{Shares: []float64{1}}),
		"sum to 2":                     with(network.FDMA{Shares: []float64{1, 1, 0, 0, 0, 0}}),
		`"brake" a share of -1`:        with(network.FDMA{Shares: []float64{-1, 1, 0, 0, 0, 0}}),
		"SlotBits is 0":                with(network.TDMA{}),
		"Slots[1]: there is no node 7": with(network.TDMA{SlotBits: 8, Slots: []int{1, 7}}),
		"MemoryBits is -1":             with(network.Switched{MemoryBits: -1}),
		"set MinislotBits":             with(network.FlexRay{SlotBits: 8, Minislots: 3}),
		"are 0, 0 and -1":              with(network.FlexRay{SlotBits: 8, IdleBits: -1}),
		"1 Dynamic slots and 0":        with(network.FlexRay{SlotBits: 8, Dynamic: []int{1}}),
		"last 0s, 0s and 0s":           with(network.Profinet{}),
		"within the IRT phase":         with(network.Profinet{IRT: ms, Rows: []network.IRTRow{{From: 1, To: 2, Offset: 1, Duration: ms}}}),
		"in To, there is no node 0":    with(network.Profinet{IRT: ms, Rows: []network.IRTRow{{From: 1}}}),
		`no cables lead from "node 3"`: with(network.Profinet{NRT: ms, Links: [][2]int{{1, 2}}}),
		"joined already":               with(network.Profinet{NRT: ms, Links: [][2]int{{1, 2}, {2, 1}}}),
		`all 4 ports of "brake"`:       with(network.Profinet{NRT: ms, Links: [][2]int{{1, 2}, {1, 3}, {1, 4}, {1, 5}, {1, 6}}}),
		"network.DBm(-48)":             radio(network.Radio{Threshold: -48}),
		"Exponent is -2":               radio(network.Radio{Exponent: -2}),
		"both Exponent and Gain":       radio(network.Radio{Exponent: 2, Gain: network.Path.Distance}),
		"Coding is 3":                  radio(network.Radio{Coding: 3}),
		"Attempts is -1":               radio(network.Radio{Attempts: -1}),
		"7 Places for 6":               radio(network.Radio{Places: make([]network.Point, 7)}),
		`place of "brake"`:             radio(network.Radio{Places: onLine(math.Inf(1))}),
		"at most 5000":                 func(c *options) { c.Protocol, c.Nodes = network.WLAN{}, 5001 },
		"only after SIFS":              with(network.DCF{Radio: network.Radio{AckTimeout: us}}),
		"Window is 64 and MaxWindow 8": with(network.DCF{Window: 64, MaxWindow: 8}),
	} {
		c := options{Name: "chassis", Protocol: network.CAN{}, Nodes: 6, NodeNames: []string{"brake"}, Rate: 1e6}
		change(&c)
		w := timing.NewWorld(1)
		net := network.New[int](w, c)
		assert.False(t, net.Node(2).Send(1, 8, 0), want)
		net.Node(1).SetPower(1)
		err := w.Run(time.Second)
		assert.ErrorContains(t, err, `network "chassis": `)
		assert.ErrorContains(t, err, want)
	}
}

func TestBadCalls(t *testing.T) {
	type node = *network.Node[int]
	sends := func(to, bits, slot int) func(node) {
		return func(n node) { assert.False(t, n.SendFrame(network.Frame[int]{To: to, Bits: bits, Slot: slot})) }
	}
	flexRay := network.FlexRay{SlotBits: 50, Dynamic: []int{2, 1}, Minislots: 4, MinislotBits: 10}
	profinet := network.Profinet{IRT: ms, NRT: ms, Rows: []network.IRTRow{{From: 1, To: 2, Duration: 10 * us}}}
	for _, c := range []struct {
		protocol network.Protocol
		call     func(node)
		want     string
	}{
		{network.CAN{}, sends(4, 8, 0), "no node 4"},
		{network.CAN{}, sends(1, 8, 0), "addressed to its sender"},
		{network.CAN{}, sends(2, 0, 0), "it has 0 bits"},
		{network.CAN{}, sends(2, network.CANBits(9, false), 0), "it has -1 bits"},
		{network.CAN{}, sends(2, 8, 1), "only FlexRay and Profinet"},
		{network.CAN{}, func(n node) { n.SetPlace(network.Point{}) }, "SetPlace needs a wireless protocol"},
		{network.CAN{}, func(n node) { n.SetDelays(-1, 0) }, "PreDelay is -1ns"},
		{network.FDMA{Shares: []float64{0, 1, 0}}, sends(2, 8, 0), "has no band"},
		{network.TDMA{SlotBits: 8, Slots: []int{2}}, sends(2, 8, 0), "owns no slot"},
		{network.Switched{MemoryBits: 30, Split: true}, sends(2, 11, 0), "room for 10"},
		{flexRay, sends(2, 51, 0), "a static slot 50"},
		{flexRay, sends(2, 8, 1), "gives it to number 2"},
		{flexRay, sends(2, 31, 2), "needs 4 minislots"},
		{flexRay, sends(2, 8, 3), "Dynamic has 2"},
		{profinet, sends(2, 1001, 0), "NRT phase lasts 1ms"},
		{profinet, sends(3, 8, 1), "from 1 to 2"},
		{profinet, sends(2, 11, 1), "raise the row's Duration"},
		{profinet, sends(2, 8, 2), "Rows has 1"},
		{network.WLAN{}, func(n node) { n.SetPower(-8) }, "network.DBm(-8)"},
		{network.WLAN{}, func(n node) { n.SetPlace(network.Point{X: math.NaN()}) }, "must be finite"},
		{network.WLAN{Radio: network.Radio{Gain: func(network.Path) float64 { return -60 }}}, func(n node) { n.Send(2, 8, 0) }, "not decibels"},
	} {
		w := timing.NewWorld(1)
		c.call(network.New[int](w, network.Options{Protocol: c.protocol, Nodes: 3, NodeNames: []string{"brake"}, Rate: 1e6}).Node(1))
		err := w.Run(time.Second)
		assert.ErrorContains(t, err, `node "brake": `)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestTooLateToCountBits(t *testing.T) {
	r := newRig(1, network.Options{Protocol: network.TDMA{SlotBits: 8}, Nodes: 2, Rate: 1e12})
	r.plan(send{at: 300 * time.Hour, from: 1, to: 2, bits: 8}, send{at: 3000 * time.Hour, from: 1, to: 2, bits: 8})
	assert.ErrorContains(t, r.Run(math.MaxInt64), "counts bits only until 320h")
	assert.Len(t, r.arrivals, 1)
}

func TestNetworksKeepApart(t *testing.T) {
	w, options := timing.NewWorld(1), network.Options{Protocol: network.CAN{}, Nodes: 2, Rate: 1e6}
	recording := w.Record()
	network.New[int](w, options).Node(1).Send(2, 10, 0)
	network.New[int](w, options).Node(1).Send(2, 20, 0)
	assert.NoError(t, w.Run(ms))
	assert.Equal(t, []timing.Span{{End: 10 * us, Label: "sending"}}, recording.Row("network", "node 1").Spans)
	assert.Equal(t, []timing.Span{{End: 20 * us, Label: "sending"}}, recording.Row("network 2", "node 1").Spans)
	options.Name = "network"
	network.New[int](w, options)
	assert.ErrorContains(t, w.Err(), "the name is taken")
}

func TestPollingWithoutTimeIsNamed(t *testing.T) {
	type net = *network.Network[int]
	for _, poll := range []func(net){func(n net) { n.Node(1).Receive() }, func(n net) { n.Node(1).Stats() }, func(n net) { n.Stats() }} {
		w := timing.NewWorld(1)
		w.SetPatience(time.Minute)
		bus := network.New[int](w, network.Options{Protocol: network.CAN{}, Nodes: 2, Rate: 1e6})
		w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{Name: "reader"}, func(*timing.Job) {
			for {
				poll(bus)
			}
		}).Release()
		assert.ErrorContains(t, w.Run(ms), `"reader" of kernel "kernel": no time passes: it made`)
	}
}
