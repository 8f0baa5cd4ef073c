package network

import (
	"fmt"
	"time"

	"mbs/timing"
)

const (
	portsPerNode   = 4
	cutThroughBits = 114
)

// mesh is Profinet's NRT phase.
type mesh struct {
	*core
	cycle, opens time.Duration // the phase runs from opens to the end of the cycle
	ports        [][]*port     // by node
	toward       [][]uint8     // toward[a][b] is the port of b that leads to a; a row is made when first needed
}

// port is one direction of a cable.
type port struct {
	mesh       *mesh
	node, peer int
	own        queue        // the node's own frames
	passing    fifo[*frame] // those of others, which go first
	current    *frame
	began      time.Duration
	lost       bool
	passed     uint8 // a bit for each port of the peer that took current by cutting through
	pace       pace
	opening    *timing.Alarm
	head, tail *timing.Alarm
}

func newMesh(c *core, p Profinet) (*mesh, error) {
	if c.Nodes > mostMeshed {
		return nil, fmt.Errorf("there are %d Nodes; Profinet takes at most %d", c.Nodes, mostMeshed)
	}
	m := &mesh{core: c, cycle: p.Sync + p.IRT + p.NRT, opens: p.Sync + p.IRT, ports: make([][]*port, c.Nodes), toward: make([][]uint8, c.Nodes)}
	links := p.Links
	if len(links) == 0 {
		links = make([][2]int, c.Nodes-1)
		for i := range links {
			links[i] = [2]int{i + 1, i + 2}
		}
	}
	for k, link := range links {
		if err := m.connect(link); err != nil {
			return nil, fmt.Errorf("cable Profinet.Links[%d]: %w", k, err)
		}
	}
	for i, way := range m.waysTo(0) {
		if i != 0 && way == portsPerNode {
			return nil, fmt.Errorf("no cables lead from %q to %q; add to Profinet.Links", c.stations[i].name, c.stations[0].name)
		}
	}
	return m, nil
}

func (m *mesh) connect(link [2]int) error {
	for _, number := range link {
		if err := m.checkNumber(number); err != nil {
			return err
		}
	}
	for side, number := range link {
		node, peer := number-1, link[1-side]-1
		if node == peer || m.portTo(node, peer) != portsPerNode {
			return fmt.Errorf("%q and %q are joined already; drop this cable", m.stations[node].name, m.stations[peer].name)
		}
		if len(m.ports[node]) == portsPerNode {
			return fmt.Errorf("all %d ports of %q are taken; go through another node", portsPerNode, m.stations[node].name)
		}
		p := &port{mesh: m, node: node, peer: peer}
		p.opening, p.head, p.tail = m.world.NewAlarm(p.resume), m.world.NewAlarm(p.cutThrough), m.world.NewAlarm(p.complete)
		m.ports[node] = append(m.ports[node], p)
	}
	return nil
}

// portTo returns the port of a node that is cabled to peer, or portsPerNode.
func (m *mesh) portTo(node, peer int) uint8 {
	for k, p := range m.ports[node] {
		if p.peer == peer {
			return uint8(k)
		}
	}
	return portsPerNode
}

// waysTo returns each node's port on a shortest way to root, or portsPerNode for none, by a breadth-first search.
func (m *mesh) waysTo(root int) []uint8 {
	if m.toward[root] != nil {
		return m.toward[root]
	}
	ways := make([]uint8, m.Nodes)
	for i := range ways {
		ways[i] = portsPerNode
	}
	for found := append(make([]int, 0, m.Nodes), root); len(found) > 0; found = found[1:] {
		for _, p := range m.ports[found[0]] {
			if p.peer != root && ways[p.peer] == portsPerNode {
				ways[p.peer] = m.portTo(p.peer, p.node)
				found = append(found, p.peer)
			}
		}
	}
	m.toward[root] = ways
	return ways
}

// carries reports whether a frame leaves a node by its kth port. A broadcast follows the tree of shortest ways from its sender.
func (m *mesh) carries(f *frame, node, k int) bool {
	if f.to != Broadcast {
		return int(m.waysTo(f.to - 1)[node]) == k
	}
	peer := m.ports[node][k].peer
	return m.waysTo(f.from.index)[peer] == m.portTo(peer, node)
}

// route queues a frame that is wholly in a node at the ports that it leaves by, except those in skip, and lets go of it.
func (m *mesh) route(f *frame, node int, skip uint8) {
	for k, p := range m.ports[node] {
		switch {
		case skip>>k&1 != 0 || !m.carries(f, node, k):
			continue
		case node == f.from.index:
			f.copies++
			p.own.push(f)
		case p.passing.count < m.Queue:
			p.passing.push(f)
		default:
			continue
		}
		f.holders++
		p.resume()
	}
	m.release(f)
}

// fits reports whether a frame that starts now lies within the phase.
func (m *mesh) fits(f *frame) bool {
	at := m.world.Now() % m.cycle
	return at >= m.opens && at+bitTime(f.length, m.Rate) <= m.cycle
}

// resume starts the next frame if the port is free, or waits for the phase in which it fits.
func (p *port) resume() {
	m := p.mesh
	switch {
	case p.current != nil || p.passing.count+len(p.own) == 0:
	case p.passing.count > 0 && m.fits(p.passing.items[p.passing.head]):
		p.start(p.passing.pop())
	case p.passing.count == 0 && m.fits(p.own[0]):
		p.start(p.own.pop())
	default:
		now := m.world.Now()
		opens := now - now%m.cycle + m.opens
		if opens <= now {
			opens += m.cycle
		}
		p.opening.Set(opens)
	}
}

func (p *port) start(f *frame) {
	m := p.mesh
	p.current, p.began, p.lost, p.passed = f, m.world.Now(), m.unlucky(), 0
	m.stations[p.node].begin()
	p.tail.Set(p.pace.send(p.began, f.length, m.Rate))
	if head := p.began + bitTime(cutThroughBits, m.Rate); head < p.pace.end && !p.lost && f.to != p.peer+1 {
		p.head.Set(head)
	}
}

func (p *port) cutThrough() {
	m, f := p.mesh, p.current
	for k, next := range m.ports[p.peer] {
		if next.current == nil && next.passing.count+len(next.own) == 0 && m.carries(f, p.peer, k) && m.fits(f) {
			p.passed |= 1 << k
			f.holders++
			next.start(f)
		}
	}
}

func (p *port) complete() {
	m, f := p.mesh, p.current
	if p.node == f.from.index {
		if f.copies--; f.copies == 0 {
			f.from.done()
		}
	}
	m.stations[p.node].end(p.began)
	if p.current = nil; p.lost {
		m.release(f)
	} else {
		if f.to == Broadcast || f.to == p.peer+1 {
			m.arrive(f, &m.stations[p.peer])
		}
		m.route(f, p.peer, p.passed)
	}
	p.resume()
}
