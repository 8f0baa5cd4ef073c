package remote

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"
)

// Conn is a connection whose part is still open. Call one of [Conn.Subsystem], [Conn.Function],
// [Conn.Serve] and [Conn.ServeFunction], once. Any failure closes the connection.
type Conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	timeout time.Duration
	greeted bool
	// sent and received hold one message each.
	sent, received []byte
	failure        error
}

// newConn relies on package net, which turns on TCP_NODELAY and keep-alive probes.
func newConn(socket net.Conn, options Options) *Conn {
	return &Conn{socket: socket, reader: bufio.NewReader(socket), timeout: options.timeout()}
}

// Close ends the connection. Any goroutine may call it, also to cut a call short.
func (c *Conn) Close() error { return closedOnce(c.socket.Close()) }

// fail closes the connection, and returns its first error, with the peer's address.
func (c *Conn) fail(err error) error {
	if c.failure != nil {
		return c.failure
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("closed the connection (%w)", io.ErrUnexpectedEOF)
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fmt.Errorf("did not answer within %v (%w); if it needs longer, raise the time-out", c.timeout, os.ErrDeadlineExceeded)
	default:
		if op := new(net.OpError); errors.As(err, &op) {
			err = fmt.Errorf("is no longer connected: %w", op.Err)
		}
	}
	return c.end(fmt.Errorf("peer %s %w", c.socket.RemoteAddr(), err))
}

func (c *Conn) end(err error) error {
	c.failure = err
	_ = c.Close()
	return err
}

// startClock gives the peer one time-out from now. If it fails, so does the next read or write.
func (c *Conn) startClock() {
	if c.timeout > 0 {
		_ = c.socket.SetDeadline(time.Now().Add(c.timeout))
	}
}

// greet exchanges the greetings, and checks that the peer takes the wanted role.
func (c *Conn) greet(own, wanted role) error {
	if c.greeted {
		return errors.New("the connection is already in use; make one for each subsystem or function")
	}
	c.greeted = true
	c.startClock()
	greeting := appendGreeting(nil, own)
	if _, err := c.socket.Write(greeting); err != nil {
		return c.fail(err)
	}
	if _, err := io.ReadFull(c.reader, greeting); err != nil {
		return c.fail(err)
	}
	if err := checkGreeting(greeting, wanted); err != nil {
		return c.fail(err)
	}
	return nil
}

// begin starts a message in c.sent. Append its body, and send it.
func (c *Conn) begin(k kind) {
	c.sent = append(little.AppendUint32(c.sent[:0], uint32(k)), 0, 0, 0, 0)
}

func (c *Conn) send() error {
	little.PutUint32(c.sent[4:], uint32(len(c.sent)-headerBytes))
	c.startClock()
	_, err := c.socket.Write(c.sent)
	return err
}

// receive returns the body of the next message, which must be of the given kind and size,
// or of any size up to the limit if that is negative. It judges the header before it reads on.
func (c *Conn) receive(wanted kind, size int) ([]byte, error) {
	header, err := c.reader.Peek(headerBytes)
	if err != nil {
		return nil, err
	}
	k, length, err := checkHeader(header, wanted, size)
	if err != nil {
		return nil, err
	}
	_, _ = c.reader.Discard(headerBytes)
	c.received = slices.Grow(c.received[:0], length)[:length]
	if _, err := io.ReadFull(c.reader, c.received); err != nil {
		return nil, err
	}
	if k == kindError {
		return nil, fmt.Errorf("reports: %s", printable(c.received))
	}
	return c.received, nil
}
