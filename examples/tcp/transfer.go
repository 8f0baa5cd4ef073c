package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	rate     = 10e6 // bit/s
	patience = time.Hour
)

type result struct {
	Seconds         float64 `json:"seconds"`
	GoodputMbit     float64 `json:"goodput_mbit_s"`
	FramesLost      int64   `json:"frames_lost"`
	Retransmissions int     `json:"retransmissions"`
	Timeouts        int     `json:"timeouts"`
}

// transfer sends a file of random bytes over a link that loses frames and delays them, both ways, and checks the copy.
func transfer(w *timing.World, size int, loss float64, delay time.Duration) (result, error) {
	file, random := make([]byte, 0, size+8), w.Rand("file")
	for len(file) < size {
		file = binary.LittleEndian.AppendUint64(file, random.Uint64())
	}
	file = file[:size]
	link := network.New[segment](w, network.Options{Protocol: network.Switched{}, Rate: rate, MinBits: 512, Loss: loss, PostDelay: delay,
		Nodes: 2, NodeNames: []string{"client", "server"}})
	from, to := newSender(w, link.Node(client), file), newReceiver(w, link.Node(server))
	for len(to.file) < size && w.Now() < patience {
		if err := w.Run(w.Now() + 100*time.Millisecond); err != nil {
			return result{}, err
		}
	}
	if !bytes.Equal(file, to.file) {
		return result{}, fmt.Errorf("after %v the copy is incomplete or wrong, with %d of %d bytes; try a smaller -loss, -delay or -bytes", w.Now(), len(to.file), size)
	}
	seconds := to.finished.Seconds()
	return result{seconds, 8e-6 * float64(size) / seconds, link.Stats().Lost, from.retransmissions, from.timeouts}, nil
}
