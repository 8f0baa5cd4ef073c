package mbs_test

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/linalg"
)

// motorPendulum compiles that reference model, after replacing pairs of texts in it.
func motorPendulum(t testing.TB, options mbs.Options, pairs ...string) *mbs.Simulator {
	text, err := os.ReadFile(testkit.Path("testdata", "motor-pendulum.yaml"))
	require.NoError(t, err)
	return simulate(t, strings.NewReplacer(pairs...).Replace(string(text)), options)
}

func TestSavedStateReplays(t *testing.T) {
	options := mbs.Options{Integrator: integrator.GeneralizedAlpha{Rho: 0.7}}
	sim := motorPendulum(t, options)
	require.NoError(t, sim.SetParameter("kp", 7))
	require.NoError(t, sim.StepTo(0.3))
	input(t, sim, "target").SetMotion(1, 2, 3)
	data, err := sim.MarshalBinary()
	require.NoError(t, err)

	twin := motorPendulum(t, options, "R: 2,", "R: 5,", "mass: 1.2", "mass:   12/10")
	options.Engine, options.Solver, options.Step = mbs.Portable, linalg.Dense{}, 0.01
	elsewhere := motorPendulum(t, options)
	for _, s := range []*mbs.Simulator{twin, elsewhere, sim} {
		require.NoError(t, s.UnmarshalBinary(data))
		require.NoError(t, s.StepTo(0.6))
	}
	require.Equal(t, must(sim.MarshalBinary()), must(twin.MarshalBinary()))
	require.InDelta(t, read(t, sim, "angle"), read(t, elsewhere, "angle"), 1e-9)
}

func TestSavedStateIsRefused(t *testing.T) {
	sim := motorPendulum(t, mbs.Options{})
	require.NoError(t, sim.StepTo(0.1))
	data := must(sim.MarshalBinary())
	for want, other := range map[string]*mbs.Simulator{
		"of another model":  motorPendulum(t, mbs.Options{}, "arm", "lever"),
		"masses differ":     motorPendulum(t, mbs.Options{}, "mass: 1.2", "mass: 1.21"),
		"dimensions differ": motorPendulum(t, mbs.Options{}, "-0.5]", "-0.6]"),
		"forces differ":     motorPendulum(t, mbs.Options{}, "- friction", "- 2*friction"),
		"equations differ":  motorPendulum(t, mbs.Options{}, "- R*", "- 2*R*"),
		"another method":    motorPendulum(t, mbs.Options{Coordinates: coords.Mixed{}}),
		"other outputs":     motorPendulum(t, mbs.Options{}, "fy: pivot.fy", "turn: arm.angle"),
	} {
		require.ErrorContains(t, other.UnmarshalBinary(data), want)
		require.Zero(t, other.Time())
	}
	for i := range data {
		require.Error(t, sim.UnmarshalBinary(data[:i]))
		damaged := slices.Clone(data)
		damaged[i] ^= 0x10
		require.Error(t, sim.UnmarshalBinary(damaged))
	}
	require.ErrorContains(t, sim.UnmarshalBinary([]byte("MBSSTATE\x02\x00\x00\x00")), "later release")
	require.Error(t, new(mbs.Simulator).UnmarshalBinary(data))
}

// The file holds the reference case at t = 1 s, in version 1. It must open in every release.
func TestSavedStateOfVersion1(t *testing.T) {
	c, sim := referenceCase(t, "motor-pendulum"), motorPendulum(t, mbs.Options{})
	require.NoError(t, sim.UnmarshalBinary(must(os.ReadFile(testkit.Path("testdata", "motor-pendulum-v1.state")))))
	require.Equal(t, 1.0, sim.Time())
	c.Rows = c.Rows[50:]
	c.Compare(t, follow(t, sim, c))
}

// The checksum is made right, so that the checks behind it are reached.
func FuzzUnmarshalBinary(f *testing.F) {
	sim := motorPendulum(f, mbs.Options{})
	data := must(sim.MarshalBinary())
	f.Add(data[:len(data)-4])
	f.Add(data[:70])
	f.Fuzz(func(t *testing.T, body []byte) {
		before := must(sim.MarshalBinary())
		if sim.UnmarshalBinary(binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))) != nil {
			require.Equal(t, before, must(sim.MarshalBinary()))
			return
		}
		_ = sim.Step() // it may fail, and must not panic or hang
		_ = sim.Outputs(make([]float64, 5))
	})
}
