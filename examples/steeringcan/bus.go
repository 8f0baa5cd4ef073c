package main

import (
	"encoding/binary"
	"math"
	"time"

	"mbs/realtime/device"
	"mbs/timing/network"
)

const (
	wheelNode = iota + 1
	hostNode
)

// A sample takes 8 bytes: the count, and the time in µs with the fault in its lowest bit.
// A command takes 5: the torque in single precision, and whether it is enabled.
const sampleBytes, commandBytes = 8, 5

var wire = binary.BigEndian

// message is the data of a CAN frame. Beside it, only to measure the latency, goes the time of the sample behind it.
type message struct {
	data    [8]byte
	sampled time.Duration
}

// newest empties a node's queue, and returns its last message.
func newest(node *network.Node[message]) (m message, fresh bool) {
	for f, ok := node.Receive(); ok; f, ok = node.Receive() {
		m, fresh = f.Payload, true
	}
	return m, fresh
}

// hostEnd is the [device.Device] that the chain sees.
type hostEnd struct {
	node    *network.Node[message]
	sampled time.Duration
	command message
}

func (h *hostEnd) Read(time.Duration) (device.Sample, bool) {
	m, fresh := newest(h.node)
	if fresh {
		h.sampled = m.sampled
	}
	stamp := wire.Uint32(m.data[4:])
	return device.Sample{Count: wire.Uint32(m.data[:]), Time: time.Duration(stamp>>1) * time.Microsecond, Fault: stamp&1 != 0}, fresh
}

func (h *hostEnd) Write(_ time.Duration, c device.Command) {
	h.command = message{sampled: h.sampled}
	wire.PutUint32(h.command.data[:], math.Float32bits(float32(c.Torque)))
	if c.Enable {
		h.command.data[4] = 1
	}
}

// flush sends the last command, once the time for computing it has passed.
func (h *hostEnd) flush() { h.node.Send(wheelNode, network.CANBits(commandBytes, false), h.command) }

// wheelEnd is the link that the wheel sees.
type wheelEnd struct {
	node    *network.Node[message]
	sample  message
	latency time.Duration // from a sample to the start of its command, for the last command
}

func (w *wheelEnd) Read(now time.Duration) (device.Command, bool) {
	m, fresh := newest(w.node)
	if fresh {
		w.latency = now - m.sampled
	}
	return device.Command{Torque: float64(math.Float32frombits(wire.Uint32(m.data[:]))), Enable: m.data[4] != 0}, fresh
}

func (w *wheelEnd) Write(s device.Sample) {
	stamp := uint32(s.Time/time.Microsecond) << 1
	if s.Fault {
		stamp |= 1
	}
	w.sample.sampled = s.Time
	wire.PutUint32(w.sample.data[:], s.Count)
	wire.PutUint32(w.sample.data[4:], stamp)
}

// flush sends the last sample. The wheel computes a period ahead, so its sample is due only when that has passed.
func (w *wheelEnd) flush() { w.node.Send(hostNode, network.CANBits(sampleBytes, false), w.sample) }
