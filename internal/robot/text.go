package robot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model"
)

// digits is how many significant digits a model keeps: all that a file can mean, and no rounding noise.
const digits = 13

// rounded returns v to that many digits of scale.
func rounded(v, scale float64) float64 {
	if v == 0 || math.IsInf(scale, 0) || math.IsNaN(scale) {
		return v + 0
	}
	decimals := max(0, digits-int(math.Ceil(math.Log10(max(scale, math.Abs(v))))))
	if v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', decimals, 64), 64); v == 0 {
		return 0
	}
	return v
}

// Number returns the expression for v, without rounding noise.
func Number(v float64) model.Expr {
	if v == 0 {
		return "0"
	}
	return model.Number(rounded(v, 0))
}

// Optional is like Number, but leaves a zero out.
func Optional(v float64) model.Expr {
	if v == 0 {
		return ""
	}
	return Number(v)
}

func list(scale float64, numbers ...float64) model.Expr {
	var entries []model.Expr
	for _, v := range numbers {
		entries = append(entries, Number(rounded(v, scale)))
	}
	return model.List(entries...)
}

// Vector returns the expression for a point or another vector.
func Vector(v r3.Vec) model.Expr { return list(max(1, r3.Norm(v)), v.X, v.Y, v.Z) }

// rotation returns a pose's angles in degrees, or nothing if it is not turned.
func rotation(p Pose) model.Expr {
	angles, entries := p.angles(), []model.Expr{"0", "0", "0"}
	for i, angle := range []float64{angles.X, angles.Y, angles.Z} {
		if degrees := math.Round(angle*180/math.Pi*1e7) / 1e7; degrees != 0 {
			entries[i] = Number(degrees) + "*deg"
		}
	}
	if slices.Max(entries) == "0" && slices.Min(entries) == "0" {
		return ""
	}
	return model.List(entries...)
}

// Term is a factor times an expression. With no expression it is a constant.
type Term struct {
	factor float64
	of     model.Expr
}

// Sum writes terms as one would by hand, without zeros and factors of one.
func Sum(terms ...Term) model.Expr {
	var text strings.Builder
	for _, t := range terms {
		switch {
		case t.factor == 0 || t.of == "0":
			continue
		case t.factor < 0 && text.Len() == 0:
			text.WriteString("-")
		case t.factor < 0:
			text.WriteString(" - ")
		case text.Len() > 0:
			text.WriteString(" + ")
		}
		switch size := Number(math.Abs(t.factor)); {
		case t.of == "":
			text.WriteString(string(size))
		case size != "1":
			text.WriteString(string(size + "*" + Grouped(t.of)))
		case t.factor < 0:
			text.WriteString(string(Grouped(t.of)))
		default:
			text.WriteString(string(t.of))
		}
	}
	if text.Len() == 0 {
		return "0"
	}
	return model.Expr(text.String())
}

// Grouped returns e in brackets, if it has a sign outside any.
func Grouped(e model.Expr) model.Expr {
	depth := 0
	for _, c := range e {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && (c == '+' || c == '-'):
			return "(" + e + ")"
		}
	}
	return e
}

// Clamped returns e, kept between two numbers.
func Clamped(e model.Expr, least, greatest float64) model.Expr {
	return "max(" + Number(least) + ", min(" + e + ", " + Number(greatest) + "))"
}

// Times returns the term factor·e.
func Times(factor float64, e model.Expr) Term { return Term{factor, e} }

// Constant returns the term v.
func Constant(v float64) Term { return Term{factor: v} }
