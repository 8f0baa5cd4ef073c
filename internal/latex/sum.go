package latex

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A box is LaTeX for math mode. Its width is in em, and depth counts the fractions and cases inside one another.
type box struct {
	text  string
	width float64
	depth int
}

// fill puts boxes into a pattern, which itself takes up some width.
func fill(pattern string, width float64, parts ...box) box {
	b, texts := box{width: width}, make([]any, len(parts))
	for i, part := range parts {
		texts[i], b.width, b.depth = part.text, b.width+part.width, max(b.depth, part.depth)
	}
	b.text = fmt.Sprintf(pattern, texts...)
	return b
}

func bracket(b box) box { return fill(`\left(%s\right)`, 1.2+0.3*float64(b.depth), b) }

// A sum is the form in which every expression is held. That of no terms is 0.
type sum []term

// A term is a number times powers of factors.
type term struct {
	k       float64
	factors []factor
}

type factor struct {
	// box has no brackets around it.
	box
	power int
	kind  kind
	// age is the number of the newest variable inside. It orders terms and factors as the model declares them.
	age int
	// inner is the content of a bracketed sum.
	inner sum
	// radicand is that of a square root.
	radicand sum
}

// A kind says how a factor binds. Factors are written in this order.
type kind int

const (
	letter    kind = iota
	bracketed      // needs brackets, unless it stands alone
	closed         // has delimiters of its own
	open           // needs brackets only under an exponent
)

func single(b box, k kind, age int) sum {
	return sum{{1, []factor{{box: b, power: 1, kind: k, age: age}}}}
}

func (t term) age() (age int) {
	if len(t.factors) == 0 {
		return math.MaxInt
	}
	for _, f := range t.factors {
		age = max(age, f.age)
	}
	return age
}

func (s sum) age() (age int) {
	for _, t := range s {
		if len(t.factors) > 0 {
			age = max(age, t.age())
		}
	}
	return age
}

func (s sum) negated() sum {
	out := slices.Clone(s)
	for i := range out {
		out[i].k = -out[i].k
	}
	return out
}

// plus collects like terms.
func (s sum) plus(other sum) sum {
	out := slices.Clone(s)
	for _, t := range other {
		i := slices.IndexFunc(out, func(u term) bool {
			return slices.EqualFunc(t.factors, u.factors, func(f, g factor) bool { return f.power == g.power && f.text == g.text })
		})
		if i < 0 {
			out = append(out, t)
		} else if out[i].k += t.k; out[i].k == 0 {
			out = slices.Delete(out, i, i+1)
		}
	}
	slices.SortStableFunc(out, func(a, b term) int { return cmp.Compare(a.age(), b.age()) })
	return out
}

func (s sum) asTerm() term {
	if len(s) == 1 {
		return s[0]
	}
	return term{1, []factor{{box: s.box(), power: 1, kind: bracketed, age: s.age(), inner: s}}}
}

// times multiplies by other to the power 1 or -1, and collects like factors.
func (s sum) times(other sum, power int) sum {
	a, b := s.asTerm(), other.asTerm()
	out := term{a.k * b.k, slices.Clone(a.factors)}
	if power < 0 {
		out.k = a.k / b.k
	}
	for _, f := range b.factors {
		f.power *= power
		// A factor does not cancel one across the line, as that would hide a division by zero.
		if i := slices.IndexFunc(out.factors, func(g factor) bool { return g.text == f.text && g.power > 0 == (f.power > 0) }); i >= 0 {
			out.factors[i].power += f.power
		} else {
			out.factors = append(out.factors, f)
		}
	}
	if i := slices.IndexFunc(out.factors, func(f factor) bool { return len(f.radicand) > 0 && f.power*f.power == 4 }); i >= 0 {
		root := out.factors[i]
		return sum{{out.k, slices.Delete(out.factors, i, i+1)}}.times(root.radicand, root.power/2)
	}
	slices.SortStableFunc(out.factors, func(f, g factor) int { return cmp.Or(cmp.Compare(f.kind, g.kind), cmp.Compare(f.age, g.age)) })
	if f := out.factors; len(f) == 1 && f[0].power == 1 && len(f[0].inner) > 0 && out.k == 1 {
		return f[0].inner
	}
	return sum{out}
}

func (s sum) box() (b box) {
	var text strings.Builder
	for _, piece := range s.pieces() {
		text.WriteString(piece.text)
		b.width, b.depth = b.width+piece.width, max(b.depth, piece.depth)
	}
	b.text = text.String()
	return b
}

// pieces returns the terms with their signs, the positive ones first.
func (s sum) pieces() []box {
	if len(s) == 0 {
		return []box{decimal(0)}
	}
	terms := slices.Clone(s)
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(math.Copysign(1, b.k), math.Copysign(1, a.k)) })
	if !terms[0].positive() {
		terms[0] = terms[0].turned()
	}
	pieces := make([]box, len(terms))
	for i, t := range terms {
		switch pieces[i] = t.box(len(terms) == 1 && t.positive()); {
		case i > 0 && t.positive():
			pieces[i] = fill(" + %s", 1.3, pieces[i])
		case i > 0:
			pieces[i] = fill(" - %s", 1.3, pieces[i])
		case !t.positive():
			pieces[i] = fill("-%s", 0.8, pieces[i])
		}
	}
	return pieces
}

func (t term) positive() bool { return !(t.k < 0) }

// turned writes -k (a - b) as k (b - a).
func (t term) turned() term {
	for i, f := range t.factors {
		if f.power == 1 && slices.ContainsFunc(f.inner, func(u term) bool { return !u.positive() }) {
			factors := slices.Clone(t.factors)
			factors[i] = f.inner.negated().asTerm().factors[0]
			return term{-t.k, factors}
		}
	}
	return t
}

// box leaves out the sign. A term is alone if it is all of a sum, and has no sign.
func (t term) box(alone bool) box {
	var above, below []factor
	for _, f := range t.factors {
		if f.power > 0 {
			above = append(above, f)
		} else {
			f.power = -f.power
			below = append(below, f)
		}
	}
	k := math.Abs(t.k)
	if len(below) == 0 {
		return product(k, above, alone)
	}
	top, bottom := product(k, above, true), product(1, below, true)
	if k == 0.5 {
		top, bottom = product(1, above, true), product(2, below, true)
	}
	fraction := fill(`\frac{%s}{%s}`, 0, top, bottom)
	fraction.width, fraction.depth = max(top.width, bottom.width)+0.3, fraction.depth+1
	return fraction
}

// product needs no brackets around a lone factor if it is enclosed, as by a fraction.
func product(k float64, factors []factor, enclosed bool) (b box) {
	if k != 1 || len(factors) == 0 {
		b = magnitude(k)
	} else if enclosed && len(factors) == 1 && factors[0].power == 1 {
		return factors[0].box
	}
	for _, f := range factors {
		next := f.box
		if f.kind == bracketed || f.kind == open && f.power > 1 {
			next = bracket(next)
		}
		if f.power > 1 {
			next = fill("%s^{%s}", 0, next, decimal(float64(f.power)))
		}
		if b.text == "" {
			b = next
		} else {
			b = fill(`%s\,%s`, 0.2, b, next)
		}
	}
	return b
}
