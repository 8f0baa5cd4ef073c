package device

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"time"
)

const (
	magic      = "MBSW"
	version    = 1
	packetSize = 36
	checked    = packetSize - 4 // the bytes that the checksum covers
)

type kind byte

const (
	sampleKind  kind = 1
	commandKind kind = 2
)

// packet is a sample or a command. Its flag is the one's Fault and the other's Enable.
type packet struct {
	kind              kind
	flag              bool
	session, sequence uint32
	time              time.Duration
	count             uint32
	torque            float32
}

var wire = binary.BigEndian

func (p packet) encode(b *[packetSize]byte) {
	copy(b[:], magic)
	b[4], b[5], b[6], b[7] = version, byte(p.kind), 0, 0
	if p.flag {
		b[7] = 1
	}
	wire.PutUint32(b[8:], p.session)
	wire.PutUint32(b[12:], p.sequence)
	wire.PutUint64(b[16:], uint64(p.time))
	wire.PutUint32(b[24:], p.count)
	wire.PutUint32(b[28:], math.Float32bits(p.torque))
	wire.PutUint32(b[checked:], crc32.ChecksumIEEE(b[:checked]))
}

// decode returns false for anything but a whole packet of this version. It ignores the spare flags.
func decode(b []byte) (packet, bool) {
	if len(b) != packetSize || string(b[:4]) != magic || b[4] != version || wire.Uint32(b[checked:]) != crc32.ChecksumIEEE(b[:checked]) {
		return packet{}, false
	}
	p := packet{
		kind: kind(b[5]), flag: b[7]&1 != 0, session: wire.Uint32(b[8:]), sequence: wire.Uint32(b[12:]),
		time: time.Duration(wire.Uint64(b[16:])), count: wire.Uint32(b[24:]), torque: math.Float32frombits(wire.Uint32(b[28:])),
	}
	return p, (p.kind == sampleKind || p.kind == commandKind) && fits(float64(p.torque))
}

// fits reports whether a torque is finite in a packet.
func fits(torque float64) bool { return math.Abs(torque) <= math.MaxFloat32 }
