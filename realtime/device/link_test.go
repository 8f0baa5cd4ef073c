package device

import (
	"encoding/hex"
	"hash/crc32"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/lossy"
	"mbs/internal/testkit"
)

const ms = time.Millisecond

// These were packed from the table in docs/steering.md by Python's struct and zlib.
const (
	sampleBytes  = "4d425357010100000a0b0c0d00000000000000003b9aca00fffffffec0200000b42c2a56"
	commandBytes = "4d425357010200010a0b0c0d00000000000000003b9aca00000000003fc00000726948ec"
)

func TestPacketsAreAsSpecified(t *testing.T) {
	near, far := lossy.Pair(lossy.Faults{}, 1)
	sent := func() string {
		buffer := make([]byte, 64)
		n, _ := far.Receive(buffer)
		return hex.EncodeToString(buffer[:n])
	}
	NewDrive(near, LinkOptions{Session: 0x0a0b0c0d}).Write(Sample{Time: time.Second, Count: math.MaxUint32 - 1, Torque: -2.5})
	assert.Equal(t, sampleBytes, sent())
	NewHost(near, LinkOptions{Session: 0x0a0b0c0d}).Write(time.Second, Command{Torque: 1.5, Enable: true})
	assert.Equal(t, commandBytes, sent())
}

func TestDamagedPacketsAreRefused(t *testing.T) {
	sound, _ := hex.DecodeString(sampleBytes)
	refused := func(b []byte) bool { _, ok := decode(b); return !ok }
	require.False(t, refused(sound))
	for bit := range 8 * packetSize {
		sound[bit/8] ^= 1 << (bit % 8)
		assert.True(t, refused(sound), "bit %d", bit)
		sound[bit/8] ^= 1 << (bit % 8)
	}
	assert.True(t, refused(sound[:packetSize-1]))
	assert.True(t, refused(append(sound, 0)))
	for _, p := range []packet{{kind: 3}, {kind: commandKind, torque: float32(math.NaN())}, {kind: sampleKind, torque: float32(math.Inf(-1))}} {
		var b [packetSize]byte
		p.encode(&b)
		assert.True(t, refused(b[:]), "%+v", p)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{sampleBytes, commandBytes, ""} {
		b, _ := hex.DecodeString(seed)
		f.Add(b, false)
		f.Add(b, true)
	}
	f.Fuzz(func(t *testing.T, b []byte, mend bool) {
		if b = append([]byte(nil), b...); mend && len(b) >= packetSize { // lets the fuzzer past the checksum
			b = wire.AppendUint32(b[:checked], crc32.ChecksumIEEE(b[:checked]))
		}
		p, ok := decode(b)
		if !ok {
			return
		}
		require.False(t, math.IsNaN(float64(p.torque)) || math.IsInf(float64(p.torque), 0))
		var again [packetSize]byte
		p.encode(&again)
		b[6], b[7] = 0, b[7]&1 // the spare flags
		require.Equal(t, b[:checked], again[:checked])
	})
}

func TestRulesOfOrder(t *testing.T) {
	type arrival struct {
		at                time.Duration
		session, sequence uint32
		used              bool
	}
	const top = math.MaxUint32
	for name, c := range map[string]struct {
		arrivals []arrival
		want     Counters
	}{
		"lost":      {[]arrival{{0, 1, 5, true}, {0, 1, 9, true}}, Counters{Accepted: 2, Lost: 3}},
		"late":      {[]arrival{{0, 1, 5, true}, {0, 1, 7, true}, {0, 1, 6, false}, {0, 1, 6, false}, {0, 1, 4, false}}, Counters{Accepted: 2, Late: 2, Duplicate: 1}},
		"very late": {[]arrival{{0, 1, 0, true}, {0, 1, 100, true}, {0, 1, 1, false}}, Counters{Accepted: 2, Lost: 99, Late: 1}},
		"wrap":      {[]arrival{{0, 1, top - 1, true}, {0, 1, 1, true}, {0, 1, top, false}}, Counters{Accepted: 2, Lost: 1, Late: 1}},
		"second sender": {
			[]arrival{{0, 1, 0, true}, {ms, 2, 7, false}, {2 * ms, 2, 8, false}, {3 * ms, 1, 1, true}}, Counters{Accepted: 2, Foreign: 2},
		},
		"restart": {
			[]arrival{{0, 1, 900, true}, {50 * ms, 2, 0, false}, {51 * ms, 2, 1, false}, {52 * ms, 2, 2, true}, {53 * ms, 1, 901, false}},
			Counters{Accepted: 2, Foreign: 3, Restarts: 1},
		},
		"restart with the same session": {
			[]arrival{{0, 1, 900, true}, {60 * ms, 1, 0, false}, {61 * ms, 1, 1, true}, {62 * ms, 1, 2, true}}, Counters{Accepted: 3, Late: 1, Restarts: 1},
		},
		"a frozen sender": {[]arrival{{0, 1, 9, true}, {60 * ms, 1, 9, false}, {61 * ms, 1, 9, false}}, Counters{Accepted: 1, Duplicate: 2}},
		"echoes of a dead sender": {
			[]arrival{{0, 1, 7, true}, {0, 1, 9, true}, {60 * ms, 1, 8, false}, {61 * ms, 1, 9, false}}, Counters{Accepted: 2, Late: 1, Duplicate: 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			near, far := lossy.Pair(lossy.Faults{}, 1)
			host := NewHost(near, LinkOptions{})
			for i, a := range c.arrivals {
				var b [packetSize]byte
				packet{kind: sampleKind, session: a.session, sequence: a.sequence}.encode(&b)
				far.Send(b[:])
				_, used := host.Read(a.at)
				assert.Equal(t, a.used, used, "arrival %d", i)
			}
			assert.Equal(t, c.want, host.Counters())
		})
	}
}

// tally counts what a channel delivers.
type tally struct {
	Channel
	delivered int64
}

func (c *tally) Receive(buffer []byte) (int, bool) {
	n, ok := c.Channel.Receive(buffer)
	if ok {
		c.delivered++
	}
	return n, ok
}

func TestSamplesOnlyGoForwardAndAllAreCounted(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		share := rapid.Float64Range(0, 0.3)
		faults := lossy.Faults{Loss: share.Draw(t, "loss"), Duplicate: share.Draw(t, "twice"), Reorder: share.Draw(t, "reorder"), Garbage: share.Draw(t, "garbage")}
		near, far := lossy.Pair(lossy.Faults{}, rapid.Uint64().Draw(t, "seed"))
		channel := &tally{Channel: near}
		host, drive := NewHost(channel, LinkOptions{Session: 1}), NewDrive(far, LinkOptions{Session: 2})
		drive.end.sequence = math.MaxUint32 - 100
		const sent = 300
		var last uint32
		for i := uint32(1); i <= sent; i++ {
			if far.Faults = faults; i == 1 || i > sent-10 { // so that the receiver knows both ends
				far.Faults = lossy.Faults{}
			}
			drive.Write(Sample{Count: i, Torque: float64(i)})
			if s, ok := host.Read(time.Duration(i) * ms); ok {
				require.Greater(t, s.Count, last)
				require.Equal(t, float64(s.Count), s.Torque)
				last = s.Count
			}
		}
		c := host.Counters()
		require.Equal(t, channel.delivered, c.Accepted+c.Late+c.Duplicate+c.Foreign+c.Corrupt)
		require.EqualValues(t, sent, c.Accepted+c.Late+c.Lost)
	})
}

