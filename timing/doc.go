// Package timing simulates real-time kernels around continuous plants, to show what
// scheduling and delay do to a control loop.
//
// A [World] runs events in the order of their time, a [time.Duration] since its start.
// The same seed gives the same run, and a run in its steady state does not allocate.
// A world and all that is in it are for one goroutine at a time.
//
// Constructors return no error. A bad setting fails the world, and [World.Run] reports it.
package timing
