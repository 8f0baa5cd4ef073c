// Package readback reads the documents of package latex as a person would, by the usual
// rules of notation, so that tests can check what is printed. It shares no code with the printer.
package readback

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"mbs/sym"
)

// An Equation stands under the last heading before it.
type Equation struct{ Heading, Left, Right string }

// A Row is one of a table. Name lacks the escapes of underscores and brackets, and what follows a comma.
type Row struct{ Heading, Symbol, Name, Value string }

// A Document is the content of one.
type Document struct {
	Equations []Equation
	Rows      []Row
	arrays    map[string][]string
}

var (
	heading  = regexp.MustCompile(`^\\(?:sub)?section\*?\{(.*)\}$`)
	row      = regexp.MustCompile(`^\$(.*?)\$ & \\raggedright (.*?)(?:, of .*?)?(?: & \$(.*?)\$.*)? \\tabularnewline$`)
	array    = regexp.MustCompile(`^(?:\$(\\mathsf\{T\}_\{\d+\})\$:|\\quad) \$(.*)\$$`)
	unescape = strings.NewReplacer(`\_`, "_", "{[}", "[", "{]}", "]", "{-}", "-", `\allowbreak{}`, "")
)

// Read finds the equations, tables and arrays.
func Read(text string) Document {
	d := Document{arrays: map[string][]string{}}
	var title, lastArray string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, " \\\\\n&\\quad", ""), "\n") {
		if m := heading.FindStringSubmatch(line); m != nil {
			title = m[1]
		} else if m := row.FindStringSubmatch(line); m != nil {
			d.Rows = append(d.Rows, Row{title, m[1], unescape.Replace(m[2]), m[3]})
		} else if m := array.FindStringSubmatch(line); m != nil {
			if m[1] != "" {
				lastArray = m[1]
			}
			d.arrays[lastArray] = append(d.arrays[lastArray], strings.Split(m[2], "$, $")...)
		} else if left, right, found := strings.Cut(line, " &= "); found {
			d.Equations = append(d.Equations, Equation{title, left, strings.TrimSuffix(right, ` \\`)})
		}
	}
	return d
}

// Evaluation returns a function that computes a formula. A symbol has the value that is given,
// or else that of its first equation. It panics on notation that it does not know.
func (d Document) Evaluation(given map[string]float64) func(formula string) float64 {
	s := &scope{Document: d, values: map[string]float64{`\pi`: math.Pi, `\infty`: math.Inf(1)}, formulas: map[string]string{}}
	for symbol, v := range given {
		s.values[symbol] = v
	}
	for _, e := range d.Equations {
		if s.formulas[e.Left] == "" {
			s.formulas[e.Left] = e.Right
		}
	}
	return s.evaluate
}

type scope struct {
	Document
	values   map[string]float64
	formulas map[string]string
}

func (s *scope) evaluate(formula string) float64 {
	p := parser{s, formula}
	v := p.sum()
	if p.rest != "" {
		panic(fmt.Sprintf("%q is left over of %q", p.rest, formula))
	}
	return v
}

func (s *scope) value(symbol string) float64 {
	if _, known := s.values[symbol]; !known {
		formula := s.formulas[symbol]
		if formula == "" {
			panic(fmt.Sprintf("%q has no definition, or a circular one", symbol))
		}
		delete(s.formulas, symbol)
		s.values[symbol] = s.evaluate(formula)
	}
	return s.values[symbol]
}

type parser struct {
	*scope
	rest string
}

func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		panic(fmt.Sprintf("expected %q at %q", token, p.rest))
	}
}

func (p *parser) until(end string) float64 {
	v := p.sum()
	p.expect(end)
	return v
}

func (p *parser) sum() (v float64) {
	if p.take("-") {
		v = -p.product()
	} else {
		v = p.product()
	}
	for {
		switch {
		case p.take(" + "):
			v += p.product()
		case p.take(" - "):
			v -= p.product()
		default:
			return v
		}
	}
}

func (p *parser) product() float64 {
	v := p.power()
	for p.take(`\,`) || p.take(`\cdot `) || strings.HasPrefix(p.rest, `\pi`) {
		v *= p.power()
	}
	return v
}

func (p *parser) power() float64 {
	v := p.atom()
	if p.take("^{") {
		return math.Pow(v, p.until("}"))
	}
	return v
}

func (p *parser) relation() bool {
	a := p.sum()
	switch {
	case p.take(" < "):
		return a < p.sum()
	case p.take(" > "):
		return a > p.sum()
	case p.take(` \le `):
		return a <= p.sum()
	case p.take(` \ge `):
		return a >= p.sum()
	}
	p.expect(` \ne `)
	return a != p.sum()
}

var (
	digits = regexp.MustCompile(`^[0-9.]+`)
	stem   = regexp.MustCompile(`^(\\[a-zA-Z]+|[a-zA-Z])`)
	unary  = map[string]func(float64) float64{
		`\sin`: math.Sin, `\cos`: math.Cos, `\tan`: math.Tan, `\arcsin`: math.Asin, `\arccos`: math.Acos,
		`\sinh`: math.Sinh, `\cosh`: math.Cosh, `\tanh`: math.Tanh, `\exp`: math.Exp, `\ln`: math.Log,
	}
	binary = map[string]func(a, b float64) float64{`\min`: math.Min, `\max`: math.Max, `\operatorname{atan2}`: math.Atan2}
)

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func (p *parser) atom() float64 {
	if number := digits.FindString(p.rest); number != "" {
		p.expect(number)
		v, err := strconv.ParseFloat(number, 64)
		if err != nil {
			panic(err)
		}
		return v
	}
	switch {
	case p.take(`\left(`):
		return p.until(`\right)`)
	case p.take(`\left\lvert `):
		return math.Abs(p.until(`\right\rvert`))
	case p.take(`\left\lfloor `):
		return math.Floor(p.until(`\right\rfloor`))
	case p.take(`\left[`):
		defer p.expect(`\right]`)
		return choose(p.relation(), 1, 0)
	case p.take(`\sqrt{`):
		return math.Sqrt(p.until("}"))
	case p.take(`\frac{`) || p.take(`\tfrac{`):
		return p.until("}{") / p.until("}")
	case p.take(`\begin{cases}`):
		yes := p.until(` & \text{if } `)
		holds := p.relation()
		p.expect(` \\ {}`)
		return choose(holds, yes, p.until(` & \text{otherwise}\end{cases}`))
	}
	name := p.symbol()
	switch {
	case !p.take(`\left(`):
		return p.value(name)
	case binary[name] != nil:
		return binary[name](p.until(", "), p.until(`\right)`))
	case unary[name] != nil:
		return unary[name](p.until(`\right)`))
	}
	var elements []float64
	for _, text := range p.arrays[name] {
		elements = append(elements, p.evaluate(text))
	}
	return sym.Element(elements, p.until(`\right)`))
}

// symbol reads a letter or a command, with its arguments and its subscript.
func (p *parser) symbol() string {
	all := p.rest
	p.expect(stem.FindString(all))
	for p.take("{") || p.take("_{") {
		for depth := 1; depth > 0; p.rest = p.rest[1:] {
			depth += strings.Count(p.rest[:1], "{") - strings.Count(p.rest[:1], "}")
		}
	}
	return all[:len(all)-len(p.rest)]
}
