package penalty

import (
	"math"
	"strconv"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/program"
	"mbs/sym"
)

// Jacobian is √w J as it was when a matrix was last factored. Whatever reuses the
// factorization must use these rows too: the weight would multiply any
// difference from them into a false force.
type Jacobian struct {
	Rows [][]sym.Term
	// Roots holds √w for each residual in its own unit.
	Roots []sym.Expr
	// Softness turns a residual times its root into a share of the constraint's length.
	Softness []sym.Expr

	slots, values []sym.Expr
}

// NewJacobian prepares the rows of constraints. active gives each a factor of 0
// or 1, and may be nil.
func NewJacobian(e *coords.Equations, w Weights, constraints []coords.Constraint, active func(i int) sym.Expr) *Jacobian {
	parameters := map[sym.Expr]bool{}
	for _, p := range e.Mechanism.Parameters {
		parameters[p.Symbol] = true
	}
	varies := sym.Dependence(func(v sym.Expr) bool { return !parameters[v] })
	n := len(constraints)
	j := &Jacobian{
		Rows: make([][]sym.Term, n), Roots: make([]sym.Expr, n), Softness: make([]sym.Expr, n),
		slots: make([]sym.Expr, 0, 2*n), values: make([]sym.Expr, 0, 2*n),
	}
	held := make(map[int32]int32, 2*n) // by a value's ID: its index
	hold := func(value sym.Expr) sym.Expr {
		if !varies(value) {
			return value
		}
		k, _ := value.Split()
		sign := math.Copysign(1, k)
		value = value.Scale(sign)
		index, known := held[int32(value.ID())]
		if !known {
			index = int32(len(j.slots))
			held[int32(value.ID())] = index
			j.slots, j.values = append(j.slots, e.Mechanism.Graph.Variable("jacobian["+strconv.Itoa(int(index))+"]")), append(j.values, value)
		}
		return j.slots[index].Scale(sign)
	}
	for i, c := range constraints {
		strength := sym.Sqrt(w.Of(c))
		root := strength.Div(c.Gain)
		if active != nil {
			root = sym.Select(active(i), root, sym.Expr{})
		}
		row := make([]sym.Term, len(c.Row))
		for k, t := range c.Row {
			row[k] = sym.Term{Index: t.Index, Value: hold(Switched(root, t.Value))}
		}
		j.Rows[i], j.Roots[i], j.Softness[i] = row, hold(root), sym.Const(1/c.Length).Div(strength)
	}
	return j
}

// Switched returns root·value, which is zero for a row that is switched off even
// if value is NaN.
func Switched(root, value sym.Expr) sym.Expr {
	if root.Op() == sym.OpSelect || root.Op() == sym.OpVariable {
		return sym.Select(root, root.Mul(value), sym.Expr{})
	}
	return root.Mul(value)
}

// Store evaluates the rows at the present positions.
func (j *Jacobian) Store(b *program.Builder) { b.Assign(j.slots, j.values) }

// Matrix returns M + Jᵀ w J in a matrix of the given size.
func (j *Jacobian) Matrix(e *coords.Equations, size int, symmetric bool) *stencil.Matrix {
	m := stencil.New(size, symmetric)
	for _, entry := range e.Mass {
		m.AddMirrored(entry.Row, entry.Col, entry.Value)
	}
	for _, row := range j.Rows {
		m.AddOuter(sym.Const(1), row, row)
	}
	return m
}

// Along returns √w J x + start.
func (j *Jacobian) Along(x, start []sym.Expr) []sym.Expr {
	return stencil.Each(len(j.Rows), func(i int) sym.Expr { return stencil.Dot(start[i], j.Rows[i], x) })
}

// Pull subtracts from force that of the multipliers √w·scaled(i).
func (j *Jacobian) Pull(force []sym.Expr, scaled func(i int) sym.Expr) {
	for i, row := range j.Rows {
		stencil.Scatter(force, scaled(i).Neg(), row)
	}
}
