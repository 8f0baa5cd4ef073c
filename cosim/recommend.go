package cosim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// TrialOptions choose how [Recommend] tries a system. The zero value works.
type TrialOptions struct {
	// Duration is the length in s of each run. It should cover the liveliest motion.
	// The default is 200 of the longest steps.
	Duration float64
	// Signals names the outputs that are compared. The default is those that are connected.
	Signals []string
}

// Trial is the outcome of one way of coupling.
type Trial struct {
	Scheme Scheme
	// Order and Smooth are those of every connection.
	Order  int
	Smooth bool
	// Deviation is the largest distance of a signal from a run at a quarter of the steps, over that signal's range.
	Deviation float64
	// Share is the largest [Residual.Share] of the bonds, and Warned says whether one warned.
	Share  float64
	Warned bool
	// Err is why the run failed, or nil. The figures of a failed run are zero.
	Err error
}

// Apply returns a copy of the system whose connections have the trial's order and smoothing.
func (t Trial) Apply(system System) System {
	system.Connections = slices.Clone(system.Connections)
	for i := range system.Connections {
		system.Connections[i].Order, system.Connections[i].Smooth = t.Order, t.Smooth
	}
	return system
}

// Recommend makes a short run with each scheme and order, with and without smoothing, and
// returns the outcomes with the best first: by deviation, but those that warned or failed last.
//
// It calls build for fresh subsystems up to 33 times, and closes them after each run. They must
// accept a half and a quarter of their steps: the reference is the order whose runs at those agree best.
func Recommend(ctx context.Context, build func() (System, error), options TrialOptions) ([]Trial, error) {
	if build == nil {
		return nil, errors.New("the function that builds the system is nil")
	}
	t := &trials{ctx: ctx, build: build}
	if err := t.plan(options); err != nil {
		return nil, err
	}
	reference, err := t.reference()
	if err != nil {
		return nil, err
	}
	var outcomes []Trial
	for order := range mostOrder + 1 {
		for scheme := SlowestFirst; scheme <= Jacobi; scheme++ {
			for _, smooth := range t.smoothings {
				trial := Trial{Scheme: scheme, Order: order, Smooth: smooth}
				columns, err := t.run(&trial, 1)
				if err != nil {
					return nil, err
				}
				if trial.Err == nil {
					trial.Deviation = deviation(columns, reference)
				}
				outcomes = append(outcomes, trial)
			}
		}
	}
	slices.SortStableFunc(outcomes, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.class(), b.class()), cmp.Compare(a.Deviation, b.Deviation))
	})
	if err := outcomes[0].Err; err != nil {
		return nil, fmt.Errorf("every scheme fails at these steps, so shorten them; the first said: %w", err)
	}
	return outcomes, nil
}

func (t Trial) class() int {
	switch {
	case t.Err != nil:
		return 2
	case t.Warned:
		return 1
	}
	return 0
}

// trials is what the runs of one recommendation share.
type trials struct {
	ctx        context.Context
	build      func() (System, error)
	recording  Recording
	steps      []float64
	smoothings []bool
}

// plan checks the system, and learns its steps.
func (t *trials) plan(options TrialOptions) error {
	const defaultRows, leastRows, mostValues = 200, 4, 1e7
	system, err := t.build()
	if err != nil {
		return err
	}
	m, err := New(system, Options{})
	if err != nil {
		return err
	}
	if err := m.Close(); err != nil {
		return err
	}
	t.recording = Recording{Signals: options.Signals, Interval: m.longest, Until: cmp.Or(options.Duration, defaultRows*m.longest)}
	if len(options.Signals) == 0 {
		for _, c := range system.Connections {
			t.recording.Signals = append(t.recording.Signals, c.From)
		}
	}
	switch rows := t.recording.Until / m.longest; {
	case len(system.Connections) == 0:
		return errors.New("the system has no connections, so all schemes are alike")
	case !(rows >= leastRows && rows*float64(len(t.recording.Signals)) <= mostValues):
		return fmt.Errorf("the trial's duration is %g s; it must cover at least %d steps of %g s, and at most %g samples",
			t.recording.Until, leastRows, m.longest, mostValues)
	}
	for _, p := range m.parts {
		t.steps = append(t.steps, p.Step)
	}
	t.smoothings = []bool{false}
	if m.longest > m.shortest {
		t.smoothings = []bool{false, true}
	}
	return nil
}

// run returns each signal's values, with the steps divided by refinement. A part's failure
// goes into the trial; any other error ends the recommendation.
func (t *trials) run(trial *Trial, refinement float64) (columns [][]float64, err error) {
	system, err := t.build()
	if err != nil {
		return nil, err
	}
	system.Parts = slices.Clone(system.Parts)
	for i := range min(len(system.Parts), len(t.steps)) {
		system.Parts[i].Step = t.steps[i] / refinement
	}
	m, err := New(trial.Apply(system), Options{Scheme: trial.Scheme})
	if err != nil {
		return nil, fmt.Errorf("%w (each call of build must make new subsystems)", err)
	}
	columns = make([][]float64, len(t.recording.Signals))
	err = m.Record(t.ctx, t.recording, func(_ float64, values []float64) error {
		for i, value := range values {
			columns[i] = append(columns[i], value)
		}
		return nil
	})
	closing := m.Close()
	if failure := (*Error)(nil); errors.As(err, &failure) && t.ctx.Err() == nil {
		trial.Err = err
		return nil, nil
	}
	for _, r := range m.Residuals() {
		trial.Share, trial.Warned = max(trial.Share, r.Share), trial.Warned || r.Warned
	}
	return columns, cmp.Or(err, closing)
}

// reference returns the finest run of the order that has converged furthest.
func (t *trials) reference() (best [][]float64, err error) {
	least := math.Inf(1)
	var failure error
	for order := range mostOrder + 1 {
		trial := Trial{Order: order}
		var runs [2][][]float64
		for i, refinement := range []float64{2, 4} {
			if runs[i], err = t.run(&trial, refinement); err != nil {
				return nil, err
			}
		}
		if failure = cmp.Or(failure, trial.Err); trial.Err != nil {
			continue
		}
		if d := deviation(runs[0], runs[1]); d < least {
			best, least = runs[1], d
		}
	}
	switch {
	case best == nil:
		return nil, fmt.Errorf("every order fails at a half or a quarter of the steps; the first said: %w", failure)
	case least > 0.5:
		return nil, fmt.Errorf("at every order, runs at a half and a quarter of the steps differ by %.3g%% of a signal's range or more, "+
			"so there is nothing to compare with; shorten the steps or the trial", 100*least)
	}
	return best, nil
}

// deviation returns the largest distance between columns, over the reference's range.
func deviation(columns, reference [][]float64) (worst float64) {
	const noise = 1e-9 // so that a signal that is constant but for rounding decides nothing
	for i, want := range reference {
		least, most := slices.Min(want), slices.Max(want)
		scale := max(most/2-least/2, noise*(1+math.Abs(most)))
		for k, got := range columns[i] {
			worst = max(worst, math.Abs(got/2-want[k]/2)/scale)
		}
	}
	return min(worst, math.MaxFloat64)
}
