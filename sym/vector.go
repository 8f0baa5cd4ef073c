package sym

// Vec is a vector in space. A planar one has zero for its third element.
type Vec [3]Expr

// Vector returns the vector of three numbers.
func Vector(x, y, z float64) Vec { return Vec{Const(x), Const(y), Const(z)} }

// Map returns the vector of f applied to each element.
func (u Vec) Map(f func(Expr) Expr) Vec { return Vec{f(u[0]), f(u[1]), f(u[2])} }

// Add returns u + v.
func (u Vec) Add(v Vec) Vec { return Vec{u[0].Add(v[0]), u[1].Add(v[1]), u[2].Add(v[2])} }

// Sub returns u - v.
func (u Vec) Sub(v Vec) Vec { return Vec{u[0].Sub(v[0]), u[1].Sub(v[1]), u[2].Sub(v[2])} }

// Neg returns -u.
func (u Vec) Neg() Vec { return u.Map(Expr.Neg) }

// Mul returns k·u.
func (u Vec) Mul(k Expr) Vec { return u.Map(k.Mul) }

// Dot returns u·v.
func (u Vec) Dot(v Vec) Expr { return Sum(u[0].Mul(v[0]), u[1].Mul(v[1]), u[2].Mul(v[2])) }

// Cross returns u × v.
func (u Vec) Cross(v Vec) Vec {
	return Vec{
		u[1].Mul(v[2]).Sub(u[2].Mul(v[1])),
		u[2].Mul(v[0]).Sub(u[0].Mul(v[2])),
		u[0].Mul(v[1]).Sub(u[1].Mul(v[0])),
	}
}

// Norm returns |u|.
func (u Vec) Norm() Expr { return Sqrt(u.Dot(u)) }

// Unit returns u/|u|.
func (u Vec) Unit() Vec {
	norm := u.Norm()
	return u.Map(func(e Expr) Expr { return e.Div(norm) })
}

// Mat is a 3×3 matrix, by rows.
type Mat [3]Vec

// Identity returns the unit matrix.
func Identity() Mat { return Mat{Vector(1, 0, 0), Vector(0, 1, 0), Vector(0, 0, 1)} }

// Transpose returns mᵀ.
func (m Mat) Transpose() (t Mat) {
	for i := range 3 {
		t[i] = Vec{m[0][i], m[1][i], m[2][i]}
	}
	return t
}

// MulVec returns m v.
func (m Mat) MulVec(v Vec) Vec { return Vec{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }

// Mul returns m n.
func (m Mat) Mul(n Mat) Mat {
	t := n.Transpose()
	return Mat{t.MulVec(m[0]), t.MulVec(m[1]), t.MulVec(m[2])}
}
