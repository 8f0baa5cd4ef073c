package source

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mbs/program"
	"mbs/sym"
)

// How tightly an expression binds.
const (
	adding = iota
	multiplying
	atomic
)

// longestPhrase is the length beyond which an expression gets a line of its own.
const longestPhrase = 72

// phrase spells a value. Brackets keep the program's order of operations.
type phrase struct {
	text    string
	binding int
	// test, if not empty, is the comparison that gives the value.
	test string
	// known says that the value is the constant value.
	known bool
	value float64
}

func (f phrase) within(binding int) string {
	if f.binding < binding {
		return "(" + f.text + ")"
	}
	return f.text
}

var operators = map[sym.Op]phrase{
	sym.OpAdd: {text: " + ", binding: adding}, sym.OpSub: {text: " - ", binding: adding},
	sym.OpMul: {text: "*", binding: multiplying}, sym.OpDiv: {text: "/", binding: multiplying},
}

func stores(op program.Op) bool { return op.Kind == program.Store || op.Kind == program.StoreColumn }

func operands(op program.Op) []int32 {
	switch {
	case stores(op):
		return []int32{op.B}
	case op.Kind != program.Compute:
		return nil
	case op.Math == sym.OpLookup:
		return []int32{op.A}
	}
	return []int32{op.A, op.B, op.C}[:op.Math.Arity()]
}

// analyze counts the uses of each value. It marks the loads whose slot may be
// overwritten before the last line that spells them out.
func analyze(k *program.Kernel) (uses []int, overwritten []bool) {
	uses, overwritten = make([]int, len(k.Ops)), make([]bool, len(k.Ops))
	lastLine, nextStore := make([]int, len(k.Ops)), map[int32]int{}
	for i, op := range slices.Backward(k.Ops) {
		place, line := op.A, i
		if k.Table != nil {
			place = 0 // any two columns may meet
		}
		switch {
		case stores(op):
			nextStore[place] = i
		case uses[i] == 0:
			continue
		case op.Kind == program.Load || op.Kind == program.LoadColumn:
			store, stored := nextStore[place]
			overwritten[i] = stored && store < lastLine[i]
		case uses[i] == 1:
			line = lastLine[i]
		}
		for _, v := range operands(op) {
			uses[v]++
			lastLine[v] = max(lastLine[v], line)
		}
	}
	return uses, overwritten
}

// kernel prints a line for each store, and for each value that is used twice, is
// long, or would be misread after a store.
func (p *printer) kernel(k *program.Kernel) {
	if !p.scoped {
		p.temporaries = 0
	}
	uses, named := analyze(k)
	phrases, columns := make([]phrase, len(k.Ops)), map[int32]string{}
	place := func(op program.Op) string {
		if op.Kind == program.Load || op.Kind == program.Store {
			return p.at(program.Slot(op.A))
		}
		if columns[op.A] == "" {
			columns[op.A] = p.column(k.Table.Columns[op.A])
		}
		return columns[op.A]
	}
	for i, op := range k.Ops {
		switch {
		case stores(op):
			statement := fmt.Sprintf(p.assign, place(op), phrases[op.B].text)
			if label, ok := p.labels[program.Slot(op.A)]; ok && op.Kind == program.Store {
				statement += fmt.Sprintf(p.comment, plain(fmt.Sprintf("%.60s", label)))
			}
			p.line("%s", statement)
		case uses[i] == 0:
		case op.Kind == program.Constant:
			phrases[i] = p.constant(k.Constants[op.A])
		case op.Kind == program.Compute:
			phrases[i] = p.compute(op, phrases)
			named[i] = !phrases[i].known && (uses[i] > 1 || len(phrases[i].text) > longestPhrase)
		default:
			phrases[i] = phrase{text: place(op), binding: atomic}
		}
		if named[i] {
			p.temporaries++
			name := "t" + strconv.Itoa(p.temporaries)
			p.line(p.define, name, phrases[i].text)
			phrases[i] = phrase{text: name, binding: atomic}
		}
	}
}

func (p *printer) constant(x float64) phrase {
	f := phrase{text: p.literal(x), binding: atomic, known: true, value: x}
	if math.Signbit(x) {
		f.binding = adding
	}
	return f
}

// compute spells an operation as [sym.Op.Eval] defines it.
func (p *printer) compute(op program.Op, phrases []phrase) phrase {
	var in [3]phrase
	var texts []string
	known := op.Math != sym.OpLookup
	for i, v := range operands(op) {
		in[i], texts, known = phrases[v], append(texts, phrases[v].text), known && phrases[v].known
	}
	a, b, c := in[0], in[1], in[2]
	if known { // Go would evaluate literals exactly, and not as float64
		return p.constant(op.Math.Eval(a.value, b.value, c.value))
	}
	p.used[op.Math.String()] = true
	atom := func(format string, arguments ...any) phrase {
		return phrase{text: fmt.Sprintf(format, arguments...), binding: atomic}
	}
	switch op.Math {
	case sym.OpAdd, sym.OpSub, sym.OpMul, sym.OpDiv:
		if op.Math == sym.OpDiv && p.divide != "" && b.value == 0 {
			return atom("%s(%s, %s)", p.divide, a.text, b.text)
		}
		sign := operators[op.Math]
		return phrase{text: a.within(sign.binding) + sign.text + b.within(sign.binding+1), binding: sign.binding}
	case sym.OpNeg:
		return phrase{text: "-" + a.within(multiplying), binding: adding}
	case sym.OpLess, sym.OpLessEqual:
		test := a.text + map[sym.Op]string{sym.OpLess: " < ", sym.OpLessEqual: " <= "}[op.Math] + b.text
		f := atom(p.choose, test, p.literal(1), p.literal(0))
		f.test = test
		return f
	case sym.OpSelect:
		if a.test == "" {
			a.test = fmt.Sprintf(p.nonzero, a.text)
		}
		return atom(p.choose, a.test, b.text, c.text)
	case sym.OpLookup:
		p.used[fmt.Sprint("array", op.B)] = true
		return atom(p.lookup, op.B, a.text, len(p.Program.Arrays[op.B]))
	}
	name, ok := p.special[op.Math]
	if !ok {
		name = p.library(op.Math.String())
	}
	return atom("%s(%s)", name, strings.Join(texts, ", "))
}
