package main

import (
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	client = iota + 1
	server
)

const (
	segmentBytes = 1460
	headerBytes  = 58 // TCP, IP and Ethernet
	mostInFlight = 64 // segments: the receiver's window
	handling     = 20 * time.Microsecond
	// The bounds of the retransmission timeout. RFC 6298 starts it at 1 s and keeps it above that; Linux's floor is 200 ms.
	shortestTimeout, firstTimeout, longestTimeout = 200 * time.Millisecond, time.Second, time.Minute
)

// segment is a packet. Numbers count segments, where real TCP counts bytes. Number 0 is the SYN, which carries no data.
type segment struct {
	number int // of this segment, or in an acknowledgement of the next one wanted
	data   []byte
}

func (s segment) bits() int { return 8 * (headerBytes + len(s.data)) }

// sender has the congestion control of NewReno (RFC 5681 and 6582) and the timer of RFC 6298.
type sender struct {
	node   *network.Node[segment]
	kernel *timing.Kernel
	timer  *timing.Timer
	file   []byte

	oldest, next, highest int     // the first not acknowledged, the one to send, and the first never sent
	window, threshold     float64 // in segments
	duplicates            int
	recovering            bool
	recoverTo             int

	timed                     int // the segment whose round trip is being measured, or -1
	timedAt                   time.Duration
	smoothed, spread, timeout time.Duration

	retransmissions, timeouts int
	track                     *timing.Track
}

func newSender(w *timing.World, node *network.Node[segment], file []byte) *sender {
	s := &sender{node: node, kernel: w.NewKernel(timing.KernelOptions{Name: "client"}), file: file,
		window: 1, threshold: mostInFlight, timed: -1, timeout: firstTimeout, track: w.Track("tcp", "window")}
	task := func(name string, body func()) func() {
		return s.kernel.NewTask(timing.TaskOptions{Name: name}, func(j *timing.Job) {
			j.Execute(handling)
			body()
			s.fill()
			s.track.Value(s.window)
		}).Release
	}
	s.timer = s.kernel.NewTimer(task("timeout", s.expire))
	node.Notify(task("acknowledgement", func() {
		f, _ := node.Receive()
		s.acknowledged(f.Payload.number)
	}))
	task("connect", func() {})()
	return s
}

// fill sends what the window allows.
func (s *sender) fill() {
	for ; (s.next-1)*segmentBytes < len(s.file) && s.next < s.oldest+min(int(s.window), mostInFlight); s.next++ {
		s.transmit(s.next)
	}
}

func (s *sender) transmit(number int) {
	if number < s.highest {
		s.retransmissions++
		s.timed = -1 // Karn's rule: the acknowledgement might be for either copy
	} else if s.highest = number + 1; s.timed < 0 {
		s.timed, s.timedAt = number, s.kernel.Now()
	}
	out := segment{number, s.file[max(number-1, 0)*segmentBytes : min(number*segmentBytes, len(s.file))]}
	if s.node.Send(server, out.bits(), out); !s.timer.Pending() {
		s.timer.Set(s.kernel.Now()+s.timeout, 0)
	}
}

func (s *sender) acknowledged(wanted int) {
	if wanted <= s.oldest {
		s.duplicate()
		return
	}
	if s.timed >= 0 && wanted > s.timed {
		s.measure(s.kernel.Now() - s.timedAt)
	}
	gained := float64(wanted - s.oldest)
	s.oldest, s.next, s.duplicates = wanted, max(s.next, wanted), 0
	if s.timer.Cancel(); s.oldest < s.next {
		s.timer.Set(s.kernel.Now()+s.timeout, 0)
	}
	switch {
	case s.recovering && wanted < s.recoverTo: // a further segment of that window was lost
		s.window = max(s.window-gained+1, 1)
		s.transmit(wanted)
	case s.recovering:
		s.recovering, s.window = false, s.threshold
	case s.window < s.threshold:
		s.window++
	default:
		s.window = min(s.window+1/s.window, mostInFlight)
	}
}

func (s *sender) duplicate() {
	if s.duplicates++; s.recovering {
		s.window++
	} else if s.duplicates == 3 && s.oldest >= s.recoverTo && s.oldest < s.next {
		s.halve()
		s.recovering, s.window = true, s.threshold+3
		s.transmit(s.oldest)
	}
}

func (s *sender) halve() { s.threshold, s.recoverTo = max(float64(s.next-s.oldest)/2, 2), s.highest }

func (s *sender) expire() {
	s.timeouts++
	s.halve()
	s.recovering, s.window, s.next, s.timeout = false, 1, s.oldest, min(2*s.timeout, longestTimeout)
}

func (s *sender) measure(trip time.Duration) {
	if s.timed = -1; s.smoothed == 0 {
		s.smoothed, s.spread = trip, trip/2
	} else {
		s.spread += ((s.smoothed - trip).Abs() - s.spread) / 4
		s.smoothed += (trip - s.smoothed) / 8
	}
	s.timeout = min(max(s.smoothed+4*s.spread, shortestTimeout), longestTimeout)
}

// receiver puts segments in order, and acknowledges each one.
type receiver struct {
	file     []byte
	finished time.Duration // when file last grew
}

func newReceiver(w *timing.World, node *network.Node[segment]) *receiver {
	r, kernel, track := &receiver{}, w.NewKernel(timing.KernelOptions{Name: "server"}), w.Track("tcp", "received")
	inbox := timing.NewMailbox[network.Frame[segment]](kernel, "segments", mostInFlight)
	node.PostTo(inbox)
	kernel.NewTask(timing.TaskOptions{Name: "receive", Daemon: true}, func(j *timing.Job) {
		wanted, early := 0, map[int][]byte{}
		for {
			in := inbox.Fetch(j).Payload
			if j.Execute(handling); in.number >= wanted {
				early[in.number] = in.data
			}
			for data, ok := early[wanted]; ok; data, ok = early[wanted] {
				delete(early, wanted)
				r.file, r.finished = append(r.file, data...), j.Now()
				wanted++
			}
			track.Value(float64(len(r.file)) / 1e6)
			ack := segment{number: wanted}
			node.Send(client, ack.bits(), ack)
		}
	}).Release()
	return r
}
