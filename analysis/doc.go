// Package analysis answers questions about a mechanism without simulating it, or
// by simulating it many times: linear models and their modes, static equilibrium,
// trim, inverse kinematics and dynamics, and parameters that fit measurements.
//
// Everything starts from the present state of an [mbs.Simulator], and works in
// the independent coordinates of [mbs.Simulator.Independent]: positions z, speeds w
// and first-order states x. Derivatives are exact, and taken through the
// constraints. Units are SI. A function that fails leaves the simulator as it was.
//
// The first use of an analysis on an [mbs.System] compiles a program, which later
// ones share.
package analysis
