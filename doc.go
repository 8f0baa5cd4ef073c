// Package mbs simulates mechanisms, closed loops included, by compiling each
// model into a small program for one time step and running that program as
// machine code in the same process.
//
// Describe a mechanism with package [mbs/model], or load one with
// [mbs/model/yaml], and pass it to [New]. The zero [Options] need no tuning:
// there are no loops to cut, redundant joints to remove or units to scale.
//
// A [System] is a compiled model. It is immutable, and goroutines may share it.
// A [Simulator] is a System and one state, for one goroutine at a time.
//
// # Guarantees
//
// Units are SI and angles are in radians. A step does not allocate, and has a
// bound on its work. A step that fails leaves the state as it was, and its error
// says when, and at which part of the model. Outputs belong to the present time
// and inputs, cost nothing until read, and are never NaN. A copy of the state
// replays bit for bit on the same machine.
package mbs
