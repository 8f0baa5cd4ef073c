package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	helloInterval = time.Second
	helloJitter   = 20 * time.Millisecond // or a hello might meet the same periodic frame every time
	allowedLosses = 2
	routeTimeout  = 3 * time.Second
	requestAgain  = time.Second
	mostBuffered  = 64
)

type kind int

const (
	data kind = iota
	request
	reply
	routeError
	hello
)

// bits returns a packet's length: 28 bytes of IP and UDP, and the body that RFC 3561 gives it, or 16 bytes of data.
func (k kind) bits() int {
	return 8 * (28 + [...]int{data: 16, request: 24, reply: 20, routeError: 12, hello: 20}[k])
}

// packet goes from source to destination. A request or a reply advertises its source, with that node's sequence number.
// A route error names the destination that is out of reach.
type packet struct {
	kind                kind
	source, destination int
	sequence, hops      int
	created             time.Duration
	via                 []int // the nodes that passed data on
}

type route struct {
	next, hops, sequence int
	expires              time.Duration
}

// router is AODV (RFC 3561) on one node. Only the destination answers a request, and there is no local repair.
type router struct {
	node     *network.Node[packet]
	kernel   *timing.Kernel
	random   *rand.Rand
	sequence int
	routes   [nodes + 1]route
	heard    [nodes + 1]time.Duration // when each neighbour last was
	asked    [nodes + 1]time.Duration // until when a request for each destination stands
	buffered []packet
	deliver  func(packet)
	track    *timing.Track
}

func newRouter(w *timing.World, name string, node *network.Node[packet], deliver func(packet)) *router {
	r := &router{node: node, kernel: w.NewKernel(timing.KernelOptions{Name: name}), random: w.Rand(name), deliver: deliver,
		track: w.Track(name, "routing")}
	node.Notify(r.kernel.NewTask(timing.TaskOptions{Name: "receive", Priority: 1}, r.receive).Release)
	r.kernel.NewTask(timing.TaskOptions{Name: "hello", Priority: 2, Period: helloInterval,
		Offset: time.Duration(r.random.Int64N(int64(helloInterval)))}, r.greet)
	r.kernel.NewTask(timing.TaskOptions{Name: "upkeep", Priority: 3, Period: helloInterval / 10}, r.upkeep)
	return r
}

func (r *router) greet(j *timing.Job) {
	j.Sleep(time.Duration(r.random.Int64N(int64(helloJitter))))
	r.emit(network.Broadcast, packet{kind: hello})
}

func (r *router) emit(to int, p packet) { r.node.Send(to, p.kind.bits(), p) }

func (r *router) knows(destination int) bool { return r.routes[destination].expires > r.kernel.Now() }

// send passes data on. Its source keeps it until there is a route; any other node reports that there is none.
func (r *router) send(p packet) {
	switch way := &r.routes[p.destination]; {
	case r.knows(p.destination):
		way.expires = r.kernel.Now() + routeTimeout
		r.emit(way.next, p)
	case p.source != r.node.Number():
		r.emit(network.Broadcast, packet{kind: routeError, destination: p.destination})
	case len(r.buffered) < mostBuffered:
		r.buffered = append(r.buffered, p)
		r.discover(p.destination)
	}
}

func (r *router) discover(destination int) {
	if now := r.kernel.Now(); now >= r.asked[destination] {
		r.asked[destination] = now + requestAgain
		r.sequence++
		r.track.Mark("request")
		r.emit(network.Broadcast, packet{kind: request, source: r.node.Number(), destination: destination, sequence: r.sequence})
	}
}

// learn keeps the way back to a packet's source, and reports whether it is fresher or shorter than the one known.
func (r *router) learn(p packet, neighbour int) bool {
	old := r.routes[p.source]
	if p.source == r.node.Number() || p.sequence < old.sequence || p.sequence == old.sequence && p.hops >= old.hops {
		return false
	}
	r.routes[p.source] = route{next: neighbour, hops: p.hops, sequence: p.sequence, expires: r.kernel.Now() + routeTimeout}
	return true
}

func (r *router) receive(j *timing.Job) {
	f, _ := r.node.Receive()
	p, self := f.Payload, r.node.Number()
	r.heard[f.From] = j.Now()
	j.Execute(time.Duration(100+r.random.IntN(400)) * time.Microsecond) // the spread keeps neighbours from answering together
	switch p.hops++; {
	case p.kind == hello:
	case p.kind == routeError:
		if r.routes[p.destination].next == f.From {
			r.invalidate(p.destination)
		}
	case p.kind == data && p.destination == self:
		r.deliver(p)
	case p.kind == data:
		p.via = append(slices.Clone(p.via), self)
		r.send(p)
	case !r.learn(p, f.From):
	case p.kind == request && p.destination == self:
		r.sequence++
		r.emit(f.From, packet{kind: reply, source: self, destination: p.source, sequence: r.sequence})
	case p.kind == request:
		r.emit(network.Broadcast, p)
	case p.destination == self:
		r.flush()
	case r.knows(p.destination):
		r.emit(r.routes[p.destination].next, p)
	}
}

func (r *router) flush() {
	waiting := r.buffered
	r.buffered = nil
	for _, p := range waiting {
		r.send(p)
	}
}

func (r *router) invalidate(destination int) {
	if r.knows(destination) {
		r.routes[destination].expires = 0
		r.track.Mark("route lost")
		r.emit(network.Broadcast, packet{kind: routeError, destination: destination})
	}
}

// upkeep drops the routes through neighbours that have fallen silent, and repeats requests that got no reply.
func (r *router) upkeep(j *timing.Job) {
	for destination, way := range r.routes {
		if j.Now()-r.heard[way.next] > allowedLosses*helloInterval+2*helloJitter {
			r.invalidate(destination)
		}
	}
	r.flush()
}
