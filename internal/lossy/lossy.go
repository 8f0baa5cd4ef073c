// Package lossy is a pair of channels in memory that misbehave as a network can,
// the same way for the same seed. It is for one goroutine, and does not allocate.
package lossy

import "math/rand/v2"

const (
	longest  = 64  // bytes in a packet
	capacity = 256 // packets on their way
)

// Faults gives the share of packets to which each thing happens.
type Faults struct {
	Loss, Duplicate float64
	// Reorder holds a packet back until from one to five later ones have been sent.
	Reorder float64
	// Garbage adds random bytes, or a copy with one bit flipped.
	Garbage float64
}

type packet struct {
	bytes [longest]byte
	size  int
	// hold is the number of sends that it still waits for.
	hold int
}

// End is one end of a pair. It is a device.Channel.
type End struct {
	// Faults befall what this end sends, and may be changed at any time.
	Faults Faults
	random *rand.Rand
	peer   *End
	inbox  []packet
}

// Pair returns two connected ends.
func Pair(faults Faults, seed uint64) (a, b *End) {
	a = &End{Faults: faults, random: rand.New(rand.NewPCG(seed, 1)), inbox: make([]packet, 0, capacity)}
	b = &End{Faults: faults, random: rand.New(rand.NewPCG(seed, 2)), inbox: make([]packet, 0, capacity), peer: a}
	a.peer = b
	return a, b
}

func (e *End) happens(share float64) bool { return e.random.Float64() < share }

func (e *End) deliver(p packet) {
	if len(e.peer.inbox) < capacity {
		e.peer.inbox = append(e.peer.inbox, p)
	}
}

// Send takes any packet of 1 to 64 bytes.
func (e *End) Send(bytes []byte) bool {
	if len(bytes) == 0 || len(bytes) > longest {
		return false
	}
	var p packet
	p.size = copy(p.bytes[:], bytes)
	if e.happens(e.Faults.Garbage) {
		e.deliver(e.spoil(p))
	}
	if e.happens(e.Faults.Reorder) {
		p.hold = 2 + e.random.IntN(5)
	}
	if !e.happens(e.Faults.Loss) {
		if e.deliver(p); e.happens(e.Faults.Duplicate) {
			e.deliver(p)
		}
	}
	// A packet that has waited long enough goes to the back, behind those that overtook it.
	inbox := e.peer.inbox
	for i := len(inbox) - 1; i >= 0; i-- {
		if inbox[i].hold > 0 {
			if inbox[i].hold--; inbox[i].hold == 0 {
				held := inbox[i]
				copy(inbox[i:], inbox[i+1:])
				inbox[len(inbox)-1] = held
			}
		}
	}
	return true
}

func (e *End) spoil(p packet) packet {
	if e.happens(0.5) {
		p.bytes[e.random.IntN(p.size)] ^= 1 << e.random.IntN(8)
		return p
	}
	p.size = e.random.IntN(longest + 1)
	for i := range p.size {
		p.bytes[i] = byte(e.random.Uint32())
	}
	return p
}

// Receive copies the next packet into buffer, and returns false if none waits.
func (e *End) Receive(buffer []byte) (n int, ok bool) {
	for i := range e.inbox {
		if p := &e.inbox[i]; p.hold == 0 {
			n = copy(buffer, p.bytes[:p.size])
			e.inbox = append(e.inbox[:i], e.inbox[i+1:]...)
			return n, true
		}
	}
	return 0, false
}
