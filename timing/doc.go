// Package timing simulates real-time kernels around continuous plants, to show what
// scheduling and delay do to a control loop.
//
// A [World] runs events in the order of their time, a [time.Duration] since its start.
// The same seed gives the same run, and a run in its steady state does not allocate.
// A world and all that is in it are for one goroutine at a time.
//
// A [Kernel] schedules tasks, which are ordinary Go functions: their code takes no time, except where it
// calls [Job.Execute], sleeps or waits. A [Plant] is sampled and driven at the exact instants of those calls.
// Package mbs/timing/network connects kernels, mbs/timing/plot draws a run, and mbs/timing/live runs a task
// against the clock. See docs/timing.md.
//
// Constructors return no error. A bad setting fails the world, and [World.Run] reports it.
package timing
