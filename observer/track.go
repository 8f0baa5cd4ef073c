package observer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs/analysis"
	"mbs/internal/core"
	"mbs/internal/filter"
	"mbs/internal/playback"
)

// Track holds the estimates over a log.
type Track struct {
	// Names lists [Filter.Names], and then those of the model's outputs that are not among them.
	Names []string
	// Time is that of the log. Values and Deviations have a row for each time.
	Time               []float64
	Values, Deviations [][]float64
	// Sensors says how well each sensor agreed with the filter.
	Sensors []Agreement
}

// Agreement sums up a sensor's innovations.
type Agreement struct {
	Name string
	// Used and Rejected count the readings within the gate and beyond it.
	Used, Rejected int
	// Spread is the root mean square of the used innovations. It is near 1 if the
	// model and its noises are right, and larger if the filter is too sure of itself.
	Spread float64
}

// mostKept bounds the numbers that are kept of a log, which take 2 GiB.
const mostKept = 1 << 28

// Run filters a log, from the present time. Series that are named like sensors are
// their readings, and those named like inputs are played, unless they are unknowns.
// Each estimate rests on the samples up to its time.
func (f *Filter) Run(ctx context.Context, log analysis.Recording) (*Track, error) {
	return f.follow(ctx, log, nil)
}

// Smooth is like [Filter.Run], but each estimate rests on the whole log: a backward
// pass after Rauch, Tung and Striebel corrects it to first order.
func (f *Filter) Smooth(ctx context.Context, log analysis.Recording) (*Track, error) {
	return f.follow(ctx, log, &smoother{filter: f})
}

// follower is one pass over a log.
type follower struct {
	*Filter
	track Track
	// rows holds the place of each of the track's names in the survey.
	rows     []int
	series   [][]float64
	player   *playback.Player
	smoother *smoother
}

func (f *Filter) follow(ctx context.Context, log analysis.Recording, s *smoother) (*Track, error) {
	w, err := f.newFollower(log, s)
	if err != nil {
		return nil, err
	}
	f.save()
	step := func(end float64) error {
		w.player.Set(f.sim, end-f.Time())
		s.beforeStep()
		if err := cmp.Or(ctx.Err(), f.predict(end)); err != nil {
			return err
		}
		s.afterStep()
		return nil
	}
	for k, t := range log.Time {
		if err = f.stepsTo(t, step); err == nil {
			err = w.sample(k)
		}
		if err != nil {
			return nil, f.restoreOn(err)
		}
	}
	for i := range w.track.Sensors {
		a := &w.track.Sensors[i]
		a.Spread = math.Sqrt(a.Spread / float64(max(a.Used, 1)))
	}
	s.finish(&w.track)
	for k := range w.track.Time {
		for i, name := range w.track.Names {
			if !core.Finite(w.track.Values[k][i]) || !core.Finite(w.track.Deviations[k][i]) {
				return nil, f.restoreOn(fmt.Errorf("at t = %g s, %q or its slope is not finite; look for a division by zero", log.Time[k], name))
			}
		}
	}
	return &w.track, nil
}

func (f *Filter) newFollower(log analysis.Recording, s *smoother) (w *follower, err error) {
	w = &follower{Filter: f, smoother: s, track: Track{Time: slices.Clone(log.Time)}}
	if len(log.Time) == 0 || !core.AllFinite(log.Time) || !slices.IsSorted(log.Time) {
		return nil, errors.New("a log needs times, which must be finite and never fall")
	}
	for row, name := range slices.Concat(f.Names(), f.program.Outputs) {
		if !slices.Contains(w.track.Names, name) {
			w.track.Names, w.rows = append(w.track.Names, name), append(w.rows, row)
		}
	}
	played := map[string][]float64{}
	for _, name := range slices.Concat(f.Sensors(), f.program.System.Layout().InputNames) {
		if series := log.Series[name]; series != nil && len(series) != len(log.Time) {
			return nil, fmt.Errorf("series %q has %d samples, and the log has %d times", name, len(series), len(log.Time))
		} else if !slices.Contains(f.Names(), name) {
			played[name] = series
		}
	}
	for _, name := range f.Sensors() {
		w.series, w.track.Sensors = append(w.series, log.Series[name]), append(w.track.Sensors, Agreement{Name: name})
	}
	if !slices.ContainsFunc(w.series, func(series []float64) bool { return series != nil }) {
		return nil, fmt.Errorf("the log has no series of any of the sensors %q", f.Sensors())
	}
	n, rows := float64(len(f.diagonal)), float64(len(log.Time))
	kept := rows * 2 * float64(len(w.rows)+3)
	if s != nil {
		steps := rows + (log.Time[len(log.Time)-1]-f.Time())/f.sim.StepSize()
		kept += steps*(2*n*n+n+30) + rows*n*float64(len(w.rows))
	}
	if kept > mostKept {
		return nil, fmt.Errorf("this log would take %.3g GiB of memory, over the limit of 2; split it", kept/(1<<27))
	}
	between := playback.Linear
	if log.Held {
		between = playback.Hold
	}
	w.player, err = playback.New(f.program.System, log.Time, played, between)
	return w, err
}

// sample corrects by row k of the log, and adds a row to the track.
func (w *follower) sample(k int) error {
	for i, series := range w.series {
		if w.readings[i] = math.NaN(); series != nil {
			w.readings[i] = series[k]
		}
	}
	w.player.Set(w.sim, w.sim.StepSize())
	if err := w.correct(w.readings); err != nil {
		return err
	}
	for i, y := range w.readings {
		if a := &w.track.Sensors[i]; w.used[i] != 0 {
			a.Used, a.Spread = a.Used+1, a.Spread+w.innovations[i]*w.innovations[i]
		} else if !math.IsNaN(y) {
			a.Rejected++
		}
	}
	if err := w.run(w.entries.survey); err != nil {
		return err
	}
	n, all, slopes := len(w.diagonal), w.machine.Port(filter.Values), w.machine.Port(filter.Slopes)
	values, deviations := make([]float64, len(w.rows)), make([]float64, len(w.rows))
	for i, row := range w.rows {
		slope, variance := slopes[row*n:][:n], 0.0
		for j, d := range w.diagonal {
			along := slope[j] + floats.Dot(slope[:j], w.upper[filter.UpperIndex(0, j):][:j])
			variance += d * along * along
		}
		values[i], deviations[i] = all[row], math.Sqrt(variance)
	}
	w.track.Values, w.track.Deviations = append(w.track.Values, values), append(w.track.Deviations, deviations)
	if w.smoother != nil {
		chosen := mat.NewDense(len(w.rows), n, nil)
		for i, row := range w.rows {
			chosen.SetRow(i, slopes[row*n:][:n])
		}
		w.smoother.afterSample(chosen)
	}
	return nil
}
