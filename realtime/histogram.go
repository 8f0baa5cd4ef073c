package realtime

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"time"
)

// Each doubling of the duration is cut into 2^fineBits equal bins.
const (
	fineBits = 6
	bins     = (64 - fineBits) << fineBits
)

// Histogram counts durations of any size in fixed memory, in bins no wider than
// 1/64 of their value. The zero value is empty. It is for one goroutine at a time.
type Histogram struct {
	counts [bins]int64
	count  int64
	sum    float64
	most   time.Duration
}

// Bin holds Count durations, from Low to High inclusive.
type Bin struct {
	Low, High time.Duration
	Count     int64
}

// Add counts a duration. A negative one counts as zero.
func (h *Histogram) Add(d time.Duration) {
	d = max(d, 0)
	shift := max(bits.Len64(uint64(d))-fineBits-1, 0)
	h.counts[shift<<fineBits+int(d>>shift)]++
	h.count, h.sum, h.most = h.count+1, h.sum+float64(d), max(h.most, d)
}

// Count returns the number of durations.
func (h *Histogram) Count() int64 { return h.count }

// Max returns the longest duration exactly, or 0 if there is none.
func (h *Histogram) Max() time.Duration { return h.most }

// Mean returns the mean of the durations themselves, not of their bins, or 0 if there is none.
func (h *Histogram) Mean() time.Duration {
	if mean := h.sum / float64(max(h.count, 1)); mean < float64(h.most) {
		return time.Duration(math.Round(mean))
	}
	return h.most
}

// Quantile returns a duration that the share q of all do not exceed, such as 0.999.
// It is never below the exact quantile, and at most 1/64 above it.
func (h *Histogram) Quantile(q float64) time.Duration {
	left := q * float64(h.count)
	for bin := range h.Bins() {
		if left -= float64(bin.Count); left <= 0 {
			return min(bin.High, h.most)
		}
	}
	return h.most
}

// Bins yields the bins that are not empty, shortest first.
func (h *Histogram) Bins() iter.Seq[Bin] {
	return func(yield func(Bin) bool) {
		for i, count := range &h.counts {
			shift := max(i>>fineBits-1, 0)
			low := time.Duration(i-shift<<fineBits) << shift
			if count > 0 && !yield(Bin{Low: low, High: low + (1<<shift - 1), Count: count}) {
				return
			}
		}
	}
}

// String gives the mean, three quantiles and the maximum, in µs. Its receiver is a
// value, so that a report's histograms print as they are.
func (h Histogram) String() string {
	µs := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	return fmt.Sprintf("mean %.1f, median %.1f, 99%% %.1f, 99.9%% %.1f, max %.1f µs",
		µs(h.Mean()), µs(h.Quantile(0.5)), µs(h.Quantile(0.99)), µs(h.Quantile(0.999)), µs(h.most))
}
