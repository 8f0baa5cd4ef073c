package remote_test

import (
	"errors"
	"io"
	"math"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/cosim/remote"
	"mbs/model"
)

// These bytes are written from docs/protocol.md, not by the package.
const (
	asMaster    = "MBSC\x01\x00\x01\x00"
	asSubsystem = "MBSC\x01\x00\x02\x00"
	zero, one   = "\x00\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x00\x00\x00\xf0\x3f"
	infinity    = "\x00\x00\x00\x00\x00\x00\xf0\x7f"
	described   = "\x01\x00\x00\x00\x1c\x00\x00\x00" + "\x01\x00\x00\x00\x01\x00\x00\x00" + zero + one + "u\ny\n"
	advance     = "\x02\x00\x00\x00\x28\x00\x00\x00"
	values      = "\x04\x00\x00\x00\x08\x00\x00\x00"
)

// scripted returns a connection to a peer that has sent the script. The peer then stays silent, or ends its side.
func scripted(t *testing.T, script string, silent bool, options remote.Options) (*remote.Conn, net.Conn) {
	listener := listen(t, options)
	peer, err := net.Dial("tcp", listener.Address())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, peer.Close()) })
	_, err = io.WriteString(peer, script)
	require.NoError(t, err)
	if !silent {
		require.NoError(t, peer.(*net.TCPConn).CloseWrite())
	}
	return accept(t, listener), peer
}

func callOnce(conn *remote.Conn) error {
	s, err := conn.Subsystem()
	if err != nil {
		return err
	}
	return s.Advance(1, []cosim.Polynomial{{1}}, []float64{0})
}

func TestBytesAreThoseOfTheManual(t *testing.T) {
	conn, peer := scripted(t, asSubsystem+described+values+one, false, patient)
	s, err := conn.Subsystem()
	require.NoError(t, err)
	inputs, outputs := s.Signals()
	require.Equal(t, [][]string{{"u"}, {"y"}}, [][]string{inputs, outputs})
	require.Equal(t, []float64{1}, s.Defaults())
	y := []float64{0}
	require.ErrorContains(t, s.Advance(1, nil, y), "has 1 inputs and 1 outputs")
	require.NoError(t, s.Advance(1, []cosim.Polynomial{{0, 1}}, y))
	require.Equal(t, 1.0, y[0])
	require.NoError(t, s.Close())
	sent, err := io.ReadAll(peer)
	require.NoError(t, err)
	require.Equal(t, asMaster+advance+one+zero+one+zero+zero, string(sent))
}

// The peer stays connected, so no error here can have waited for it to leave, or for the time-out.
func TestGarbageIsRefusedAtOnce(t *testing.T) {
	const start = asSubsystem + described
	for script, want := range map[string]string{
		"HTTP/1.1 400 Bad Request": `does not speak the mbs protocol: it began with "HTTP/1.1"`,
		"MBSC\x00\x00\x02\x00":     "speaks version 0",
		asMaster:                   "is a master, where a subsystem is needed",
		asSubsystem + "\x01\x00\x00\x00\xff\xff\xff\xff":                    "the limit is 16777216",
		asSubsystem + strings.Replace(described, "y\n", "\x1b\n", 1):        `the name "\x1b"`,
		asSubsystem + strings.Replace(described, "y\n", "yy", 1):            "must hold 2 names",
		asSubsystem + strings.Replace(described, zero+one, infinity+one, 1): "its step is +Inf",
		start + "Traceback (most recent call last)":                         `sent "Tracebac" where a message of type 4 was due`,
		start + "\x04\x00\x00\x00\x00\x00\x01\x00":                          "has 65536 bytes, not 8",
		start + "\x05\x00\x00\x00\x00\x00\x01\x00":                          "broke the protocol",
		start + values + one + values + one:                                 "more than one answer",
		start + values + infinity:                                           `sent +Inf for output "y"`,
		start + "\x05\x00\x00\x00\x07\x00\x00\x00too\x1bhot":                "reports: too hot",
	} {
		conn, peer := scripted(t, script, true, patient)
		err := callOnce(conn)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "peer "+peer.LocalAddr().String())
	}
}

func TestPeerDiesOrStallsAtAnyByte(t *testing.T) {
	const script = asSubsystem + described + values + one
	for n := range len(script) {
		conn, _ := scripted(t, script[:n], false, patient)
		require.ErrorIs(t, callOnce(conn), io.ErrUnexpectedEOF)
		// Expiry is the expected result, wherever it strikes.
		conn, peer := scripted(t, script[:n], true, remote.Options{Timeout: time.Millisecond})
		err := callOnce(conn)
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		require.ErrorContains(t, err, peer.LocalAddr().String()+" did not answer within 1ms")
	}
}

// failing is a pilot that meets a mishap on the step that passes 0.3 s.
type failing struct {
	cosim.Subsystem
	mishap func() error
}

func (f failing) Advance(t float64, inputs []cosim.Polynomial, outputs []float64) error {
	if t > 0.305 {
		return f.mishap()
	}
	return f.Subsystem.Advance(t, inputs, outputs)
}

func TestRowsBeforeAFailureAreKept(t *testing.T) {
	whole := mustFly(t, pendulum(t), pilot())
	for _, want := range []string{"closed the connection", "reports: out of fuel"} {
		master, server := pair(t)
		far, served := serve(t, master, server, failing{pilot(), func() error {
			if want == "closed the connection" {
				_ = server.Close()
			}
			return errors.New("out of fuel")
		}})
		rows, err := fly(t, pendulum(t), far)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, `"pilot"`)
		require.GreaterOrEqual(t, len(rows), 2*30)
		require.Equal(t, whole[:len(rows)], rows)
		require.ErrorContains(t, <-served, "out of fuel")
		require.ErrorContains(t, far.Advance(1, []cosim.Polynomial{{}}, []float64{0}), want)
	}
}

func TestServerRefusesBadRequests(t *testing.T) {
	const held = one + zero + zero + zero
	for script, want := range map[string]string{
		asSubsystem:                          "is a subsystem, where a master is needed",
		asMaster + values + one:              "a message of type 2 was due",
		asMaster + advance + one:             "closed the connection",
		asMaster + advance + infinity + held: "cannot advance",
		asMaster + advance + one + held + advance + zero + held:  "cannot advance from t = 1 s to 0 s",
		asMaster + advance + one + zero + zero + zero + infinity: `input "angle" is not finite`,
	} {
		conn, _ := scripted(t, script, false, patient)
		require.ErrorContains(t, conn.Serve(pilot()), want)
	}
	conn, _ := scripted(t, asMaster+advance, true, remote.Options{Timeout: time.Millisecond})
	require.ErrorIs(t, conn.Serve(pilot()), os.ErrDeadlineExceeded)
}

func TestWhatCannotBeServedIsToldToBothEnds(t *testing.T) {
	master, server := pair(t)
	served := background(func() error { return server.Serve(cosim.FromODE(cosim.ODE{Inputs: []string{"a\nb"}})) })
	_, err := master.Subsystem()
	require.ErrorContains(t, err, `the name "a\nb"`)
	require.ErrorContains(t, <-served, `the name "a\nb"`)
	_, err = master.Function()
	require.ErrorContains(t, err, "already in use")

	master, server = pair(t)
	served = background(func() error { return server.ServeFunction(model.Scalar(func([]float64) float64 { return math.Pi })) })
	_, err = master.Function()
	require.ErrorContains(t, err, "needs Evaluate, and Arguments")
	require.Error(t, <-served)
}
