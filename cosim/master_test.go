package cosim_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

func TestBadSystems(t *testing.T) {
	type S = cosim.System
	loose := func(s *S) { s.Connections, s.Bonds = s.Connections[:1], nil }
	for want, spoil := range map[string]func(*S){
		`has 0 subsystems`:                     func(s *S) { s.Parts = nil },
		`two subsystems are named "mass"`:      func(s *S) { s.Parts[1].Name = "mass" },
		`a name without dots`:                  func(s *S) { s.Parts[1].Name = "a.b" },
		`subsystem "spring": it is nil`:        func(s *S) { s.Parts[1].Subsystem = cosim.FromSimulator(nil) },
		`are the same subsystem`:               func(s *S) { s.Parts[1].Subsystem = s.Parts[0].Subsystem },
		`subsystem "mass": the step is 0 s`:    func(s *S) { s.Parts[0].Step = 0 },
		`the step is NaN s`:                    func(s *S) { s.Parts[0].Step = math.NaN() },
		`past samples`:                         func(s *S) { s.Parts[0].Step = 1e-15 },
		`two outputs are named "y"`:            func(s *S) { s.Parts[0].Subsystem = cosim.FromODE(cosim.ODE{Outputs: []string{"y", "y"}}) },
		`"mas" (did you mean "mass"?)`:         func(s *S) { s.Connections[0].From = "mas.speed" },
		`input "sped" (did you mean "speed"?)`: func(s *S) { s.Connections[0].To = "spring.sped" },
		`"mass.force" is an input, not an`:     func(s *S) { s.Connections[0].From = "mass.force" },
		`written as subsystem.output`:          func(s *S) { s.Connections[0].From = "speed" },
		`the order is 4`:                       func(s *S) { s.Connections[0].Order = 4 },
		`already connected to "spring.force"`: func(s *S) {
			s.Connections = append(s.Connections, cosim.Connection{From: "mass.speed", To: "mass.force"})
		},
		`also connected to "spring.force"`:    func(s *S) { s.Constants = map[string]float64{"mass.force": 1} },
		`constant "mass.forse"`:               func(s *S) { s.Constants = map[string]float64{"mass.forse": 1} },
		`cannot be +Inf`:                      func(s *S) { loose(s); s.Constants = map[string]float64{"mass.force": math.Inf(1)} },
		`input "mass.force" has no default`:   loose,
		`is not connected to an input of`:     func(s *S) { s.Connections[0].From = "spring.force" },
		`must belong to different subsystems`: func(s *S) { s.Bonds[0].Flow = "spring.force" },
		`needs that of its spring`:            func(s *S) { s.Bonds[0].Kind = cosim.DisplacementDisplacement },
		`has no stiffness`:                    func(s *S) { s.Bonds[0].Stiffness = 1 },
		`the scale is -1 J`:                   func(s *S) { s.Bonds[0].Scale = -1 },
		`give it an Output`: func(s *S) {
			s.Parts = append(s.Parts, cosim.Part{Name: "a", Step: 1, Subsystem: cosim.FromODE(cosim.ODE{Outputs: []string{"y"}})})
		},
	} {
		system := oscillator(0.01, 0.01, 0)
		spoil(&system)
		_, err := cosim.New(system, cosim.Options{})
		assert.ErrorContains(t, err, want)
	}
	for want, options := range map[string]cosim.Options{"unknown scheme": {Scheme: 3}, "only jacobi": {Parallel: true}, "tolerance": {Tolerance: math.NaN()}} {
		_, err := cosim.New(oscillator(0.01, 0.01, 0), options)
		assert.ErrorContains(t, err, want)
	}
}

func TestStartFollowsFeedThrough(t *testing.T) {
	m := start(t, cosim.System{
		Parts: []cosim.Part{
			{Name: "c", Subsystem: gain(func(u float64) float64 { return u + 1 }), Step: 1},
			{Name: "b", Subsystem: gain(func(u float64) float64 { return 1 / u }), Step: 1},
			{Name: "a", Subsystem: gain(func(u float64) float64 { return 2 * u }), Step: 1},
		},
		Connections: []cosim.Connection{{From: "a.y", To: "b.u"}, {From: "b.y", To: "c.u"}},
		Constants:   map[string]float64{"a.u": 2},
	}, cosim.Options{})
	assert.Equal(t, 1.25, value(t, m, "c.y"))
}

// A peer or an FMU cannot be called again after an error.
func TestStartGuessesOnlyInLoops(t *testing.T) {
	delicate := cosim.FromFunc([]string{"u"}, []string{"y"}, func(_, _ float64, u []cosim.Polynomial, y []float64) error {
		if y[0] = 1 / u[0][0]; u[0][0] == 0 {
			return errors.New("division by zero")
		}
		return nil
	})
	m := start(t, cosim.System{
		Parts: []cosim.Part{
			{Name: "last", Subsystem: delicate, Step: 1},
			{Name: "a", Subsystem: gain(func(float64) float64 { return 2 }), Step: 1},
			{Name: "b", Subsystem: gain(func(u float64) float64 { return 2 * u }), Step: 1},
		},
		Connections: []cosim.Connection{{From: "a.y", To: "b.u"}, {From: "b.y", To: "a.u"}, {From: "b.y", To: "last.u"}},
	}, cosim.Options{})
	assert.Equal(t, 0.25, value(t, m, "last.y"))
}

