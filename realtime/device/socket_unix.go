//go:build unix

package device

import (
	"errors"
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// socket is kept from Go's poller, which would wake another thread for every packet.
type socket struct{ fd int }

func sockaddr(a netip.AddrPort) (family int, address unix.Sockaddr) {
	if a.Addr().Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: a.Addr().As4(), Port: int(a.Port())}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: a.Addr().As16(), Port: int(a.Port())}
}

func listen(wanted netip.AddrPort) (*socket, netip.AddrPort, error) {
	family, address := sockaddr(wanted)
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(family, unix.SOCK_DGRAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, wanted, err
	}
	if err = errors.Join(unix.SetNonblock(fd, true), unix.Bind(fd, address)); err == nil {
		address, err = unix.Getsockname(fd)
	}
	if err != nil {
		return nil, wanted, errors.Join(err, unix.Close(fd))
	}
	var port int
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		port = a.Port
	case *unix.SockaddrInet6:
		port = a.Port
	}
	return &socket{fd}, netip.AddrPortFrom(wanted.Addr(), uint16(port)), nil
}

func (s *socket) connect(peer netip.AddrPort) error {
	_, address := sockaddr(peer)
	return unix.Connect(s.fd, address)
}

func (s *socket) send(packet []byte) bool {
	_, err := unix.Write(s.fd, packet)
	return err == nil
}

func (s *socket) receive(buffer []byte) (int, bool) {
	n, err := unix.Read(s.fd, buffer)
	if err == unix.ECONNREFUSED { // news of an earlier send, ahead of the queue
		n, err = unix.Read(s.fd, buffer)
	}
	return max(n, 0), err == nil
}

func (s *socket) close() error { return unix.Close(s.fd) }
