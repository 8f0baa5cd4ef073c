//go:build !linux && !darwin

package main

// processorSeconds falls back on the wall clock, as no fine processor clock is at hand.
func processorSeconds() float64 { return wallSeconds() }
