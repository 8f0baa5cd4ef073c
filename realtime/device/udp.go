package device

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// UDP is a [Channel] to one address. What comes from any other is dropped, and
// never reaches the link or its counters.
//
// On Unix it makes non-blocking system calls on the caller's own thread. Elsewhere
// two goroutines move the packets, which adds delay.
type UDP struct {
	socket    *socket
	local     netip.AddrPort
	connected bool
}

// ListenUDP opens a socket at host:port. Without a host, as in ":5600", it is on
// loopback. With port 0, or an empty address, the system picks a port. Nothing
// passes until [UDP.Connect].
func ListenUDP(address string) (*UDP, error) {
	if address == "" {
		address = ":0"
	}
	u := &UDP{}
	wanted, err := resolve(address)
	if err == nil {
		u.socket, u.local, err = listen(wanted)
	}
	if err != nil {
		return nil, fmt.Errorf("listening at %q: %w", address, err)
	}
	return u, nil
}

func resolve(address string) (netip.AddrPort, error) {
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	found, err := net.ResolveUDPAddr("udp", address)
	switch {
	case err != nil:
		return netip.AddrPort{}, fmt.Errorf("%w; write it as host:port, such as 127.0.0.1:5600", err)
	case found.Zone != "":
		return netip.AddrPort{}, fmt.Errorf("the zone %q is not supported; use an address that needs none", found.Zone)
	}
	return netip.AddrPortFrom(found.AddrPort().Addr().Unmap(), uint16(found.Port)), nil
}

// Address returns the socket's own host:port.
func (u *UDP) Address() string { return u.local.String() }

// Connect names the peer as host:port. Without a host it is on loopback. It sends nothing.
func (u *UDP) Connect(peer string) error {
	address, err := resolve(peer)
	switch {
	case err != nil:
	case u.socket == nil:
		err = net.ErrClosed
	case address.Port() == 0 || address.Addr().Is4() != u.local.Addr().Is4():
		err = fmt.Errorf("the peer needs a port, and the same version of IP as %v", u.local)
	case u.local.Addr().IsLoopback() && !address.Addr().IsLoopback():
		err = fmt.Errorf("the socket is on loopback, at %v; listen at an address of the peer's network", u.local)
	default:
		err = u.socket.connect(address)
	}
	if u.connected = err == nil; err != nil {
		return fmt.Errorf("connecting to %q: %w", peer, err)
	}
	var stranger [1]byte
	for range 1 << 16 { // what came before may be anyone's
		if _, ok := u.Receive(stranger[:]); !ok {
			break
		}
	}
	return nil
}

// Send reports whether the system took the packet.
func (u *UDP) Send(packet []byte) bool { return u.connected && u.socket.send(packet) }

// Receive copies the next packet into buffer, cut to fit, and returns false if none waits.
func (u *UDP) Receive(buffer []byte) (n int, ok bool) {
	if !u.connected {
		return 0, false
	}
	return u.socket.receive(buffer)
}

// Close releases the socket. It must not run at the same time as another method.
func (u *UDP) Close() error {
	s := u.socket
	if u.socket, u.connected = nil, false; s == nil {
		return nil
	}
	return s.close()
}
