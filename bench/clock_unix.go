//go:build linux || darwin

package main

import "golang.org/x/sys/unix"

// processorSeconds returns the processor time of all this process's threads.
func processorSeconds() float64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now); err != nil {
		return wallSeconds()
	}
	return float64(now.Nano()) / 1e9
}
