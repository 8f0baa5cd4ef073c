"""Both ends of the mbs coupling protocol, version 1 (docs/protocol.md), with the standard library alone.

As the master of "mbs serve MODEL --listen 7400":

    with mbs_remote.dial(7400) as connection:
        plant = connection.subsystem()
        outputs = plant.advance(0.01, {"torque": 2.0})

As a force that a model calls:

    mbs_remote.dial(7400).serve_function(lambda x, v: [-100*x - 2*v], arguments=2, results=1)
"""

import math
import socket
import struct

MASTER, SUBSYSTEM, FUNCTION = 1, 2, 3
DESCRIPTION, ADVANCE, EVALUATE, VALUES, ERROR = 1, 2, 3, 4, 5
MOST_DESCRIPTION_BYTES, MOST_ERROR_BYTES = 16 << 20, 4096


class PeerError(Exception):
    """The peer failed, stalled or broke the protocol. The connection is closed."""


def dial(port, host="127.0.0.1", timeout=10.0):
    """Connects to a peer that listens. The port may be "HOST:PORT", as mbs prints it. The time-out is in s, or None."""
    named, _, port = str(port).strip().rpartition(":")
    host = named.strip("[]") or host
    if not port.isdecimal() or int(port) > 65535:
        raise ValueError("%r is not a port; write PORT or HOST:PORT, with a port up to 65535" % port)
    try:
        return Connection(socket.create_connection((host, int(port)), timeout), timeout)
    except OSError as error:
        raise PeerError("peer %s:%s cannot be reached: %s; start the side that listens first" % (host, port, error)) from None


def listen(port, host="127.0.0.1", timeout=10.0, ready=None):
    """Waits for one peer. ready(port) is called once it can dial, which tells what port 0 became."""
    with socket.create_server((host, port)) as server:
        if ready:
            ready(server.getsockname()[1])
        return Connection(server.accept()[0], timeout)


def _pack(values):
    return struct.pack("<%dd" % len(values), *values)


def _pack_results(results, count):
    try:
        return struct.pack("<%dd" % count, *results)
    except (struct.error, TypeError):
        raise ValueError("the result must be a list of numbers of length %d, not %.100r" % (count, results)) from None


