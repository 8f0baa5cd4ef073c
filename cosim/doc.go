// Package cosim couples subsystems that step at their own rates.
//
// A [Subsystem] is a simulator ([FromSimulator]), Go code ([FromODE], [FromFunc]) or
// anything else with two methods. A [System] names the subsystems, gives each a step
// and connects their signals. A [Master] runs it. The coupling is explicit: no step
// is repeated, and over each step an input follows a polynomial through the samples
// of its source. A [Bond] measures the energy that this creates or destroys, and
// [Recommend] tries the schemes against one another.
//
// Times are in s. The master does not allocate while it steps, and its results depend
// neither on goroutines nor on where a run is paused.
package cosim
