package program

import (
	"errors"
	"fmt"

	"mbs/sym"
)

// Validate checks that every index of the program is in range, that values are
// computed before they are used, and that Independent tables are so. A program
// that passes touches nothing outside its memory, and ends.
func (p *Program) Validate() error {
	if err := p.validate(); err != nil {
		return fmt.Errorf("program: %w", err)
	}
	return nil
}

func (p *Program) validate() error {
	if p.State < 0 || p.State > len(p.Memory) {
		return fmt.Errorf("the state has %d slots and the memory %d", p.State, len(p.Memory))
	}
	for i, array := range p.Arrays {
		if len(array) == 0 {
			return fmt.Errorf("array %d is empty", i)
		}
	}
	for _, m := range p.Matrices {
		if err := m.validate(); err != nil {
			return err
		}
		if !p.holds(m.Values) || m.Values.Len != len(m.Pattern.Rows) {
			return fmt.Errorf("matrix %s: its values do not fit the memory or the pattern", m.Name)
		}
	}
	for _, f := range p.Functions {
		if f.Run == nil || !p.holds(f.Arguments) || !p.holds(f.Results) {
			return fmt.Errorf("function %s has no code, or slots outside the memory", f.Name)
		}
	}
	v := validation{Program: p}
	for i, r := range p.Routines {
		v.routine = i
		if err := v.block(r.Body); err != nil {
			return fmt.Errorf("routine %s: %w", r.Name, err)
		}
	}
	return nil
}

func (m Matrix) validate() error {
	p := m.Pattern
	if m.New == nil {
		return fmt.Errorf("matrix %s has no solver", m.Name)
	}
	if p.Size < 0 || len(p.Rows) != len(p.Cols) || p.Size > len(p.Rows) {
		return fmt.Errorf("matrix %s of size %d lists %d rows and %d columns", m.Name, p.Size, len(p.Rows), len(p.Cols))
	}
	for k, row := range p.Rows {
		if col := p.Cols[k]; !within(row, p.Size) || !within(col, p.Size) || p.Symmetric && row < col {
			return fmt.Errorf("matrix %s cannot have an entry at (%d, %d)", m.Name, row, col)
		}
	}
	return nil
}

func within[T ~int | ~int32 | ~int64](i T, n int) bool { return i >= 0 && int64(i) < int64(n) }

func (p *Program) holds(r Range) bool {
	return r.Start >= 0 && r.Len >= 0 && r.Len <= len(p.Memory)-int(r.Start)
}

type validation struct {
	*Program
	routine int
	owners  []int32 // by slot: 1 + the row of the table at hand that stores it, or 0
}

func (v *validation) block(body []Instruction) error {
	for i, instruction := range body {
		if err := v.instruction(instruction); err != nil {
			return fmt.Errorf("instruction %d: %w", i, err)
		}
	}
	return nil
}

func (v *validation) instruction(instruction Instruction) error {
	var valid bool
	var body []Instruction
	switch in := instruction.(type) {
	case *Kernel:
		if in != nil {
			return v.kernel(in)
		}
	case Factor:
		valid = within(in.Matrix, len(v.Matrices))
	case Solve:
		valid = within(in.Matrix, len(v.Matrices)) && v.holds(in.Vector) && in.Vector.Len == v.Matrices[in.Matrix].Pattern.Size
	case Repeat:
		valid, body = in.Limit >= 1 && within(in.Done, len(v.Memory)), in.Body
	case When:
		valid, body = within(in.Condition, len(v.Memory)), in.Body
	case Invoke:
		valid = within(in.Routine, v.routine)
	case Call:
		valid = within(in.Function, len(v.Functions))
	}
	if !valid {
		return fmt.Errorf("%T is out of range", instruction)
	}
	return v.block(body)
}

func (v *validation) kernel(k *Kernel) error {
	for i, op := range k.Ops {
		if !v.operation(k, i) {
			return fmt.Errorf("operation %d (kind %d on %d, %d, %d) is out of range", i, op.Kind, op.A, op.B, op.C)
		}
	}
	if k.Table == nil {
		return nil
	}
	if k.Table.Rows < 0 {
		return fmt.Errorf("the table has %d rows", k.Table.Rows)
	}
	for i, c := range k.Table.Columns {
		if !v.column(c, k.Table.Rows) {
			return fmt.Errorf("column %d is out of range", i)
		}
	}
	if k.Table.Independent && !v.independent(k) {
		return errors.New("the table is marked independent, but a row touches a slot that another stores")
	}
	return nil
}

func (v *validation) operation(k *Kernel, i int) bool {
	isValue := func(n int32) bool { return within(n, i) && k.Ops[n].Kind != Store && k.Ops[n].Kind != StoreColumn }
	switch op := k.Ops[i]; op.Kind {
	case Compute:
		if op.Math <= sym.OpVariable || op.Math > sym.OpLookup || op.Math == sym.OpLookup && !within(op.B, len(v.Arrays)) {
			return false
		}
		n := op.operands()
		return isValue(op.A) && (n < 2 || isValue(op.B)) && (n < 3 || isValue(op.C))
	case Constant:
		return within(op.A, len(k.Constants))
	case Load, Store:
		return within(op.A, len(v.Memory)) && (op.Kind == Load || isValue(op.B))
	case LoadColumn, StoreColumn:
		return k.Table != nil && within(op.A, len(k.Table.Columns)) && (op.Kind == LoadColumn || isValue(op.B))
	}
	return false
}

func (v *validation) column(c Column, rows int) bool {
	if c.Slots == nil {
		last := int64(c.Start) + int64(rows-1)*int64(c.Stride)
		return rows == 0 || int64(rows) < 1<<31 && within(c.Start, len(v.Memory)) && within(last, len(v.Memory))
	}
	for _, s := range c.Slots {
		if !within(s, len(v.Memory)) {
			return false
		}
	}
	return len(c.Slots) == rows
}

func (v *validation) independent(k *Kernel) bool {
	if v.owners == nil {
		v.owners = make([]int32, len(v.Memory))
	}
	each := func(single, tabled Kind, visit func(owner *int32, row int32)) {
		for _, op := range k.Ops {
			if op.Kind != single && op.Kind != tabled {
				continue
			}
			c := Column{Start: Slot(op.A)}
			if op.Kind == tabled {
				c = k.Table.Columns[op.A]
			}
			for row := range k.Table.Rows {
				visit(&v.owners[c.At(row)], int32(row+1))
			}
		}
	}
	alone := true
	check := func(owner *int32, row int32) { alone = alone && (*owner == 0 || *owner == row) }
	each(Store, StoreColumn, func(owner *int32, row int32) { check(owner, row); *owner = row })
	each(Load, LoadColumn, check)
	each(Store, StoreColumn, func(owner *int32, _ int32) { *owner = 0 })
	return alone
}
