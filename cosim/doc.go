// Package cosim couples subsystems that step at their own rates.
package cosim
