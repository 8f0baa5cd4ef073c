package realtime

import (
	"fmt"
	"strings"
	"time"
)

// Report says how a loop went.
type Report struct {
	Period  time.Duration
	Overrun Policy
	// Cycles counts those that ran, Overruns those of them that ended after the
	// next was due, and Skipped those that were left out.
	Cycles, Overruns, Skipped int64
	// Jitter is how late each sleep ended. A cycle that catches up has not slept,
	// and is not in it. Compute is the time in the loop's function.
	Jitter, Compute Histogram
	// Priority, Memory and Affinity answer [Options.Priority], LockMemory and CPUs.
	Priority, Memory, Affinity Grant
}

// Grant is the system's answer to a request.
type Grant struct {
	Asked, Got bool
	// Detail says what was got, or else why not and what to try.
	Detail string
}

// String gives the answer in words.
func (g Grant) String() string {
	switch {
	case !g.Asked:
		return "not asked for"
	case g.Got:
		return "got " + g.Detail
	}
	return "refused: " + g.Detail
}

// String gives the report in a few lines, for people to read.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "cycles:    %d of %v\n", r.Cycles, r.Period)
	fmt.Fprintf(&text, "overruns:  %d (policy %v, %d cycles skipped)\n", r.Overruns, r.Overrun, r.Skipped)
	fmt.Fprintf(&text, "jitter:    %v\ncompute:   %v\n", &r.Jitter, &r.Compute)
	fmt.Fprintf(&text, "priority:  %v\nmemory:    %v\naffinity:  %v", r.Priority, r.Memory, r.Affinity)
	return text.String()
}
