package network_test

import (
	"time"

	"github.com/stretchr/testify/require"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// arrival is a delivery of the frame with a name.
type arrival struct {
	name string
	node int
	at   time.Duration
}

// rig is a network that notes all deliveries.
type rig struct {
	*timing.World
	*network.Network[string]
	arrivals []arrival
}

func newRig(seed uint64, options network.Options) *rig {
	r := &rig{World: timing.NewWorld(seed)}
	r.Network = network.New[string](r.World, options)
	for number := 1; number <= options.Nodes; number++ {
		r.Node(number).OnReceive(func(f network.Frame[string]) { r.arrivals = append(r.arrivals, arrival{f.Payload, number, r.Now()}) })
	}
	return r
}

// send is a frame to send at a time.
type send struct {
	at                             time.Duration
	name                           string
	from, to, bits, priority, slot int
}

func (r *rig) plan(sends ...send) {
	for _, s := range sends {
		r.At(s.at, func() {
			r.Node(s.from).SendFrame(network.Frame[string]{To: s.to, Bits: s.bits, Priority: s.priority, Slot: s.slot, Payload: s.name})
		})
	}
}

func (r *rig) run(t require.TestingT, until time.Duration, sends ...send) []arrival {
	r.plan(sends...)
	require.NoError(t, r.Run(until))
	return r.arrivals
}

// protocols returns every protocol, set up for a number of nodes and frames of up to 400 bits at 1 Mbit/s or more.
func protocols(nodes int) []network.Protocol {
	return []network.Protocol{
		network.Ethernet{}, network.CAN{}, network.RoundRobin{}, network.FDMA{}, network.TDMA{SlotBits: 150},
		network.Switched{MemoryBits: 400 * nodes, Split: true}, network.Switched{MemoryBits: 900, Retransmit: true},
		network.FlexRay{SlotBits: 400, IdleBits: 7}, network.Profinet{Sync: 10 * us, IRT: 40 * us, NRT: 950 * us},
		network.WLAN{}, network.DCF{}, network.ZigBee{},
	}
}
