package program

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/sym"
)

// vectorAssignment assigns one random formula along random vectors: as a
// stencil, a recurrence or a reduction, with now and then an odd instance.
func (a *author) vectorAssignment(n int) {
	seed, depth := a.Uint64(), a.IntN(4)
	target := a.writable[a.IntN(len(a.writable)/n)*n:][:n]
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	switch a.IntN(6) {
	case 0:
		slices.Reverse(order)
	case 1:
		a.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	odd, kind := a.IntN(2*n), a.IntN(6)
	var vs, es []sym.Expr
	for k, i := range order {
		r := rand.New(rand.NewPCG(seed, 2))
		e := a.formula(r, depth, func() sym.Expr {
			vector := a.readable[r.IntN(len(a.readable)/n)*n:][:n]
			switch r.IntN(10) {
			case 0:
				return sym.Const(0.25)
			case 1:
				return sym.Const(2 + float64(i))
			case 2:
				return vector[0]
			case 3:
				return vector[i*7%n]
			case 4:
				return target[i]
			case 5, 6:
				if j := i + r.IntN(5) - 2; within(j, n) {
					return vector[j]
				}
				return sym.Expr{}
			}
			return vector[i]
		})
		if i == odd {
			e = a.expression()
		}
		if kind < 2 && k > 0 {
			e = e.Sub(sym.Sin(target[order[k-1]]))
		}
		if kind == 0 {
			a.Set(target[i], e)
		} else {
			vs, es = append(vs, target[i]), append(es, e)
		}
	}
	if kind == 2 {
		a.Set(a.target(), sym.Sum(es...))
	}
	a.Assign(vs, es)
}

// kernels returns the kernels of a body, and of those nested in it.
func kernels(body []Instruction) (all []*Kernel) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *Kernel:
			all = append(all, in)
		case Repeat:
			all = append(all, kernels(in.Body)...)
		case When:
			all = append(all, kernels(in.Body)...)
		}
	}
	return all
}

// census counts a program's arithmetic by the kind of kernel, and the operations that it spells out.
type census struct{ straight, ordered, independent, listed, code int }

func takeCensus(p *Program) (c census) {
	for _, r := range p.Routines {
		for _, k := range kernels(r.Body) {
			c.code += len(k.Ops)
			work := operations([]Instruction{k}, nil)
			switch {
			case k.Table == nil:
				c.straight += work
				continue
			case k.Table.Independent:
				c.independent += work
			default:
				c.ordered += work
			}
			for _, column := range k.Table.Columns {
				c.listed += len(column.Slots)
			}
		}
	}
	return c
}

func TestRolledRandomProgramsDoWhatTheCallsSay(t *testing.T) {
	var total census
	for seed := range seeds(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			n := 9 + int(seed*13%80)
			a := newAuthor(seed, n)
			a.smallestRolled = 1
			assign := func() {
				for range 1 + a.IntN(3) {
					a.vectorAssignment(n)
				}
			}
			a.Entry("one", a.body(2, assign))
			a.Entry("two", assign)
			p := a.check(t, "one", "two", "one")
			require.NoError(t, p.WriteListing(io.Discard))
			c := takeCensus(p)
			total.straight += c.straight
			total.ordered += c.ordered
			total.independent += c.independent
			total.listed += c.listed
		})
	}
	t.Logf("%+v", total)
	require.Positive(t, min(total.straight, total.ordered, total.independent, total.listed), "some kind of kernel was never tried: %+v", total)
}
