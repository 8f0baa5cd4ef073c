package network

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"mbs/timing"
)

// Point is a place in the plane, in m.
type Point struct{ X, Y float64 }

// DBm converts a power from dBm to W.
func DBm(level float64) float64 { return math.Pow(10, level/10-3) }

// Radio is what the wireless protocols share. Antennas are isotropic and half duplex. A node hears, and senses the medium
// busy during, any transmission that reaches it with at least Threshold.
//
// A frame is spoiled if its receiver transmits meanwhile, or gets another signal at least as strong. Otherwise each bit is
// wrong with the probability Φ(-√(2 SIR)), where SIR is the worst ratio of the signal to the sum of all others.
// Places, powers and gains are taken at the start of a transmission. Broadcasts are not acknowledged, and never repeated.
type Radio struct {
	// Power is each node's transmit power in W, until [Node.SetPower]. The default is 0.1 W, which is 20 dBm.
	Power float64
	// Threshold is the weakest signal that can be heard, in W. The default is -48 dBm.
	Threshold float64
	// Exponent is a in the default gain 1 / (d + 1)^a, at the distance d in m. The default is 3.5.
	Exponent float64
	// Gain, if set, returns received power over transmitted power. It is asked about every other node at every
	// transmission, so it may fade at random.
	Gain func(Path) float64
	// Coding is the largest fraction of wrong bits that a receiver corrects.
	Coding float64
	// Attempts is how often a frame is transmitted before it is given up. The default is 7, or 4 for ZigBee.
	Attempts int
	// AckTimeout is how long after its frame a sender gives up waiting for the acknowledgement.
	// Each protocol has its own default.
	AckTimeout time.Duration
	// Places holds where the first nodes are at the start. The others are at the origin.
	Places []Point
}

// Path is the way of a signal from one node to another.
type Path struct {
	From, To         int
	Sender, Receiver Point
}

// Distance returns the length of the path in m.
func (p Path) Distance() float64 {
	dx, dy := p.Sender.X-p.Receiver.X, p.Sender.Y-p.Receiver.Y
	return math.Sqrt(dx*dx + dy*dy)
}

func finite(x float64) bool { return x-x == 0 }

func (p Point) finite() bool { return finite(p.X) && finite(p.Y) }

func checkPower(field string, watts float64) error {
	if !finite(watts) {
		return fmt.Errorf("the %s is %v; give a finite number of watts", field, watts)
	}
	if watts < 0 {
		return fmt.Errorf("the %s is %v; give watts, such as network.DBm(%v) for a level in dBm", field, watts, watts)
	}
	return nil
}

// complete checks the settings, and fills in the defaults.
func (r *Radio) complete(c *core, attempts int, ackTimeout time.Duration) error {
	switch {
	case c.Nodes > mostMeshed:
		return fmt.Errorf("there are %d Nodes; a wireless network takes at most %d", c.Nodes, mostMeshed)
	case !finite(r.Exponent) || r.Exponent < 0:
		return fmt.Errorf("the Exponent is %v; it must be positive, and is 2 in free space", r.Exponent)
	case r.Exponent != 0 && r.Gain != nil:
		return errors.New("both Exponent and Gain are set; drop one")
	case !(r.Coding >= 0 && r.Coding < 1):
		return fmt.Errorf("the Coding is %v; give a fraction from 0 to below 1, such as 0.03", r.Coding)
	case r.Attempts < 0:
		return fmt.Errorf("the number of Attempts is %d; give 1 for no retries, or 0 for %d", r.Attempts, attempts)
	case r.AckTimeout < 0 || r.AckTimeout > longestDelay:
		return fmt.Errorf("the AckTimeout is %v; it must be from 0 to %v", r.AckTimeout, longestDelay)
	case len(r.Places) > c.Nodes:
		return fmt.Errorf("there are %d Places for %d Nodes; drop a place or add a node", len(r.Places), c.Nodes)
	}
	for i, p := range r.Places {
		if !p.finite() {
			return fmt.Errorf("the place of %q is %v; it must be finite", c.stations[i].name, p)
		}
	}
	r.Power, r.Threshold, r.Exponent = cmp.Or(r.Power, 0.1), cmp.Or(r.Threshold, DBm(-48)), cmp.Or(r.Exponent, 3.5)
	r.Attempts, r.AckTimeout = cmp.Or(r.Attempts, attempts), cmp.Or(r.AckTimeout, ackTimeout)
	return cmp.Or(checkPower("Power", r.Power), checkPower("Threshold", r.Threshold))
}

// antenna returns the node's radio, or fails the world and returns nil.
func (n *Node[T]) antenna(method string) *antenna {
	if n.station.antenna == nil {
		n.station.fail(fmt.Errorf("%s needs a wireless protocol: WLAN, DCF or ZigBee", method))
	}
	return n.station.antenna
}

// SetPlace moves a wireless node, and ends any [Node.Follow].
func (n *Node[T]) SetPlace(p Point) {
	if a := n.antenna("SetPlace"); a != nil {
		a.path = nil
		a.moveTo(p)
	}
}

// Follow moves a wireless node along a path, which is asked for the present place whenever any node transmits.
// Nil leaves the node where its path has brought it by now.
func (n *Node[T]) Follow(path func(now time.Duration) Point) {
	if a := n.antenna("Follow"); a != nil {
		a.follow()
		if a.path = path; !a.mobile {
			a.mobile, a.air.mobile = true, append(a.air.mobile, a)
		}
	}
}

// SetPower sets a wireless node's transmit power in W, from its next transmission on.
func (n *Node[T]) SetPower(watts float64) {
	if err := checkPower("power", watts); err != nil {
		n.station.fail(err)
	} else if a := n.antenna("SetPower"); a != nil {
		a.power = watts
	}
}

// SetBattery has each transmission of a wireless node take its power times its duration from a battery, as it starts.
// While the battery is empty, the node is neither heard nor reached.
func (n *Node[T]) SetBattery(b *timing.Battery) {
	if a := n.antenna("SetBattery"); a != nil {
		a.battery = b
	}
}

// Energy returns what a wireless node has radiated so far in J, counting each transmission at its start.
func (n *Node[T]) Energy() float64 {
	if a := n.antenna("Energy"); a != nil {
		return a.energy
	}
	return 0
}
