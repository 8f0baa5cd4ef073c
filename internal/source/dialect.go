package source

import (
	"math"
	"strconv"
	"strings"

	"mbs/sym"
)

// dialect is the syntax of a language. Its strings are formats for fmt.
type dialect struct {
	// real is the type of a number, and suffix ends its literals.
	real, suffix                string
	infinity, nan, negativeZero string
	quote                       func(string) string

	// library spells a function, given its name and arguments; special overrides it.
	library func(name string) string
	special map[sym.Op]string
	// choose takes a test and two values. Comparing with zero takes a value.
	choose, nonzero string
	// divide, if not empty, replaces the operator where the divisor may be zero.
	divide string
	// lookup takes the number of an array and an index.
	lookup string

	// base is the index of the first slot. Slot takes an index, and listed the number of a table.
	base         int
	slot, listed string

	// indent is one level, and depth the level of a routine's body. Continued ends a line within a list.
	indent, continued string
	depth             int
	// define takes a name and a value; if scoped, a routine may define each name once only.
	define, assign, comment string
	scoped                  bool
	// loop takes a counter and a count; when and leave take a test; empty is a body that does nothing.
	loop, when, leave, end, empty string
	// routine names a routine, and invoke takes that name.
	routine func(Name) string
	invoke  string
	// call takes a hook's ID, its Camel, its number, the first result, their count,
	// the first argument and their count. Factor takes a matrix, and solve also a slot.
	call, factor, solve string
}

func (d *dialect) literal(x float64) string {
	switch {
	case math.IsNaN(x):
		return d.nan
	case math.IsInf(x, 1):
		return d.infinity
	case math.IsInf(x, -1):
		return "-" + d.infinity
	case x == 0 && math.Signbit(x):
		return d.negativeZero
	case d.real == "float":
		return floatLiteral(x)
	}
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + d.suffix
}

func snakeRoutine(n Name) string { return "run_" + n.ID }

// dialectC holds all that depends on the type of a number in C.
func dialectC(single bool) *dialect {
	real, suffix := "double", ""
	if single {
		real, suffix = "float", "f"
	}
	return &dialect{
		real: real, suffix: suffix, infinity: "(real)INFINITY", nan: "(real)NAN", negativeZero: "-0.0" + suffix, quote: quoteC,
		library: func(name string) string { return name + suffix },
		special: map[sym.Op]string{sym.OpAbs: "fabs" + suffix, sym.OpMin: "lesser", sym.OpMax: "greater"},
		choose:  "(%s ? %s : %s)", nonzero: "%s != 0", lookup: "element(array%[1]d, %[3]d, %[2]s)",
		slot: "m[%s]", listed: "slots%d[row]",
		indent: "    ", depth: 1, define: "const real %s = %s;", assign: "%s = %s;", comment: " /* %s */", scoped: true,
		loop: "for (long %[1]s = 0; %[1]s < %[2]d; %[1]s++) {", when: "if (%s) {", leave: "if (%s) break;", end: "}",
		routine: snakeRoutine, invoke: "%s(sim);",
		call: "call_hook(&sim->hooks.hook_%[1]s, m + %[4]d, %[5]d, m + %[6]d, %[7]d);",
	}
}

func dialectCPP() *dialect {
	d := dialectC(false)
	d.library = func(name string) string { return "std::" + name }
	d.special[sym.OpAbs] = "std::fabs"
	d.depth, d.invoke = 2, "%s();"
	d.call = "call_hook(hooks.hook_%[1]s, m + %[4]d, %[5]d, m + %[6]d, %[7]d);"
	d.factor, d.solve = "factor(factors[%[1]d], pattern%[1]d, m);", "solve(factors[%d], m + %d);"
	return d
}

func dialectGo() *dialect {
	return &dialect{
		infinity: "math.Inf(1)", nan: "math.NaN()", negativeZero: "math.Copysign(0, -1)", quote: strconv.QuoteToASCII,
		library: func(name string) string { return "math." + camel(name) },
		special: map[sym.Op]string{sym.OpMin: "lesser", sym.OpMax: "greater"},
		choose:  "choose(%s, %s, %s)", nonzero: "%s != 0", lookup: "element(array%[1]d[:], %[2]s)",
		slot: "m[%s]", listed: "slots%d[row]",
		indent: "\t", depth: 1, define: "%s := %s", assign: "%s = %s", comment: " // %s", scoped: true,
		loop: "for %[1]s := 0; %[1]s < %[2]d; %[1]s++ {", when: "if %s {", leave: "if %s {\nbreak\n}", end: "}",
		routine: func(n Name) string { return "run" + n.Camel }, invoke: "s.%s()",
		call: "s.hooks.Hook%[2]s.call(m[%[4]d:], %[5]d, m[%[6]d:][:%[7]d])",
	}
}

// Python's own arithmetic raises where IEEE 754 gives infinity or NaN, so its template wraps it.
func dialectPython() *dialect {
	return &dialect{
		infinity: "math.inf", nan: "math.nan", negativeZero: "-0.0", quote: strconv.QuoteToASCII,
		library: func(name string) string { return "_" + name },
		special: map[sym.Op]string{sym.OpAbs: "abs", sym.OpMin: "_lesser", sym.OpMax: "_greater"},
		choose:  "(%[2]s if %[1]s else %[3]s)", nonzero: "%s != 0", divide: "_divide", lookup: "_element(_ARRAY%[1]d, %[2]s)",
		slot: "m[%s]", listed: "_SLOTS%d[row]",
		indent: "    ", depth: 1, define: "%s = %s", assign: "%s = %s", comment: "  # %s",
		loop: "for %s in range(%d):", when: "if %s:", leave: "if %s: break", empty: "pass",
		routine: func(n Name) string { return "_run_" + n.ID }, invoke: "%s(m, sim)",
		call:   "_call_hook(sim._hooks[%[3]d], m, %[4]d, %[5]d, %[6]d, %[7]d)",
		factor: "sim._factor(%d)", solve: "sim._solve(%d, %d)",
	}
}

// MATLAB's functions turn complex outside their domain, so its template wraps those.
func dialectMATLAB() *dialect {
	return &dialect{
		infinity: "Inf", nan: "NaN", negativeZero: "-0.0", quote: quoteMATLAB,
		library: func(name string) string { return name },
		special: map[sym.Op]string{
			sym.OpMin: "lesser", sym.OpMax: "greater", sym.OpSqrt: "real_sqrt", sym.OpLog: "real_log",
			sym.OpAsin: "real_asin", sym.OpAcos: "real_acos", sym.OpPow: "real_pow",
		},
		choose: "choose(%s, %s, %s)", nonzero: "%s ~= 0", lookup: "element(sim.arrays{%[1]d + 1}, %[2]s)",
		base: 1, slot: "m(%s)", listed: "sim.slots{%d + 1}(row + 1)",
		indent: "    ", depth: 1, define: "%s = %s;", assign: "%s = %s;", comment: " %% %s", continued: " ...",
		loop: "for %s = 0:%d - 1", when: "if %s", leave: "if %s, break; end", end: "end",
		routine: snakeRoutine, invoke: "m = %s(m, sim);",
		call:   "m = call_hook(sim.hooks{%[3]d + 1}, m, %[4]d, %[5]d, %[6]d, %[7]d);",
		factor: "factor_matrix(sim, %d + 1, m);", solve: "m = solve_matrix(sim, %d + 1, m, %d);",
	}
}
