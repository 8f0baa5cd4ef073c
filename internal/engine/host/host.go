// Package host does the parts of a program that are Go code: it factors,
// solves and calls functions on behalf of an engine.
package host

import (
	"math"

	"mbs/program"
)

// Host holds the factorizations of one running program.
type Host struct {
	matrices  []program.Matrix
	functions []program.Function
	factors   []program.Factorization
	factored  []bool
}

// New returns a host with nothing factored yet.
func New(p *program.Program) *Host {
	h := &Host{
		matrices:  p.Matrices,
		functions: p.Functions,
		factors:   make([]program.Factorization, len(p.Matrices)),
		factored:  make([]bool, len(p.Matrices)),
	}
	for i, matrix := range p.Matrices {
		h.factors[i] = matrix.New()
	}
	return h
}

// Do carries out a Factor, Solve or Call on memory. Without a successful
// factorization, a solution is NaN.
func (h *Host) Do(instruction program.Instruction, memory []float64) {
	switch in := instruction.(type) {
	case program.Factor:
		values := slice(memory, h.matrices[in.Matrix].Values)
		h.factored[in.Matrix] = h.factors[in.Matrix].Factor(values) == nil
	case program.Solve:
		vector := slice(memory, in.Vector)
		if h.factored[in.Matrix] {
			h.factors[in.Matrix].Solve(vector)
			return
		}
		for i := range vector {
			vector[i] = math.NaN()
		}
	case program.Call:
		f := &h.functions[in.Function]
		f.Run(slice(memory, f.Results), slice(memory, f.Arguments))
	}
}

// Slots returns the slots that a Factor, Solve or Call only reads, and those
// that it may write, and read too.
func (h *Host) Slots(instruction program.Instruction) (read, written program.Range) {
	switch in := instruction.(type) {
	case program.Factor:
		read = h.matrices[in.Matrix].Values
	case program.Solve:
		written = in.Vector
	case program.Call:
		read, written = h.functions[in.Function].Arguments, h.functions[in.Function].Results
	}
	return read, written
}

func slice(memory []float64, r program.Range) []float64 {
	end := int(r.Start) + r.Len
	return memory[r.Start:end:end]
}
