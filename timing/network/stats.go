package network

import "time"

// Stats counts what became of the frames that a node sent. Sent - Delivered - Lost are still under way.
type Stats struct {
	// Sent frames were accepted; Refused ones found the sender's queue full.
	Sent, Refused int64
	// Delivered frames have reached at least one receiver, and DeliveredBits is their length before padding.
	Delivered, DeliveredBits int64
	// Lost frames have reached nobody, and never will.
	Lost int64
	// Collisions counts transmissions that another one spoiled, and Retries those that repeated an earlier one.
	Collisions, Retries int64
	// Airtime is the time spent transmitting, up to the end of the last transmission.
	Airtime time.Duration
	// MeanLatency and WorstLatency run from sending to the first delivery.
	MeanLatency, WorstLatency time.Duration
}

type tally struct {
	Stats
	latency float64 // the sum, in ns
}

func (s *tally) deliver(bits int, latency time.Duration) {
	s.add(tally{Stats{Delivered: 1, DeliveredBits: int64(bits), WorstLatency: latency}, float64(latency)})
}

func (s *tally) add(other tally) {
	s.Sent += other.Sent
	s.Refused += other.Refused
	s.Delivered += other.Delivered
	s.DeliveredBits += other.DeliveredBits
	s.Lost += other.Lost
	s.Collisions += other.Collisions
	s.Retries += other.Retries
	s.Airtime += other.Airtime
	s.WorstLatency = max(s.WorstLatency, other.WorstLatency)
	s.latency += other.latency
	if s.Delivered > 0 {
		s.MeanLatency = time.Duration(s.latency/float64(s.Delivered) + 0.5)
	}
}
