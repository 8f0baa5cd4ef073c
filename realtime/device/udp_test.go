package device_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/realtime/device"
)

func listen(t *testing.T) *device.UDP {
	u, err := device.ListenUDP("")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, u.Close()) })
	require.True(t, strings.HasPrefix(u.Address(), "127.0.0.1:"), u.Address())
	return u
}

// Packets are sent again until they arrive, and the link's own time stands still.
func TestLoopback(t *testing.T) {
	near, far, third := listen(t), listen(t), listen(t)
	require.NoError(t, near.Connect(far.Address()))
	require.NoError(t, far.Connect(near.Address()))
	require.NoError(t, third.Connect(near.Address()))
	host, drive, stranger := device.NewHost(near, device.LinkOptions{}), device.NewDrive(far, device.LinkOptions{}), device.NewDrive(third, device.LinkOptions{})
	_, ok := host.Read(0)
	require.False(t, ok, "nothing was sent, and Read does not wait")

	sent, asked := device.Sample{Time: time.Second, Count: 77, Torque: 0.5}, device.Command{Torque: -3, Enable: true}
	var sample device.Sample
	var command device.Command
	garbage := []byte("not a packet, and longer than one would be")
	exchange := func() {
		stranger.Write(device.Sample{Count: 1})
		far.Send(garbage)
		drive.Write(sent)
		host.Write(0, asked)
		if s, ok := host.Read(0); ok {
			sample = s
		}
		if c, ok := drive.Read(0); ok {
			command = c
		}
	}
	for start := time.Now(); sample != sent || command != asked || host.Counters().Corrupt == 0; time.Sleep(time.Millisecond) {
		require.Less(t, time.Since(start), time.Minute)
		exchange()
	}
	assert.Zero(t, host.Counters().Foreign, "the third socket's packets never reach the link")
	testkit.NoAllocation(t, exchange)
}

func TestWrongAddresses(t *testing.T) {
	_, err := device.ListenUDP("5600")
	assert.ErrorContains(t, err, "host:port")
	u := listen(t)
	_, err = device.ListenUDP(u.Address())
	assert.ErrorContains(t, err, "listening at")
	assert.ErrorContains(t, u.Connect(":0"), "needs a port")
	assert.False(t, u.Send([]byte{1}))
	require.NoError(t, u.Close())
	assert.ErrorContains(t, u.Connect(u.Address()), "closed")
}
