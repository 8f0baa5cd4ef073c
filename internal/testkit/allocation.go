// Package testkit holds what the tests of many packages share.
package testkit

import (
	"runtime"
	"testing"
)

// NoAllocation fails the test if f allocates.
//
// The runtime counts allocations for the whole process, so its own background
// work, or a cleanup left by another test, can add to one measurement. Code that
// allocates does so in every measurement, and so the least of several counts.
func NoAllocation(t testing.TB, f func()) {
	t.Helper()
	const attempts, calls = 10, 20
	least := 0.0
	for attempt := range attempts {
		count := testing.AllocsPerRun(1, func() {
			for range calls {
				f()
			}
		})
		if count == 0 {
			return
		}
		if attempt == 0 || count < least {
			least = count
		}
		runtime.GC()
	}
	t.Errorf("%g allocations in %d calls, want none", least, calls)
}
