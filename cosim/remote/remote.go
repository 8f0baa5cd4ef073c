// Package remote couples processes over TCP. One end offers a subsystem or a function,
// and the other, the master, calls it. Either end may listen, and the other dials.
//
// Numbers cross bit for bit, and a call does not allocate. Every wait for a peer that owes
// an answer has a time-out. There is no authentication and no encryption, so an address
// without a host means the loopback interface.
//
// docs/protocol.md gives the bytes. The folder clients holds ends for Python and for MATLAB or Octave.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"
)

// Options set a connection's limits. The zero Options work.
type Options struct {
	// Timeout is the longest wait to connect, for an answer, or for the rest of a message.
	// The default is 10 s. A negative one means none, for a peer in a debugger.
	Timeout time.Duration
}

func (o Options) timeout() time.Duration {
	if o.Timeout == 0 {
		return 10 * time.Second
	}
	return max(o.Timeout, 0)
}

// complete turns "7400" and ":7400" into "127.0.0.1:7400".
func complete(address string) (string, error) {
	full := address
	if !strings.Contains(full, ":") {
		full = ":" + full
	}
	host, port, err := net.SplitHostPort(full)
	if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil {
		return "", fmt.Errorf("%q is not an address; write PORT or HOST:PORT, with a port up to 65535", address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

// Dial connects to a peer that listens at "host:port" or "port". The context bounds only the connecting.
func Dial(ctx context.Context, address string, options Options) (*Conn, error) {
	address, err := complete(address)
	if err != nil {
		return nil, err
	}
	socket, err := (&net.Dialer{Timeout: options.timeout()}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; start the side that listens first", err)
	}
	return newConn(socket, options), nil
}

// Listener waits for peers that dial.
type Listener struct {
	socket  *net.TCPListener
	options Options
}

// Listen listens at "host:port" or "port". Port 0 takes any free one, which [Listener.Address] tells.
func Listen(address string, options Options) (*Listener, error) {
	address, err := complete(address)
	if err != nil {
		return nil, err
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Listener{socket.(*net.TCPListener), options}, nil
}

// Address returns the "host:port" to dial.
func (l *Listener) Address() string { return l.socket.Addr().String() }

// Accept waits for a peer, until the context ends. It is for one goroutine at a time.
func (l *Listener) Accept(ctx context.Context) (*Conn, error) {
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = l.socket.SetDeadline(time.Unix(1, 0)) // fails only if Accept does
		close(woken)
	})
	socket, err := l.socket.Accept()
	if !stop() {
		<-woken
		_ = l.socket.SetDeadline(time.Time{})
		if err != nil {
			err = fmt.Errorf("waiting for a peer at %s: %w", l.Address(), context.Cause(ctx))
		}
	}
	if err != nil {
		return nil, err
	}
	return newConn(socket, l.options), nil
}

// Close stops listening. Connections stay open.
func (l *Listener) Close() error { return closedOnce(l.socket.Close()) }

func closedOnce(err error) error {
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}
