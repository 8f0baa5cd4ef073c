package program

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// Operations counts the arithmetic in one pass through a routine: every branch
// is taken and every loop runs once. The host's solvers and functions count nothing.
func (p *Program) Operations(entry int) int {
	counts := make([]int, entry+1)
	for i := range counts {
		counts[i] = operations(p.Routines[i].Body, counts)
	}
	return counts[entry]
}

func operations(body []Instruction, routines []int) (n int) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *Kernel:
			rows := 1
			if in.Table != nil {
				rows = in.Table.Rows
			}
			for _, op := range in.Ops {
				if op.Kind == Compute {
					n += rows
				}
			}
		case Repeat:
			n += operations(in.Body, routines)
		case When:
			n += operations(in.Body, routines)
		case Invoke:
			n += routines[in.Routine]
		}
	}
	return n
}

// WriteListing prints the program for people to read. Values that have no slot
// are called %1, %2 and so on. In a table, x[4]{+2} is the slot of x[4] in the
// first row and two slots further in each next one; {…} marks a list of slots.
func (p *Program) WriteListing(w io.Writer) error {
	if err := p.Validate(); err != nil {
		return err
	}
	l := listing{Program: p, out: bufio.NewWriter(w)}
	l.line("memory: %d slots, of which %d are state", len(p.Memory), p.State)
	for i, r := range p.Routines {
		kind := "routine"
		if r.Entry {
			kind = "entry"
		}
		if i < len(p.names.flags) {
			l.flags = p.names.flags[i]
		}
		l.line("\n%s %s:", kind, r.Name)
		l.block(r.Body)
	}
	return l.out.Flush()
}

type listing struct {
	*Program
	out   *bufio.Writer
	depth int
	flags []label
}

func (l *listing) line(format string, arguments ...any) {
	// The writer keeps its first error for Flush.
	_, _ = fmt.Fprintf(l.out, strings.Repeat("    ", l.depth)+format+"\n", arguments...)
}

// next names a slot by the first of labels, which it removes.
func (l *listing) next(labels *[]label, s Slot) string {
	if len(*labels) == 0 {
		return l.SlotName(s)
	}
	first := (*labels)[0]
	*labels = (*labels)[1:]
	return l.names.words.spell(first)
}

func (l *listing) span(r Range) string {
	switch r.Len {
	case 0:
		return ""
	case 1:
		return l.SlotName(r.Start)
	}
	return l.SlotName(r.Start) + " … " + l.SlotName(r.Start+Slot(r.Len-1))
}

func (l *listing) block(body []Instruction) {
	l.depth++
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *Kernel:
			l.kernel(in)
		case Factor:
			l.line("factor %s", l.Matrices[in.Matrix].Name)
		case Solve:
			l.line("solve %s for %s", l.Matrices[in.Matrix].Name, l.span(in.Vector))
		case Repeat:
			l.line("repeat until %s, at most %d times:", l.next(&l.flags, in.Done), in.Limit)
			l.block(in.Body)
		case When:
			l.line("when %s:", l.next(&l.flags, in.Condition))
			l.block(in.Body)
		case Invoke:
			l.line("invoke %s", l.Routines[in.Routine].Name)
		case Call:
			f := l.Functions[in.Function]
			l.line("call %s(%s) for (%s)", f.Name, l.span(f.Arguments), l.span(f.Results))
		}
	}
	l.depth--
}
