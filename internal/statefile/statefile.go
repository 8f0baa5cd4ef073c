// Package statefile turns a simulator's state into bytes and back. Version 1 is,
// with all numbers little-endian:
//
//	"MBSSTATE"
//	uint32      version
//	3 × uint64  hashes of the model's parts, of the method and of the variables
//	4 × float64 sums over the model's masses, geometry, forces and equations
//	n × float64 the state, in the order of [slots]
//	uint32      CRC-32 (IEEE) of all that comes before
package statefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"mbs/internal/core"
	"mbs/program"
)

const (
	magic   = "MBSSTATE"
	version = 1

	headerSize, checksumSize = len(magic) + 4 + 7*8, 4
)

var order = binary.LittleEndian

// Append appends the bytes of a system's state to dst.
func Append(dst []byte, system *core.System, state []float64) ([]byte, error) {
	id, err := identify(system)
	if err != nil {
		return dst, err
	}
	start := len(dst)
	dst = order.AppendUint32(append(slices.Grow(dst, headerSize+8*len(state)+checksumSize), magic...), version)
	for _, hash := range id.hashes {
		dst = order.AppendUint64(dst, hash)
	}
	for _, sum := range id.sums {
		dst = order.AppendUint64(dst, math.Float64bits(sum))
	}
	for _, slot := range id.slots {
		dst = order.AppendUint64(dst, math.Float64bits(state[slot]))
	}
	return order.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:])), nil
}

// Parse returns the state in data, if it is a sound one of this system.
func Parse(data []byte, system *core.System) ([]float64, error) {
	if !bytes.HasPrefix(data, []byte(magic)) || len(data) < len(magic)+4 {
		return nil, errors.New("the data are not a saved state")
	}
	if v := order.Uint32(data[len(magic):]); v != version {
		return nil, fmt.Errorf("the saved state has version %d, and this release reads version %d; use a later release", v, version)
	}
	end := len(data) - checksumSize
	if end < headerSize || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
		return nil, errors.New("the saved state is damaged or cut short")
	}
	id, err := identify(system)
	if err != nil {
		return nil, err
	}
	word := func(i int) uint64 { return order.Uint64(data[len(magic)+4+8*i:]) }
	if word(0) != id.hashes[0] {
		return nil, errors.New("the saved state is of another model: its bodies, joints, constraints, states, inputs or parameters differ")
	}
	for i, what := range [...]string{"masses", "dimensions", "forces", "equations"} {
		if !(math.Abs(math.Float64frombits(word(3+i))-id.sums[i]) <= 1e-11*id.scales[i]) {
			return nil, fmt.Errorf("the saved state is of another model: the names agree, but its %s differ", what)
		}
	}
	if word(1) != id.hashes[1] {
		return nil, fmt.Errorf("the state was saved under another method than %s; use the options of that run", id.method)
	}
	if word(2) != id.hashes[2] || end-headerSize != 8*len(id.slots) {
		return nil, errors.New("the saved state has other variables: the model then had other outputs, or was compiled with very different parameters")
	}
	state := make([]float64, len(id.slots))
	for i, slot := range id.slots {
		state[slot] = math.Float64frombits(word(7 + i))
	}
	return state, id.check(system, state)
}

// slots lists the state in an order that does not depend on the program's layout.
// What a formulation keeps of its own comes last.
func slots(system *core.System) []program.Slot {
	l := system.Layout()
	all := slices.Concat([]program.Slot{l.Time, l.Carry, l.Stale, l.Fresh, l.Steps, l.Iterations, l.Capped, l.StepSize}, l.Parameters)
	for _, u := range l.Inputs {
		all = append(all, u.Value, u.Rate, u.Acceleration)
	}
	all = slices.Concat(all, l.Defaults, l.Position, l.Velocity, l.Acceleration, l.Memory, l.Multiplier, l.Discrete)
	listed := make([]bool, system.Program().State)
	for _, slot := range all {
		listed[slot] = true
	}
	for slot, done := range listed {
		if !done {
			all = append(all, program.Slot(slot))
		}
	}
	return all
}

// check refuses values that no simulator of the system can have.
func (id *identity) check(system *core.System, state []float64) error {
	l := system.Layout()
	within := func(most float64, slots ...program.Slot) bool {
		return !slices.ContainsFunc(slots, func(s program.Slot) bool { return state[s] < 0 || state[s] > most || state[s] != math.Floor(state[s]) })
	}
	if !core.AllFinite(state) || core.CheckStep(state[l.StepSize]) != nil || !within(1, l.Stale, l.Fresh) || !within(1<<62, l.Steps, l.Iterations, l.Capped) {
		return errors.New("the saved state holds impossible values")
	}
	id.Lock()
	defer id.Unlock()
	value := core.Probe(id.equations, l, state, 0)
	for _, guard := range id.equations.Guards {
		if value(guard.Holds) == 0 {
			return fmt.Errorf("%s: with the parameters of the saved state, %s", guard.Source, guard.Reason)
		}
	}
	return nil
}