func TestStartSolvesALoopOrNamesIt(t *testing.T) {
	for _, g := range []float64{0.5, -0.9, 1, -1, 2, -1e6} {
		m, err := cosim.New(cosim.System{
			Parts: []cosim.Part{
				{Name: "a", Subsystem: gain(func(u float64) float64 { return 1 + g*u }), Step: 1},
				{Name: "b", Subsystem: gain(func(u float64) float64 { return u }), Step: 1},
			},
			Connections: []cosim.Connection{{From: "a.y", To: "b.u"}, {From: "b.y", To: "a.u"}},
		}, cosim.Options{})
		if math.Abs(g) >= 1 {
			assert.ErrorContains(t, err, `input "u" does not settle`, g)
			continue
		}
		require.NoError(t, err)
		assert.InDelta(t, 1/(1-g), value(t, m, "b.y"), 1e-9)
	}
}

func TestRecordReadsBetweenInstants(t *testing.T) {
	line := source(func(t float64) float64 { return 2 * t })
	m := start(t, cosim.System{Parts: []cosim.Part{{Name: "a", Subsystem: line, Step: 0.25}}}, cosim.Options{})
	got, err := rows(m, cosim.Recording{Until: 0.75, Interval: 0.1})
	require.NoError(t, err)
	require.Len(t, got, 8)
	for k, row := range got {
		assert.Equal(t, float64(k)/10, row[0])
		assert.InDelta(t, 2*row[0], row[1], 1e-15)
	}
	for _, bad := range []cosim.Recording{{Until: 0.5}, {Until: math.NaN()}, {Until: 1, Interval: -1}, {Until: 1, Signals: []string{"a.z"}}} {
		_, err := rows(m, bad)
		assert.Error(t, err, bad)
	}
	full := errors.New("disk full")
	assert.Equal(t, full, m.Record(background, cosim.Recording{Until: 2}, func(float64, []float64) error { return full }))
	assert.Error(t, m.AdvanceTo(background, math.Inf(1)))
}

func TestRecordNeedsAFunction(t *testing.T) {
	m := start(t, oscillator(0.01, 0.01, 0), cosim.Options{})
	require.ErrorContains(t, m.Record(background, cosim.Recording{Until: 1}, nil), "is nil")
}

func TestFailureKeepsTheRowsSoFar(t *testing.T) {
	broken := errors.New("broken")
	for _, options := range []cosim.Options{{}, {Scheme: cosim.FastestFirst}, {Scheme: cosim.Jacobi, Parallel: true}} {
		for want, bad := range map[string]float64{"broken": 0, `output "y" is NaN`: math.NaN(), `output "y" is -Inf`: math.Inf(-1)} {
			system := oscillator(0.01, 0.001, 1)
			system.Parts = append(system.Parts, cosim.Part{Name: "weak", Step: 0.05, Subsystem: cosim.FromFunc(nil, []string{"y"},
				func(t, _ float64, _ []cosim.Polynomial, y []float64) error {
					if t < 0.49 {
						return nil
					}
					if y[0] = bad; bad == 0 {
						return broken
					}
					return nil
				})})
			m := start(t, system, options)
			got, err := rows(m, cosim.Recording{Until: 1, Interval: 0.1})
			require.ErrorContains(t, err, `subsystem "weak" at t = 0.5 s: `+want)
			var failure *cosim.Error
			require.ErrorAs(t, err, &failure)
			assert.Equal(t, bad == 0, errors.Is(err, broken))
			require.Len(t, got, 6)
			assert.InDelta(t, math.Cos(5), got[5][1], 0.025) // extrapolated lines turn the phase by 5 (ωH)² ωt/12
			assert.Zero(t, value(t, m, "weak.y"))
			assert.Equal(t, err, m.AdvanceTo(background, 1))
		}
	}
}

type closing struct {
	cosim.Subsystem
	count int
	err   error
}

func (c *closing) Close() error { c.count++; return c.err }

func TestCloseReachesEveryPartOnce(t *testing.T) {
	for _, sound := range []bool{true, false} {
		system := oscillator(0.01, 0.01, 0)
		a, b := &closing{Subsystem: system.Parts[0].Subsystem}, &closing{Subsystem: system.Parts[1].Subsystem, err: errors.New("stuck")}
		system.Parts[0].Subsystem, system.Parts[1].Subsystem = a, b
		if sound {
			m := start(t, system, cosim.Options{})
			assert.EqualError(t, m.Close(), `closing subsystem "spring": stuck`)
			assert.NoError(t, m.Close())
			assert.ErrorContains(t, m.AdvanceTo(background, 1), "closed")
		} else {
			system.Parts[0].Step = -1
			_, err := cosim.New(system, cosim.Options{})
			assert.Error(t, err)
		}
		assert.Equal(t, []int{1, 1}, []int{a.count, b.count})
	}
}
