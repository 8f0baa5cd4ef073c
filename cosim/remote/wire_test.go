package remote

import (
	"bytes"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

// replay is a socket that gives fixed bytes, and takes any.
type replay struct {
	net.Conn
	*bytes.Reader
}

func (r replay) Read(b []byte) (int, error)    { return r.Reader.Read(b) }
func (replay) Write(b []byte) (int, error)     { return len(b), nil }
func (replay) Close() error                    { return nil }
func (replay) RemoteAddr() net.Addr            { return &net.TCPAddr{} }
func (replay) SetReadDeadline(time.Time) error { return nil }

func message(b []byte, k kind, body []byte) []byte {
	return append(little.AppendUint32(little.AppendUint32(b, uint32(k)), uint32(len(body))), body...)
}

var sample = description{inputs: []string{"u"}, outputs: []string{"y", "θ"}, step: 0.1, defaults: []float64{2}}

// FuzzFrames gives the same bytes to a connection in each of its roles.
func FuzzFrames(f *testing.F) {
	f.Add(message(message(appendGreeting(nil, roleSubsystem), kindDescription, sample.append(nil)), kindValues, appendFloats(nil, 1, 2)))
	f.Add(message(message(appendGreeting(nil, roleFunction), kindDescription, appendCounts(nil, 2, 1)), kindError, []byte("no")))
	f.Add(message(appendGreeting(nil, roleMaster), kindAdvance, appendFloats(nil, 1, 2, 3, 4, 5)))
	f.Fuzz(func(t *testing.T, data []byte) {
		conn := func() *Conn { return newConn(replay{Reader: bytes.NewReader(data)}, Options{Timeout: -1}) }
		if s, err := conn().Subsystem(); err == nil {
			inputs, outputs := make([]cosim.Polynomial, len(s.description.inputs)), make([]float64, len(s.description.outputs))
			for s.Advance(1, inputs, outputs) == nil {
				require.False(t, slices.ContainsFunc(outputs, func(y float64) bool { return !finite(y) }))
			}
		}
		if function, err := conn().Function(); err == nil {
			out := make([]float64, function.results)
			for function.Err() == nil {
				function.evaluate(out, make([]float64, function.arguments))
			}
			require.False(t, finite(out[0]))
		}
		_ = conn().Serve(cosim.FromFunc([]string{"u"}, nil, func(_, h float64, u []cosim.Polynomial, _ []float64) error {
			require.True(t, h >= 0 && finite(h) && finite(u[0][3]))
			return nil
		}))
	})
}

func FuzzDescription(f *testing.F) {
	f.Add(sample.append(nil))
	f.Add(description{}.append(nil))
	f.Fuzz(func(t *testing.T, body []byte) {
		if d, err := parseDescription(body); err == nil {
			require.Equal(t, body, d.append(nil))
		}
	})
}
