package model

import (
	"strconv"
	"strings"
)

// Expr is the text of an expression, such as "L*cos(pivot.angle)". A vector is
// an expression too: "[0, L]", the name of a point, or "A + 2*(B - A)". The empty
// Expr stands for a key that is absent.
type Expr string

// Number returns the expression for v, which keeps every bit of it.
func Number(v float64) Expr { return Expr(strconv.FormatFloat(v, 'g', -1, 64)) }

// Vec returns a list of numbers: a planar vector of two, a spatial vector of
// three, or the entries of an inertia.
func Vec(numbers ...float64) Expr {
	text := append(make([]byte, 0, 64), '[')
	for i, v := range numbers {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = strconv.AppendFloat(text, v, 'g', -1, 64)
	}
	return Expr(append(text, ']'))
}

// List is like [Vec] for elements that are expressions.
func List(elements ...Expr) Expr { return Expr("[" + join(elements) + "]") }

func join(elements []Expr) string {
	var text strings.Builder
	for i, e := range elements {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(string(e))
	}
	return text.String()
}
