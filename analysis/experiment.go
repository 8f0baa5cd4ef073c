package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/core"
	"mbs/internal/playback"
)

// mostFitSteps bounds one run of a fit, which takes hundreds of them.
const mostFitSteps = 1e8

// experiment repeats a recording with other parameters.
type experiment struct {
	ctx        context.Context
	sim        *core.Simulator
	start      []float64
	player     *playback.Player
	parameters []string
	indices    []int
	guess      []float64
	time       []float64
	sensors    []sensor
	runs       int
}

// sensor is an output that was recorded.
type sensor struct {
	name   string
	output int
	values []float64
	// count and size are the number of samples and their root mean square.
	count       int
	size, noise float64
	given       bool
}

func newExperiment(ctx context.Context, sim *mbs.Simulator, r Recording, options FitOptions) (*experiment, error) {
	if sim == nil {
		return nil, errNoSimulator
	}
	x := &experiment{ctx: ctx, sim: (*core.Simulator)(sim.Clone()), parameters: slices.Clone(options.Parameters)}
	x.start = slices.Clone(x.sim.State())
	layout := x.sim.System().Layout()
	if len(x.parameters) == 0 {
		return nil, errors.New("name the parameters to fit")
	}
	for _, name := range x.parameters {
		i, err := freeParameter(layout, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(x.indices, i) {
			return nil, fmt.Errorf("parameter %q is named twice", name)
		}
		x.indices, x.guess = append(x.indices, i), append(x.guess, x.start[layout.Parameters[i]])
	}
	if !slices.IsSorted(r.Time) || !core.AllFinite(r.Time) {
		return nil, errors.New("the times of the recording must be finite, and must not fall")
	}
	// What was recorded before the simulator's time can only set the inputs.
	first, _ := slices.BinarySearch(r.Time, sim.Time()-1e-9*sim.StepSize())
	if x.time = r.Time[first:]; len(x.time) > 0 && (x.time[len(x.time)-1]-sim.Time())/sim.StepSize() > mostFitSteps {
		return nil, fmt.Errorf("the recording lasts until %g s, which is over the limit of %g steps", x.time[len(x.time)-1], float64(mostFitSteps))
	}
	if err := x.connect(r, first, options.Noise); err != nil {
		return nil, err
	}
	between := playback.Linear
	if r.Held {
		between = playback.Hold
	}
	var err error
	x.player, err = playback.New(x.sim.System(), r.Time, r.Series, between)
	return x, err
}

// connect makes a sensor of each series that is an output and no input.
func (x *experiment) connect(r Recording, first int, noise map[string]float64) error {
	layout, samples := x.sim.System().Layout(), 0
	for _, name := range slices.Sorted(maps.Keys(r.Series)) {
		values := r.Series[name]
		if len(values) != len(r.Time) || slices.ContainsFunc(values, func(y float64) bool { return math.IsInf(y, 0) }) {
			return fmt.Errorf("series %q must have a finite value or NaN for each of the %d times", name, len(r.Time))
		}
		if slices.Contains(layout.InputNames, name) {
			continue
		}
		output, err := layout.FindOutput(name)
		if err != nil {
			return err
		}
		s := sensor{name: name, output: output, values: values[first:]}
		present := slices.DeleteFunc(slices.Clone(s.values), math.IsNaN)
		if s.count = len(present); s.count == 0 {
			continue
		}
		s.size = cmp.Or(floats.Norm(present, 2)/math.Sqrt(float64(s.count)), 1)
		if s.noise, s.given = noise[name]; !s.given {
			s.noise = max(floats.Max(present)-floats.Min(present), 1e-3*s.size)
		}
		x.sensors, samples = append(x.sensors, s), samples+s.count
	}
	for _, name := range slices.Sorted(maps.Keys(noise)) {
		if !slices.ContainsFunc(x.sensors, func(s sensor) bool { return s.name == name }) || !(noise[name] > 0 && core.Finite(noise[name])) {
			return fmt.Errorf("the noise of %q must be positive, and belong to a recorded output", name)
		}
	}
	if samples <= len(x.parameters) {
		return fmt.Errorf("the recording has %d samples of the model's outputs, too few for %d parameters", samples, len(x.parameters))
	}
	return nil
}

// residuals simulates the first count samples, and returns the misses over the noise,
// sample by sample and within that by sensor. A missing sample gives zero.
func (x *experiment) residuals(p []float64, count int) ([]float64, error) {
	x.runs++
	x.sim.SetState(x.start)
	if err := x.sim.SetParameters(x.indices, p); err != nil {
		return nil, err
	}
	r := make([]float64, 0, count*len(x.sensors))
	for k, t := range x.time[:count] {
		if err := x.advance(t); err != nil {
			return nil, err
		}
		for _, s := range x.sensors {
			y, err := x.sim.Output(s.output)
			if math.IsNaN(s.values[k]) {
				r = append(r, 0)
			} else if r = append(r, (y-s.values[k])/s.noise); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// advance steps to t in equal steps, playing the inputs.
func (x *experiment) advance(t float64) error {
	if err := x.ctx.Err(); err != nil {
		return err
	}
	if x.player.Len() == 0 {
		return x.sim.StepTo(t)
	}
	from, h := x.sim.Time(), x.sim.StepSize()
	steps := math.Ceil((t-from)/h - 1e-6)
	for k := steps - 1; k >= 0; k-- {
		x.player.Set(x.sim, (t-from)/steps)
		if err := x.sim.StepTo(t - k*(t-from)/steps); err != nil {
			return err
		}
	}
	x.player.Set(x.sim, h)
	return nil
}

// sizes returns the scales of the parameters near p.
func (x *experiment) sizes(p []float64) []float64 {
	sizes := make([]float64, len(p))
	for i, guess := range x.guess {
		sizes[i] = max(math.Abs(p[i]), 0.1*math.Abs(guess))
		if guess == 0 {
			sizes[i] = max(sizes[i], 0.1)
		}
	}
	return sizes
}

// slopes returns the residuals and their derivatives by p/units. These are central
// differences of whole runs, so they include the assembly and the integrator. At the
// edge of what the model allows, they are one-sided.
func (x *experiment) slopes(p, units []float64, count int) ([]float64, *mat.Dense, error) {
	const h = 1e-5
	r, err := x.residuals(p, count)
	if err != nil {
		return nil, nil, err
	}
	slopes := mat.NewDense(len(r), len(p), nil)
	for j := range p {
		ends, width := [2][]float64{r, r}, 0.0
		for side, sign := range []float64{1, -1} {
			trial := slices.Clone(p)
			trial[j] += sign * h * units[j]
			var end []float64
			if end, err = x.residuals(trial, count); err == nil {
				ends[side], width = end, width+h
			}
		}
		if width == 0 {
			return nil, nil, err
		}
		column := moved(ends[0], -1, ends[1])
		floats.Scale(1/width, column)
		slopes.SetCol(j, column)
	}
	return r, slopes, nil
}

// reweigh returns the root mean square residual of each sensor, and takes that for
// its noise unless one was given.
func (x *experiment) reweigh(p []float64) (map[string]float64, error) {
	r, err := x.residuals(p, len(x.time))
	if err != nil {
		return nil, err
	}
	left := map[string]float64{}
	for i := range x.sensors {
		s, sum := &x.sensors[i], 0.0
		for k := i; k < len(r); k += len(x.sensors) {
			sum += r[k] * r[k]
		}
		if left[s.name] = s.noise * math.Sqrt(sum/float64(s.count)); !s.given {
			s.noise = max(left[s.name], 1e-9*s.size)
		}
	}
	return left, nil
}

// signal returns the norm of the recorded outputs over their noise.
func (x *experiment) signal() (norm float64) {
	for _, s := range x.sensors {
		norm = math.Hypot(norm, math.Sqrt(float64(s.count))*s.size/s.noise)
	}
	return norm
}