def _unpack(data):
    return struct.unpack("<%dd" % (len(data) // 8), data)


class Connection:
    """Call one of subsystem, serve and serve_function, once."""

    def __init__(self, connected, timeout):
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connected.settimeout(timeout)
        self._socket, self._timeout, self._buffer = connected, timeout, bytearray()
        self._peer, self._failure = "%s:%d" % connected.getpeername()[:2], None

    def close(self):
        self._failure = self._failure or "is no longer connected"
        self._socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def subsystem(self):
        """Makes this end the master, and returns the peer's Subsystem."""
        self._greet(MASTER, SUBSYSTEM)
        return Subsystem(self)

    def serve(self, inputs, outputs, advance, step=0.0, defaults=None):
        """Offers a subsystem until the master leaves. inputs and outputs are lists of names.

        advance(t, polynomials) runs from the present time to t, which may be the same, and
        returns the list of outputs there. An input is p[0] + p[1] s + p[2] s^2 + p[3] s^3 at s seconds
        into the call. defaults maps the inputs that may be left unconnected to their values.
        """
        def compute(numbers):
            return advance(numbers[0], [numbers[i:i + 4] for i in range(1, len(numbers), 4)])

        for name in defaults or {}:
            if name not in inputs:
                raise ValueError("the default %r belongs to no input; choose from %s" % (name, inputs))
        self._greet(SUBSYSTEM, MASTER)
        numbers = [step] + [(defaults or {}).get(name, math.nan) for name in inputs]
        names = "".join(name + "\n" for name in [*inputs, *outputs]).encode()
        self._send(DESCRIPTION, struct.pack("<II", len(inputs), len(outputs)) + _pack(numbers) + names)
        self._answer(ADVANCE, 8 + 32 * len(inputs), len(outputs), compute)

    def serve_function(self, function, arguments, results):
        """Offers function(*arguments), which returns a list, until the caller leaves. It must keep no state."""
        self._greet(FUNCTION, MASTER)
        self._send(DESCRIPTION, struct.pack("<II", arguments, results))
        self._answer(EVALUATE, 8 * arguments, results, lambda numbers: function(*numbers))

    def _answer(self, request, size, count, compute):
        with self:
            while self._await_request():
                numbers = _unpack(self._receive(request, size))
                try:
                    body = _pack_results(compute(numbers), count)
                except Exception as error:
                    self._send(ERROR, repr(error).encode()[:MOST_ERROR_BYTES])
                    raise
                self._send(VALUES, body)

    def _await_request(self):
        """The master may pause between calls for any time. Returns False if it has left."""
        while not self._buffer:
            try:
                data = self._socket.recv(65536)
            except socket.timeout:
                continue
            except OSError as error:
                self._fail("is no longer connected: %s" % error)
            if not data:
                return False
            self._buffer += data
        return True

    def _fail(self, reason):
        """Raises the connection's first failure."""
        self._failure = self._failure or reason
        self.close()
        raise PeerError("peer %s %s" % (self._peer, self._failure)) from None

    def _greet(self, own, wanted):
        self._write(struct.pack("<4sHH", b"MBSC", 1, own))
        magic, version, role = struct.unpack("<4sHH", self._read(8))
        if magic != b"MBSC" or version < 1:
            self._fail("does not speak the mbs protocol")
        if role != wanted:
            self._fail("has role %d, where role %d is needed" % (role, wanted))

    def _write(self, data):
        try:
            self._socket.sendall(data)
        except OSError as error:
            self._fail("is no longer connected: %s" % error)

    def _read(self, size):
        while len(self._buffer) < size:
            try:
                data = self._socket.recv(65536)
            except socket.timeout:
                self._fail("did not answer within %g s" % self._timeout)
            except OSError as error:
                self._fail("is no longer connected: %s" % error)
            if not data:
                self._fail("closed the connection")
            self._buffer += data
        data = self._buffer[:size]
        del self._buffer[:size]
        return data

    def _send(self, kind, body):
        self._write(struct.pack("<II", kind, len(body)) + body)

    def _receive(self, wanted, size=None):
        kind, length = struct.unpack("<II", self._read(8))
        if kind == ERROR and length <= MOST_ERROR_BYTES:
            self._fail("reports: " + self._read(length).decode(errors="replace"))
        if kind != wanted or size not in (None, length) or length > MOST_DESCRIPTION_BYTES:
            self._fail("broke the protocol with a message of type %d and %d bytes" % (kind, length))
        return self._read(length)


class Subsystem:
    """A peer's subsystem: the names of its inputs and outputs, and the step in s that it suggests, or 0."""

    def __init__(self, connection):
        body = connection._receive(DESCRIPTION)
        try:
            inputs, outputs, self.step = struct.unpack_from("<IId", body)
            defaults = struct.unpack_from("<%dd" % inputs, body, 16)
            names = body[16 + 8 * inputs:].decode().split("\n")
            if names.pop() or len(names) != inputs + outputs:
                raise ValueError("it has the wrong number of names")
        except (struct.error, ValueError) as error:
            connection._fail("sent a bad description: %s" % error)
        self.inputs, self.outputs = names[:inputs], names[inputs:]
        self._connection, self._defaults = connection, dict(zip(self.inputs, defaults))

    def advance(self, t, inputs=None):
        """Runs to t seconds, and returns the outputs by name.

        inputs maps a name to a number, or to the first one to four coefficients of a polynomial
        in the time since this call's start. An input that is left out takes its default.
        """
        numbers = [t]
        for name, value in {**self._defaults, **(inputs or {})}.items():
            if name not in self._defaults:
                raise ValueError("unknown input %r; choose from %s" % (name, self.inputs))
            polynomial = list(value) if hasattr(value, "__iter__") else [value]
            if not 1 <= len(polynomial) <= 4 or not all(map(math.isfinite, polynomial)):
                raise ValueError("input %r needs one to four finite numbers" % name)
            numbers += polynomial + [0.0] * (4 - len(polynomial))
        self._connection._send(ADVANCE, _pack(numbers))
        return dict(zip(self.outputs, _unpack(self._connection._receive(VALUES, 8 * len(self.outputs)))))
