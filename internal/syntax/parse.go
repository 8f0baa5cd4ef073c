package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse returns the tree of an expression.
func Parse(text string) (*Node, error) {
	p := newParser(text)
	return p.finish(p.comparison())
}

// ParseEquation returns the tree of lhs - rhs for the text "lhs = rhs".
func ParseEquation(text string) (*Node, error) {
	p := newParser(text)
	left := p.sum()
	if !p.take("=") {
		p.expected(`"=" between the two sides of an equation`)
	}
	return p.finish(p.node(Subtract, left, p.sum()))
}

// After an error a parser sees no more text, and so unwinds by itself.
type parser struct {
	text, rest   string
	depth, nodes int
	err          error
}

func newParser(text string) *parser {
	text = strings.ReplaceAll(text, "−", "-") // the minus sign of typeset text
	p := &parser{text: text, rest: text}
	p.skip(0)
	return p
}

func (p *parser) skip(n int) { p.rest = strings.TrimLeftFunc(p.rest[n:], unicode.IsSpace) }

func (p *parser) take(token string) bool {
	found := strings.HasPrefix(p.rest, token)
	if found {
		p.skip(len(token))
	}
	return found
}

func (p *parser) fail(problem string) {
	if p.err == nil {
		p.err = fmt.Errorf("in %q: %s", shorten(p.text, 80), problem)
	}
	p.rest = ""
}

func (p *parser) expected(what string) {
	if p.rest == "" {
		p.fail("expected " + what + " at the end")
		return
	}
	p.fail(fmt.Sprintf("expected %s at %q%s", what, shorten(p.rest, 20), p.advice()))
}

// advice recognises habits from other notations.
func (p *parser) advice() string {
	before := strings.TrimSuffix(p.text, p.rest)
	afterDigit := before != "" && isDigit(before[len(before)-1])
	switch {
	case p.rest[0] == '*' && strings.HasSuffix(before, "*"):
		return "; a power is written x^2"
	case p.rest[0] == ',' && afterDigit && len(p.rest) > 1 && isDigit(p.rest[1]):
		return "; write numbers with a decimal point and no commas, as in 1234.5"
	case strings.HasPrefix(p.rest, "°"):
		return "; degrees are written 30*deg"
	case nameLength(p.rest) > 0 && before != "":
		return "; a product needs *, and numbers take no units"
	}
	return ""
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func (p *parser) finish(n *Node) (*Node, error) {
	if p.rest != "" {
		p.expected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

func (p *parser) node(kind Kind, operands ...*Node) *Node {
	if p.nodes++; p.nodes > MaxNodes {
		p.fail(fmt.Sprintf("more than the limit of %d terms and operations; split it with define", MaxNodes))
	}
	return &Node{Kind: kind, Operands: operands}
}

func (p *parser) comparison() *Node {
	n := p.sum()
	switch {
	case p.take("<="):
		return p.node(LessEqual, n, p.sum())
	case p.take("<"):
		return p.node(Less, n, p.sum())
	case p.take(">="):
		return p.node(LessEqual, p.sum(), n)
	case p.take(">"):
		return p.node(Less, p.sum(), n)
	}
	return n
}

func (p *parser) sum() *Node {
	for n := p.product(); ; {
		switch {
		case p.take("+"):
			n = p.node(Add, n, p.product())
		case p.take("-"):
			n = p.node(Subtract, n, p.product())
		default:
			return n
		}
	}
}

func (p *parser) product() *Node {
	for n := p.signed(); ; {
		switch {
		case p.take("*"):
			n = p.node(Multiply, n, p.signed())
		case p.take("/"):
			n = p.node(Divide, n, p.signed())
		default:
			return n
		}
	}
}

func (p *parser) signed() *Node {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > MaxNesting:
		p.fail(fmt.Sprintf("nested deeper than the limit of %d", MaxNesting))
		return nil
	case p.take("-"):
		return p.node(Negate, p.signed())
	case p.take("+"):
		return p.signed()
	}
	n := p.postfix()
	if p.take("^") {
		return p.node(Power, n, p.signed())
	}
	return n
}

func (p *parser) postfix() *Node {
	for n := p.primary(); ; {
		switch {
		case p.take("."):
			n = p.node(Member, n)
			n.Name = p.name("a name after the dot")
		case p.take("["):
			n = p.node(Index, n, p.comparison())
			p.close("]")
		default:
			return n
		}
	}
}

func (p *parser) primary() *Node {
	if length := numberLength(p.rest); length > 0 {
		value, err := strconv.ParseFloat(p.rest[:length], 64)
		p.skip(length)
		if err != nil {
			p.fail("a number is too large")
		}
		n := p.node(Number)
		n.Value = value
		return n
	}
	switch {
	case p.take("("):
		n := p.comparison()
		p.close(")")
		return n
	case p.take("["):
		return p.node(List, p.list("]")...)
	}
	n := p.node(Name)
	n.Name = p.name("a number or a name")
	if p.take("(") {
		if n.Kind = Call; !p.take(")") {
			n.Operands = p.list(")")
		}
	}
	return n
}

func (p *parser) name(what string) string {
	name := p.rest[:nameLength(p.rest)]
	if name == "" {
		p.expected(what)
	}
	p.skip(len(name))
	return name
}

func (p *parser) list(closer string) []*Node {
	elements := []*Node{p.comparison()}
	for p.take(",") {
		elements = append(elements, p.comparison())
	}
	p.close(closer)
	return elements
}

func (p *parser) close(closer string) {
	if !p.take(closer) {
		p.expected(strconv.Quote(closer))
	}
}
