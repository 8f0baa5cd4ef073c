package realtime_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/realtime"
)

func TestHistogramAgreesWithSorting(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64Min(0), 1, 200).Draw(t, "values")
		q := rapid.Float64Range(0, 1).Draw(t, "q")
		var h realtime.Histogram
		mean := 0.0
		for _, v := range values {
			h.Add(time.Duration(v))
			mean += float64(v) / float64(len(values))
		}
		slices.Sort(values)
		exact := time.Duration(values[max(int(math.Ceil(q*float64(len(values))))-1, 0)])
		require.GreaterOrEqual(t, h.Quantile(q), exact)
		require.LessOrEqual(t, h.Quantile(q)-exact, exact/64)
		require.EqualValues(t, values[len(values)-1], h.Max())
		require.InDelta(t, mean, float64(h.Mean()), 1+1e-12*mean)
		for bin := range h.Bins() {
			require.LessOrEqual(t, int64(bin.Low), values[0])
			require.GreaterOrEqual(t, int64(bin.High), values[bin.Count-1])
			values = values[bin.Count:]
		}
		require.Empty(t, values)
	})
}

func TestEmptyHistogram(t *testing.T) {
	var h realtime.Histogram
	require.Equal(t, "mean 0.0, median 0.0, 99% 0.0, 99.9% 0.0, max 0.0 µs", h.String())
}

func TestHistogramPrintsAsAValue(t *testing.T) {
	var report realtime.Report
	report.Jitter.Add(3 * time.Microsecond)
	require.Equal(t, "mean 3.0, median 3.0, 99% 3.0, 99.9% 3.0, max 3.0 µs", fmt.Sprint(report.Jitter))
}