// flood always has another packet.
type flood struct{}

func (flood) Send([]byte) bool           { return false }
func (flood) Receive([]byte) (int, bool) { return 0, true }

func TestFloodCannotHoldUpACycle(t *testing.T) {
	host := NewHost(flood{}, LinkOptions{})
	host.Read(0)
	host.Write(0, Command{})
	assert.Equal(t, Counters{Corrupt: mostReads, Unsent: 1}, host.Counters())
}

func TestNaNIsNeverSent(t *testing.T) {
	near, far := lossy.Pair(lossy.Faults{}, 1)
	host, drive := NewHost(near, LinkOptions{Session: 1}), NewDrive(far, LinkOptions{Session: 2})
	host.Write(0, Command{Torque: math.NaN(), Enable: true})
	command, ok := drive.Read(0)
	assert.True(t, ok)
	assert.Zero(t, command)
	drive.Write(Sample{Torque: 1e300})
	sample, _ := host.Read(0)
	assert.Equal(t, Sample{Fault: true}, sample)
}

func TestTwoHostsDoNotHearEachOther(t *testing.T) {
	near, far := lossy.Pair(lossy.Faults{}, 1)
	NewHost(far, LinkOptions{}).Write(0, Command{})
	host := NewHost(near, LinkOptions{})
	host.Read(0)
	assert.Equal(t, Counters{Foreign: 1}, host.Counters())
}
