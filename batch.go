package mbs

import (
	"errors"
	"fmt"
	"slices"

	"mbs/internal/core"
)

// Batch is a [System] and many states, called lanes, each with its own time,
// inputs and parameters. Lanes step side by side in the processor's vectors and
// on several cores, and each gets the same bits as a [Simulator] would.
//
// A lane that fails keeps its last sound state, and stops; the others go on. It
// stays stopped until it is given a state or the batch is reset. Methods that act
// on all lanes return the error of the first that failed, with its number.
//
// Lanes are numbered from 0, and a number out of range panics as the index of a
// slice does. A Batch is for one goroutine at a time.
type Batch core.Batch

func (b *Batch) core() *core.Batch { return (*core.Batch)(b) }

// BatchOptions choose how a batch runs. The zero value works.
type BatchOptions struct {
	// Threads is the most threads that share the lanes. The default is one for
	// each core. Results do not depend on it.
	Threads int
}

// NewBatch returns n lanes at t = 0. A system's first batch compiles its step for vectors.
func (s *System) NewBatch(n int, options BatchOptions) (*Batch, error) {
	if options.Threads < 0 || options.Threads > mostThreads {
		return nil, fmt.Errorf("the number of threads is %d; it must lie between 0 and %d", options.Threads, mostThreads)
	}
	batch, err := s.core().NewBatch(n, options.Threads)
	return (*Batch)(batch), err
}

// System returns the compiled model.
func (b *Batch) System() *System { return (*System)(b.core().System()) }

// Len returns the number of lanes.
func (b *Batch) Len() int { return b.core().Len() }

// Time returns a lane's time in s.
func (b *Batch) Time(lane int) float64 { return b.core().Slot(lane, b.core().System().Layout().Time) }

// Err returns the error that stopped a lane, as a simulator gives it, or nil.
func (b *Batch) Err(lane int) error { return b.core().Err(lane) }

// Step advances every lane by n steps, without allocating. Threads meet once for
// all n. It returns an error if any lane is stopped, now or from before.
func (b *Batch) Step(n int) error { return b.core().Step(n) }

// StepTo is like [Batch.Step], but takes each lane to exactly t seconds as
// [Simulator.StepTo] does.
func (b *Batch) StepTo(t float64) error { return b.core().StepTo(t) }

// Reset does [Simulator.Reset] in every lane, stopped or not.
func (b *Batch) Reset() error { return b.core().Reset() }

// Save copies a lane's state into dst, like [Simulator.Save].
func (b *Batch) Save(lane int, dst *State) {
	size := b.core().System().Program().State
	dst.system, dst.values = b.core().System(), slices.Grow(dst.values[:0], size)[:size]
	b.core().State(lane, dst.values)
}

// Restore gives a lane a state that a simulator or batch of the same [System] saved.
func (b *Batch) Restore(lane int, state *State) error {
	if state == nil || state.system != b.core().System() {
		return errors.New("the state was not saved by a simulator or batch of this System")
	}
	b.core().SetState(lane, state.values)
	return nil
}

// CopyFrom gives a lane the state of a simulator of the same [System]. That is
// also the way to give it a step size, or several parameters at once.
func (b *Batch) CopyFrom(lane int, sim *Simulator) error {
	err := b.checkRelated(sim)
	if err == nil {
		b.core().SetState(lane, sim.core().State())
	}
	return err
}

// CopyTo gives a simulator of the same [System] the state of a lane.
func (b *Batch) CopyTo(lane int, sim *Simulator) error {
	err := b.checkRelated(sim)
	if err == nil {
		b.core().CopyTo(lane, sim.core())
	}
	return err
}

func (b *Batch) checkRelated(sim *Simulator) error {
	if sim == nil || sim.System() != b.System() {
		return errors.New("the simulator and the batch must come from one System")
	}
	return nil
}

// BatchInput is a handle on one input in all lanes. It acts like [Input], except
// that a value that is not finite stops its lane.
type BatchInput struct {
	batch *core.Batch
	index int
}

// Input looks up one of the model's inputs.
func (b *Batch) Input(name string) (BatchInput, error) {
	i, err := b.core().System().Layout().FindInput(name)
	return BatchInput{b.core(), i}, err
}

// Set holds a lane's input at value.
func (u BatchInput) Set(lane int, value float64) { u.batch.SetInput(lane, u.index, value, 0, 0) }

// SetMotion is [Input.SetMotion] for a lane.
func (u BatchInput) SetMotion(lane int, value, rate, acceleration float64) {
	u.batch.SetInput(lane, u.index, value, rate, acceleration)
}

// SetAll holds the input at a value for each lane. It fails only if their number is wrong.
func (u BatchInput) SetAll(values []float64) error {
	if err := u.batch.CheckLen(len(values)); err != nil {
		return err
	}
	for lane, value := range values {
		u.Set(lane, value)
	}
	return nil
}

// Value returns the input's present value in a lane.
func (u BatchInput) Value(lane int) float64 {
	return u.batch.Slot(lane, u.batch.System().Layout().Inputs[u.index].Value)
}

// BatchOutput is a handle on one output in all lanes. Reading does not allocate,
// and stops no lane. A stopped lane gives the output of its last sound state.
type BatchOutput struct {
	batch *core.Batch
	index int
}

// Output looks up one of the model's outputs.
func (b *Batch) Output(name string) (BatchOutput, error) {
	i, err := b.core().System().Layout().FindOutput(name)
	return BatchOutput{b.core(), i}, err
}

// Read returns a lane's output for its present time and inputs.
func (y BatchOutput) Read(lane int) (float64, error) { return y.batch.Output(lane, y.index) }

// ReadAll fills dst with the output of each lane, or 0 where it cannot be computed.
func (y BatchOutput) ReadAll(dst []float64) error { return y.batch.Outputs(y.index, dst) }

// BatchParameter is a handle on one parameter in all lanes. A change acts like
// [Simulator.SetParameter]. A lane that refuses its value is left as it was and
// stops, so that it cannot pass for one that has the value.
type BatchParameter struct {
	batch *core.Batch
	index int
}

// Parameter looks up one of the model's parameters.
func (b *Batch) Parameter(name string) (BatchParameter, error) {
	i, err := b.core().System().Layout().FindParameter(name)
	return BatchParameter{b.core(), i}, err
}

// Set changes the parameter in a lane.
func (p BatchParameter) Set(lane int, value float64) error {
	return p.batch.SetParameter(p.index, lane, []float64{value})
}

// SetAll gives each lane its value, at a fraction of the cost of setting them one by one.
func (p BatchParameter) SetAll(values []float64) error {
	if err := p.batch.CheckLen(len(values)); err != nil {
		return err
	}
	return p.batch.SetParameter(p.index, 0, values)
}

// Value returns the parameter's value in a lane.
func (p BatchParameter) Value(lane int) float64 {
	return p.batch.Slot(lane, p.batch.System().Layout().Parameters[p.index])
}
