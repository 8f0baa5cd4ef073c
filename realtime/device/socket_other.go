//go:build !unix

package device

import (
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
)

// socket leaves the waiting to two goroutines.
type socket struct {
	conn    *net.UDPConn
	peer    atomic.Pointer[netip.AddrPort]
	in, out chan datagram
}

type datagram struct {
	size  int
	bytes [1500]byte
}

func listen(wanted netip.AddrPort) (*socket, netip.AddrPort, error) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(wanted))
	if err != nil {
		return nil, wanted, err
	}
	s := &socket{conn: conn, in: make(chan datagram, mostReads), out: make(chan datagram, mostReads)}
	go s.read()
	go s.write()
	return s, netip.AddrPortFrom(wanted.Addr(), uint16(conn.LocalAddr().(*net.UDPAddr).Port)), nil
}

func (s *socket) read() {
	var d datagram
	for {
		n, from, err := s.conn.ReadFromUDPAddrPort(d.bytes[:])
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if peer := s.peer.Load(); err == nil && peer != nil && *peer == netip.AddrPortFrom(from.Addr().Unmap(), from.Port()) {
			d.size = n
			offer(s.in, &d)
		}
	}
}

func (s *socket) write() {
	var d datagram
	for d = range s.out {
		_, _ = s.conn.WriteToUDPAddrPort(d.bytes[:d.size], *s.peer.Load()) // the peer counts it as lost
	}
}

func offer(queue chan<- datagram, d *datagram) bool {
	select {
	case queue <- *d:
		return true
	default:
		return false
	}
}

func (s *socket) connect(peer netip.AddrPort) error {
	s.peer.Store(&peer)
	return nil
}

func (s *socket) send(packet []byte) bool {
	var d datagram
	d.size = copy(d.bytes[:], packet)
	return d.size == len(packet) && offer(s.out, &d)
}

func (s *socket) receive(buffer []byte) (int, bool) {
	select {
	case d := <-s.in:
		return copy(buffer, d.bytes[:d.size]), true
	default:
		return 0, false
	}
}

func (s *socket) close() error {
	close(s.out)
	return s.conn.Close()
}
