package view

import (
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/internal/core"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/model/yaml"
)

func start(t *testing.T, m *model.Model) (*mbs.Simulator, *Recorder) {
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	r, err := NewRecorder(sim)
	require.NoError(t, err)
	return sim, r
}

func double(v []float32) r3.Vec { return r3.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }

func (f frame) place(m bodyMark) r3.Vec {
	if m.Body < 0 {
		return double(m.At[:])
	}
	p := f.poses[poseLen*m.Body:]
	turn := r3.Rotation{Imag: float64(p[3]), Jmag: float64(p[4]), Kmag: float64(p[5]), Real: float64(p[6])}
	return r3.Add(double(p), turn.Rotate(double(m.At[:])))
}

// The page's joints stay closed only if both of their bodies have the right pose.
func TestJointsStayClosedAndTheMotionUnchanged(t *testing.T) {
	for _, path := range []string{
		"testdata/andrews.yaml", "testdata/bricard.yaml", "testdata/spatial-slider-crank.yaml", "testdata/flyball.yaml",
		"examples/delta/delta.yaml", "examples/excavator/excavator.yaml",
	} {
		m, err := yaml.Load(testkit.Path(path))
		require.NoError(t, err)
		sim, r := start(t, m)
		alone := sim.Clone()
		for range 40 {
			require.NoError(t, sim.StepTo(sim.Time()+50*sim.StepSize()))
			require.NoError(t, alone.StepTo(sim.Time()))
			require.NoError(t, r.Record())
		}
		assert.Equal(t, (*core.Simulator)(alone).State(), (*core.Simulator)(sim).State(), path)

		d, err := newDrawing(r.sim)
		require.NoError(t, err)
		f := r.frames[len(r.frames)-1]
		for _, j := range d.Joints {
			gap := r3.Sub(f.place(r.scene.mark(j.First.Body, d.vector(j.First.Origin))), f.place(r.scene.mark(j.Second.Body, d.vector(j.Second.Origin))))
			if slides := j.Type == mechanism.Prismatic || j.Type == mechanism.Cylindrical; !slides && j.Type != mechanism.Distance {
				assert.Less(t, r3.Norm(gap), 1e-3*r.scene.Thickness, "%s", j.Source)
			}
		}
	}
}

// A rod that is let go level loads its pivot with a quarter of its weight.
func TestReactionOfAFallingRod(t *testing.T) {
	m := model.New("")
	m.Gravity = model.Vec(0, -10)
	m.Body("rod", model.Rod("2", model.Vec(0, 0), model.Vec(1, 0)))
	m.Joint("a pivot", model.Pin(model.Ground, "rod", model.Vec(0, 0)))
	sim, r := start(t, m)
	assert.ErrorContains(t, r.WriteHTML(io.Discard), "nothing has been recorded")
	require.NoError(t, r.Record())
	assert.InDeltaSlice(t, []float32{0, 5, 0}, r.frames[0].forces, 1e-5)

	require.NoError(t, sim.Step())
	require.NoError(t, r.Record())
	require.NoError(t, sim.Reset())
	assert.ErrorContains(t, r.Record(), "went back")
}

func TestThinningKeepsPeaksAndTheEnd(t *testing.T) {
	m := model.New("")
	m.Body("bob", model.Body{Mass: "1", Center: model.Vec(0, 0)})
	m.Initial("der(bob.x) = 2")
	m.Output("spike", "if(abs(t - 0.777) < 1e-4, 9, 0)")
	m.Output("gap", "sqrt(t - 0.0005)")
	sim, r := start(t, m)
	require.NoError(t, r.Record())
	for range 20_003 {
		require.NoError(t, sim.Step())
		require.NoError(t, r.Record())
	}
	frames := r.allFrames()
	assert.Len(t, frames, 2502, "every eighth record, and the last")
	assert.InDelta(t, 40.006, frames[len(frames)-1].poses[0], 1e-4)
	assert.True(t, math.IsNaN(frames[0].values[1]))
	peak := slices.IndexFunc(frames, func(f frame) bool { return f.extremes[0].high == 9 })
	require.Positive(t, peak)
	assert.InDelta(t, 0.784, frames[peak].time, 1e-9)
}

func TestShapesFromInertiaAndRolling(t *testing.T) {
	m := model.New("")
	m.Body("brick", model.Body{Mass: "12", Center: model.Vec(5, 0, 0), Inertia: model.Vec(4+1, 9+1, 9+4)})
	m.Body("wheel", model.Body{Mass: "1", Center: model.Vec(0, 0, 0.3), Inertia: model.Vec(1, 2, 1)})
	m.Joint("tyre", model.Joint{Type: "rolling", Bodies: [2]string{model.Ground, "wheel"}, At: "[0, 0, 0.3]", Axis: "[0, 2, 0]", Radius: "0.3"})
	_, r := start(t, m)
	edges := func(body int) (lengths []float64) {
		for _, axis := range r.scene.Parts[slices.IndexFunc(r.scene.Parts, func(p part) bool { return p.Body == body })].Axes {
			lengths = append(lengths, r3.Norm(double(axis[:])))
		}
		return lengths
	}
	assert.InDeltaSlice(t, []float64{3, 2, 1}, edges(0), 1e-6)
	assert.InDeltaSlice(t, []float64{0.6, 0.6}, edges(1)[:2], 1e-6)
}
