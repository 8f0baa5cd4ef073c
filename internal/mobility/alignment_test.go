package mobility_test

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/model"
)

func TestTrueLoopsInAnySetting(t *testing.T) {
	for _, l := range loops {
		var want float64
		for n, s := range settings {
			sim := start(t, l.build(t, 0, s), mbs.Options{})
			summary := sim.System().Summary()
			assert.Equal(t, [2]int{1, l.redundant}, [2]int{summary.Freedom, summary.Redundant}, "%s in %v", l.name, s)
			assert.Empty(t, summary.Warnings, "%s in %v", l.name, s)
			got := outputsAt(t, sim, 1)[0]
			if n == 0 {
				want = got
			}
			assert.Greater(t, got, 0.05, l.name)
			assert.InDelta(t, want, got, 1e-6, "%s in %v", l.name, s)
		}
	}
}

var howFar = regexp.MustCompile(`misaligned by about (\S+) of its size`)

func TestMisalignmentIsNamed(t *testing.T) {
	for _, l := range loops {
		for _, s := range settings {
			for _, d := range []float64{1e-9, 1e-7, 1e-5, 1e-3, 1e-2} {
				report := analyze(t, l.build(t, d, s))
				require.Len(t, report.Misaligned, 1, "%s in %v, off by %g", l.name, s, d)
				remark := report.Misaligned[0]
				size, err := strconv.ParseFloat(howFar.FindStringSubmatch(remark.Reason)[1], 64)
				require.NoError(t, err)
				assert.InDelta(t, math.Log10(d)-0.5, math.Log10(size), 0.8, remark.Error())
				if l.culprit != "" {
					assert.Equal(t, "m."+l.culprit, remark.Source.Name)
					assert.Contains(t, remark.Reason, fmt.Sprintf("axis is %.2g rad off", d))
				}
			}
		}
	}
}

func TestUnnamedMisalignmentIsHarmless(t *testing.T) {
	duration := 5.0
	if testkit.Thorough() {
		duration = 100
	}
	for _, l := range loops {
		want := outputsAt(t, start(t, l.build(t, 0, settings[0]), mbs.Options{}), duration)[0]
		for _, d := range []float64{1e-12, 1e-11, 1e-10} {
			sim := start(t, l.build(t, d, settings[0]), mbs.Options{})
			if len(sim.System().Summary().Warnings) == 0 {
				assert.InDelta(t, want, outputsAt(t, sim, duration)[0], 1e-4, "%s, off by %g", l.name, d)
			}
		}
	}
}

// Bricard's mechanism as an export gives it: turned, and written with few decimals.
func TestRoundedBricard(t *testing.T) {
	corners := []r3.Vec{{}, {X: 1}, {X: 1, Y: -1}, {X: 1, Y: -1, Z: 1}, {Y: -1, Z: 1}, {Z: 1}}
	axes := []r3.Vec{{Y: 1}, {Z: 1}, {X: 1}}
	want := outputsAt(t, start(t, parse(t, "parameters: {s: 1}"+bricard("[s, -s, 0]", "[1, 0, 0]")), mbs.Options{}), 3)
	for decimals := 2; decimals <= 9; decimals++ {
		for turn := range 5 {
			write := func(v r3.Vec) model.Expr {
				v = r3.Rotate(v, 0.4+float64(turn), r3.Vec{X: 1, Y: 2, Z: 4})
				return model.Expr(fmt.Sprintf("[%.*f, %.*f, %.*f]", decimals, v.X, decimals, v.Y, decimals, v.Z))
			}
			m, last := model.New("Bricard"), model.Ground
			for i, corner := range corners {
				bar := model.Ground
				if i < 5 {
					bar = fmt.Sprint("bar", i)
					m.Body(bar, model.Rod("1", write(corner), write(corners[i+1])))
				}
				m.Joint(fmt.Sprint("hinge", i), model.Revolute(last, bar, write(corner), write(axes[i%3])))
				last = bar
			}
			if len(analyze(t, m).Misaligned) == 0 { // rounding can keep the symmetry that lets it move
				m.Force("push", model.Actuator("hinge0", "4*(0.4 - hinge0.angle)"))
				m.Output("motion", "hinge0.angle")
				got := outputsAt(t, start(t, m, mbs.Options{}), 3)
				assert.InDeltaSlice(t, want, got, 1e-5+10*math.Pow10(-decimals), "%d decimals, turn %d", decimals, turn)
			}
		}
	}
}

func TestFailuresBlameTheMisalignedJoint(t *testing.T) {
	for _, more := range []string{"\ninitial: [der(low.angle) = 1]", "\ninitial: [low.angle = 1]", "\nconstraints: {drive: low.angle = t^3}"} {
		sim, err := mbs.New(parse(t, "parameters: {s: 1}"+door("[1e-3, 0, 1]", "[0, 0, 2]")+more), mbs.Options{})
		if err == nil {
			require.Len(t, sim.System().Summary().Warnings, 1)
			err = sim.StepTo(2)
		}
		var failure *mbs.SimulationError
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, "high", failure.Culprit.Name)
		assert.Contains(t, failure.Reason, `joints "low" and "high" is misaligned`)
	}
}

