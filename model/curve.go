package model

// Curve is a table that expressions call by name, as a function of one number.
type Curve struct {
	Label
	// X and Y are lists of equal length, such as [Vec] makes. X must rise.
	X, Y Expr
	// Interpolation is "linear" (also if empty), "monotone" for a smooth curve
	// that never overshoots its points, or "cubic" for a spline.
	Interpolation string
	// Outside the table the curve may "hold" its end values (also if empty),
	// "extend" along its end slopes, or "repeat".
	Outside string
}

// Curve adds a tabulated function.
func (m *Model) Curve(name string, curve Curve) *Curve {
	curve.Name = name
	return add(&m.Curves, curve)
}
