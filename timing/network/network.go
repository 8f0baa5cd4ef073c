// Package network simulates the medium access of wired and wireless networks in a [timing.World].
//
// A [Network] carries frames with a payload of one type between nodes, which are numbered from 1. A frame takes
//
//	max(bits, MinBits) / Rate
//
// on the medium; headers, stuffing and propagation count only if they are among its bits. Times are rounded to the
// nanosecond, and the rounding does not add up over frames that follow each other.
//
// A node needs no kernel: send from any callback, and receive through a callback or a queue. [Node.Notify] and
// [Node.PostTo] attach it to a kernel. Each node has a track with the states "waiting" and "sending", and the marks
// "collision", "lost", "refused" and "overrun".
//
// Once its queues have grown, a network does not allocate. The same seed gives the same run.
package network

import (
	"fmt"
	"time"

	"mbs/timing"
)

// Broadcast, as a frame's destination, means every node but the sender.
const Broadcast = 0

// Limits on sizes.
const (
	mostNodes    = 100_000
	mostMeshed   = 5000 // where every pair of nodes takes memory
	mostBits     = 1 << 30
	defaultQueue = 1024
	longestDelay = 24 * time.Hour
)

// Protocol is a way to share the medium: [Ethernet], [CAN], [RoundRobin], [FDMA], [TDMA], [Switched], [FlexRay],
// [Profinet], [WLAN], [DCF] or [ZigBee].
type Protocol interface {
	build(c *core) (medium, error)
}

// Options describe a network. Protocol, Rate and Nodes are required.
type Options struct {
	// Name is the group of the nodes' tracks, and names the network in errors. It defaults to "network",
	// with a number if that is taken.
	Name     string
	Protocol Protocol
	// Nodes is the number of nodes.
	Nodes int
	// NodeNames names the first nodes in errors and traces. The others are "node 3" and so on.
	NodeNames []string
	// Rate is in bits a second, from 1 to 1e12.
	Rate float64
	// MinBits is the length to which shorter frames are padded.
	MinBits int
	// Loss is the probability that a transmission, having used the medium, reaches nobody.
	Loss float64
	// PreDelay passes between sending a frame and its joining the queue, and PostDelay between its last bit and its
	// delivery. [Node.SetDelays] changes them for one node.
	PreDelay, PostDelay time.Duration
	// Queue is the most frames that a node holds to send, and also the most that it keeps unread. The default is 1024.
	Queue int
	// ByPriority makes each node send its frames in order of priority, and not first in, first out.
	ByPriority bool
}

// Frame is a message and its envelope.
type Frame[T any] struct {
	// From is the sender's number, and Sent the world's time of sending. The network sets both.
	From int
	Sent time.Duration
	// To is the receiver's number, or Broadcast.
	To int
	// Bits is the length on the medium.
	Bits int
	// Priority decides arbitration on CAN, and the order of a queue with Options.ByPriority. The smaller goes first.
	// On CAN it is the identifier. [Node.Send] uses the sender's number.
	Priority int
	// Slot, counted from 1, picks an entry of FlexRay.Dynamic or of Profinet.Rows. Zero is the static segment of the one,
	// and the NRT phase of the other.
	Slot    int
	Payload T
}

// Network carries frames whose payloads have the type T. A payload is copied as by assignment, so receivers share
// whatever it points to.
type Network[T any] struct {
	core     *core
	nodes    []Node[T]
	payloads []T // by frame.index
}

// New adds a network to a world. Cycles of slots count from the world's time zero. A bad setting fails the world, and
// gives a network that carries nothing.
func New[T any](w *timing.World, options Options) *Network[T] {
	options.Name = w.NewGroup("network", options.Name)
	c, err := newCore(w, options)
	if err != nil {
		w.Fail(fmt.Errorf("network %q: %w", options.Name, err))
		c = &core{Options: Options{Name: options.Name}, world: w}
		c.stations = []station{{core: c}}
	}
	net := &Network[T]{core: c, nodes: make([]Node[T], len(c.stations))}
	for i := range net.nodes {
		net.nodes[i] = Node[T]{net: net, station: &c.stations[i]}
	}
	c.hand = func(f *frame, to *station) { net.nodes[to.index].hand(f) }
	c.forget = func(f *frame) {
		var zero T
		net.payloads[f.index] = zero
	}
	return net
}

// Node returns the node with a number from 1 to Options.Nodes. Any other number fails the world's run, and gives node 1.
func (net *Network[T]) Node(number int) *Node[T] {
	if err := net.core.checkNumber(number); err != nil {
		net.core.world.Fail(fmt.Errorf("network %q: %w", net.core.Name, err))
		number = 1
	}
	return &net.nodes[number-1]
}

// Stats sums the statistics of all nodes.
func (net *Network[T]) Stats() Stats {
	net.core.polled()
	var sum tally
	for i := range net.core.stations {
		sum.add(net.core.stations[i].stats)
	}
	return sum.Stats
}
