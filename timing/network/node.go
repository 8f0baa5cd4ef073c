package network

import (
	"fmt"
	"time"

	"mbs/timing"
)

// Node is one interface to a network. A call that is wrong in itself, such as sending to a node that does not exist,
// fails the world's run with an error that names the node.
type Node[T any] struct {
	net     *Network[T]
	station *station
	inbox   fifo[Frame[T]]
	receive func(Frame[T]) bool
	notify  func()
}

// Number returns the node's address.
func (n *Node[T]) Number() int { return n.station.number() }

// Stats returns what has become of the frames that the node sent.
func (n *Node[T]) Stats() Stats {
	n.net.core.polled()
	return n.station.stats.Stats
}

// Send is [Node.SendFrame] with the node's number as the priority, and no slot.
func (n *Node[T]) Send(to, bits int, payload T) bool {
	return n.SendFrame(Frame[T]{To: to, Bits: bits, Priority: n.Number(), Payload: payload})
}

// SendFrame queues a frame, and takes no time. It returns false if the frame is wrong, or the node's queue is full.
func (n *Node[T]) SendFrame(f Frame[T]) bool {
	net := n.net
	accepted := net.core.accept(n.station, envelope{to: f.To, bits: f.Bits, priority: f.Priority, slot: f.Slot})
	if accepted == nil {
		return false
	}
	if accepted.index == len(net.payloads) {
		net.payloads = append(net.payloads, f.Payload)
	} else {
		net.payloads[accepted.index] = f.Payload
	}
	net.core.submit(accepted)
	return true
}

// Receive takes the oldest unread frame, if there is one. Frames wait here unless [Node.OnReceive] or
// [Node.PostTo] sends them elsewhere. One that finds Options.Queue others unread is not delivered.
func (n *Node[T]) Receive() (f Frame[T], ok bool) {
	n.net.core.polled()
	if n.inbox.count == 0 {
		return f, false
	}
	return n.inbox.pop(), true
}

// OnReceive has each frame passed to f as it arrives, in place of the queue. Nil restores the queue.
func (n *Node[T]) OnReceive(f func(Frame[T])) {
	n.receive = nil
	if f != nil {
		n.receive = func(frame Frame[T]) bool { f(frame); return true }
	}
}

// PostTo has each frame posted to a kernel's mailbox, in place of the queue. One that finds it full is not delivered.
func (n *Node[T]) PostTo(mailbox *timing.Mailbox[Frame[T]]) {
	n.receive = nil
	if mailbox != nil {
		n.receive = mailbox.TryPost
	}
}

// Notify has f called after each frame has joined the queue of [Node.Receive]. Give it the [timing.Task.Release] of an
// interrupt or an aperiodic task, and each frame starts a job.
func (n *Node[T]) Notify(f func()) { n.notify = f }

// SetDelays replaces Options.PreDelay and Options.PostDelay for this node. Frames already delayed keep their times.
func (n *Node[T]) SetDelays(pre, post time.Duration) {
	if err := checkDelays(pre, post); err != nil {
		n.station.fail(err)
		return
	}
	n.station.pre, n.station.post = pre, post
}

func checkDelays(pre, post time.Duration) error {
	if min(pre, post) < 0 || max(pre, post) > longestDelay {
		return fmt.Errorf("PreDelay is %v and PostDelay %v; each must be from 0 to %v", pre, post, longestDelay)
	}
	return nil
}

// hand gives the user a frame that has arrived.
func (n *Node[T]) hand(f *frame) {
	out := Frame[T]{From: f.from.number(), Sent: f.sent, To: f.to, Bits: f.bits, Priority: f.priority, Slot: f.slot,
		Payload: n.net.payloads[f.index]}
	switch {
	case n.receive != nil:
		if n.receive(out) {
			f.reach()
			return
		}
	case n.inbox.count < n.net.core.Queue:
		n.inbox.push(out)
		if f.reach(); n.notify != nil {
			n.notify()
		}
		return
	}
	n.station.track.Mark("overrun")
}