func TestParametersCannotMisalignInSilence(t *testing.T) {
	for n, l := range loops {
		sim := start(t, l.build(t, 0, settings[n%len(settings)]), mbs.Options{})
		require.NoError(t, sim.SetParameter("m.s", 1.5*settings[n%len(settings)].size), l.name)
		assert.ErrorContains(t, sim.SetParameter("m.d", 1e-3), "set the parameter before compiling", l.name)
	}
}

// polygon returns rods pinned end to end, from the ground to the ground.
func polygon(spatial bool, corners ...[2]float64) *model.Model {
	m, last := model.New("polygon"), model.Ground
	at := func(i int) model.Expr {
		if spatial {
			return model.Vec(corners[i][0], corners[i][1], 0)
		}
		return model.Vec(corners[i][:]...)
	}
	for i := range corners {
		rod := model.Ground
		if i+1 < len(corners) {
			rod = fmt.Sprint("rod", i)
			m.Body(rod, model.Rod(model.Number(math.Pow(1e3, float64(i%3))), at(i), at(i+1)))
		}
		if pin := m.Joint(fmt.Sprint("pin", i), model.Pin(last, rod, at(i))); spatial {
			pin.Axis = model.Vec(0, 0, 1)
		}
		last = rod
	}
	return m
}

func TestNoFalseAlarms(t *testing.T) {
	for _, e := range []float64{1e-5, 1e-4, 1e-3, 1e-2, 0.03, 0.1, 0.3} {
		c, s := math.Cos(e), math.Sin(e)
		for name, shape := range map[string]struct {
			freedom int
			corners [][2]float64
		}{
			"nearly flat parallelogram":      {1, [][2]float64{{0, 0}, {c, s}, {2 + c, s}, {2, 0}}},
			"nearly flat long parallelogram": {1, [][2]float64{{0, 0}, {c, s}, {30 + c, s}, {30, 0}}},
			"nearly taut four-bar":           {1, [][2]float64{{0, 0}, {1, e}, {2, e}, {3, 0}}},
			"nearly flat triangle":           {0, [][2]float64{{0, 0}, {1, e}, {3, 0}}},
			"nearly folded triangle":         {0, [][2]float64{{0, 0}, {3, e}, {1, 0}}},
			"short crank":                    {1, [][2]float64{{0, 0}, {0, e}, {1, 1}, {1.5, 0}}},
			"short coupler":                  {1, [][2]float64{{0, 0}, {1, 1}, {1 + e, 1}, {2, 0}}},
			"triangle with a short side":     {0, [][2]float64{{0, 0}, {0, e}, {1, 0}}},
			"small four-bar":                 {1, [][2]float64{{0, 0}, {0, e}, {e, 2 * e}, {2 * e, 0}}},
		} {
			for redundant, spatial := range map[int]bool{0: false, 3: true} {
				report := analyze(t, polygon(spatial, shape.corners...))
				assert.Equal(t, [2]int{shape.freedom, redundant}, [2]int{report.Freedom, report.Redundant}, "%s, %g", name, e)
				assert.Empty(t, report.Warnings(), "%s, %g", name, e)
				assert.False(t, report.Singular(), "%s, %g", name, e)
			}
		}
	}
}

func TestSingularStart(t *testing.T) {
	for _, c := range []struct {
		name    string
		initial []model.Expr
		warns   bool
	}{
		{"at rest", nil, true},
		{"one speed", []model.Expr{"der(pin0.angle) = 1"}, true},
		{"both speeds", []model.Expr{"der(pin0.angle) = 1", "der(pin3.angle) = -1"}, false},
	} {
		m := polygon(false, [2]float64{0, 0}, [2]float64{1, 0}, [2]float64{3, 0}, [2]float64{2, 0})
		for _, equation := range c.initial {
			m.Initial(equation)
		}
		s := summarize(t, m)
		assert.Equal(t, 2, s.Freedom, c.name)
		assert.Equal(t, c.warns, strings.Contains(strings.Join(s.Warnings, ""), "singular pose"), c.name)
	}
}

func TestAssembledNearASingularPose(t *testing.T) {
	for _, angle := range []string{"89", "89.9", "89.999"} {
		m := sample.FourBar(20)
		m.InitialConditions = nil
		m.Initial(model.Expr("foot0.angle = " + angle + "*deg"))
		s := summarize(t, m)
		assert.Equal(t, 1, s.Freedom, angle)
		assert.Empty(t, s.Warnings, angle)
	}
}
