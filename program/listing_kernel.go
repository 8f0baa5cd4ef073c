package program

import (
	"fmt"
	"strconv"
	"strings"

	"mbs/sym"
)

// How tightly an expression binds.
const (
	comparing = iota
	adding
	multiplying
	atomic
)

var infix = map[sym.Op]phrase{
	sym.OpLess: {" < ", comparing}, sym.OpLessEqual: {" <= ", comparing},
	sym.OpAdd: {" + ", adding}, sym.OpSub: {" - ", adding},
	sym.OpMul: {"*", multiplying}, sym.OpDiv: {"/", multiplying},
}

type phrase struct {
	text    string
	binding int
}

func (p phrase) within(context int) string {
	if p.binding < context {
		return "(" + p.text + ")"
	}
	return p.text
}

const longestPhrase = 72

// kernel prints a line for each store, and for each value that is used twice,
// is long, or would be misread after a store.
func (l *listing) kernel(k *Kernel) {
	if t := k.Table; t != nil {
		order := "in order"
		if t.Independent {
			order = "in any order"
		}
		l.line("for %d rows, %s:", t.Rows, order)
		l.depth++
		defer func() { l.depth-- }()
	}
	uses, printedAt := usage(k.Ops)
	names := make([]string, len(k.Ops))
	storedAt := map[string]int{}
	labels := l.names.accesses[k]
	for i, op := range k.Ops {
		if op.Kind >= Load {
			names[i] = l.access(k, op, &labels)
		}
		if op.Kind == Store || op.Kind == StoreColumn {
			storedAt[names[i]] = i
		}
	}
	phrases := make([]phrase, len(k.Ops))
	temporaries := 0
	for i, op := range k.Ops {
		var named bool
		switch op.Kind {
		case Store, StoreColumn:
			l.line("%s = %s", names[i], phrases[op.B].text)
		case Constant:
			phrases[i] = phrase{strconv.FormatFloat(k.Constants[op.A], 'g', -1, 64), atomic}
			if k.Constants[op.A] < 0 {
				phrases[i].binding = adding
			}
		case Load, LoadColumn:
			phrases[i] = phrase{names[i], atomic}
			named = storedAt[names[i]] > i && storedAt[names[i]] < printedAt[i]
		case Compute:
			phrases[i] = spell(op, phrases)
			named = uses[i] > 1 || len(phrases[i].text) > longestPhrase
		}
		if named {
			temporaries++
			l.line("%%%d = %s", temporaries, phrases[i].text)
			phrases[i] = phrase{"%" + strconv.Itoa(temporaries), atomic}
		}
	}
}

// usage returns how often each value is used, and the last operation whose line may spell it out.
func usage(ops []Op) (uses, printedAt []int) {
	uses, printedAt = make([]int, len(ops)), make([]int, len(ops))
	for i := len(ops) - 1; i >= 0; i-- {
		op := ops[i]
		operands := []int32{op.A, op.B, op.C}[:op.operands()]
		if op.Kind == Store || op.Kind == StoreColumn {
			operands = []int32{op.B}
		}
		line := i
		if uses[i] == 1 {
			line = printedAt[i]
		}
		for _, v := range operands {
			uses[v]++
			printedAt[v] = max(printedAt[v], line)
		}
	}
	return uses, printedAt
}

func (l *listing) access(k *Kernel, op Op, labels *[]label) string {
	if op.Kind == Load || op.Kind == Store {
		return l.next(labels, Slot(op.A))
	}
	switch c := k.Table.Columns[op.A]; {
	case k.Table.Rows == 0:
		return "{}"
	case c.Slots != nil:
		return l.next(labels, c.At(0)) + "{…}"
	default:
		return fmt.Sprintf("%s{%+d}", l.next(labels, c.Start), c.Stride)
	}
}

func spell(op Op, phrases []phrase) phrase {
	a := phrases[op.A]
	if sign, ok := infix[op.Math]; ok {
		return phrase{a.within(max(sign.binding, adding)) + sign.text + phrases[op.B].within(sign.binding+1), sign.binding}
	}
	switch op.Math {
	case sym.OpNeg:
		return phrase{"-" + a.within(multiplying), adding}
	case sym.OpLookup:
		return phrase{fmt.Sprintf("array%d[%s]", op.B, a.text), atomic}
	}
	var operands []string
	for _, v := range []int32{op.A, op.B, op.C}[:op.operands()] {
		operands = append(operands, phrases[v].text)
	}
	return phrase{op.Math.String() + "(" + strings.Join(operands, ", ") + ")", atomic}
}
