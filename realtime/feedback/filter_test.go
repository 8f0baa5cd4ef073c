package feedback

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
)

func TestEncoderFollowsAnyNumberOfWraps(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		e := Encoder{CountsPerTurn: 4096, Bits: rapid.IntRange(2, 32).Draw(t, "bits"), Center: rapid.Uint32().Draw(t, "center")}
		u, err := newUnwrapper(e)
		require.NoError(t, err)
		half, total := int64(1)<<(e.Bits-1), int64(0)
		for _, move := range rapid.SliceOf(rapid.Int64Range(1-half, half-1)).Draw(t, "moves") {
			total += move
			count := uint32((int64(e.Center) + total) & (2*half - 1))
			require.InDelta(t, float64(total)/4096, u.angle(count)/(2*math.Pi), 1e-6)
		}
	})
}

// A parabola has no jerk, so the filter follows it without lag, however uneven the samples.
func TestFilterIsExactOnAParabola(t *testing.T) {
	truth, random := Motion{1, -4, 30}, rand.New(rand.NewPCG(1, 1))
	f := filter{omega: 250, h: 1e-3}
	f.restart(truth.Angle)
	for range 300 {
		dt := 1e-3 * float64(1+random.IntN(4))
		truth = truth.after(dt)
		f.update(dt, truth.Angle)
	}
	assert.InDelta(t, truth.Angle, f.estimate.Angle, 1e-12)
	assert.InDelta(t, truth.Rate, f.estimate.Rate, 1e-9)
	assert.InDelta(t, truth.Acceleration, f.estimate.Acceleration, 1e-7)
}

// In continuous time the acceleration is the true one through a Butterworth filter,
// ω³/(s³ + 2ωs² + 2ω²s + ω³), whose gain is 1/√(1 + (Ω/ω)⁶). Sampling adds under 1% here.
func TestFilterHasItsBandwidth(t *testing.T) {
	const h, bandwidth = 1e-3, 20
	for _, hertz := range []float64{2, 20, 40} {
		f, w := filter{omega: 2 * math.Pi * bandwidth, h: h}, 2*math.Pi*hertz
		f.restart(0)
		var amplitude complex128
		for i := 1.0; i <= 2000; i++ {
			if f.update(h, math.Sin(w*i*h)); i > 1000 {
				amplitude += cmplx.Rect(f.estimate.Acceleration/500, w*i*h)
			}
		}
		assert.InEpsilon(t, 1/math.Sqrt(1+math.Pow(hertz/bandwidth, 6)), cmplx.Abs(amplitude)/(w*w), 0.01, "%g Hz", hertz)
	}
}
