// Package latex sets expressions as a LaTeX document that needs only amsmath, geometry and longtable.
//
// Parts that are shared or too wide get names, so lines fit the page and the size is linear in
// that of the graph. Numbers have ten digits, and like terms and factors are collected.
package latex

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"mbs/sym"
)

// mostRows bounds the equations in one display, which TeX holds in memory whole.
const mostRows = 40

// A Document collects its content first, since how an equation is set depends on the later ones.
// Strings are LaTeX: pass what users wrote through [Text].
type Document struct {
	printer
	blocks []block
	size   int
	arrays map[int]bool
}

// A block is either text or a run of equations.
type block struct {
	text      string
	equations []equation
}

type equation struct {
	left  string
	right sym.Expr
	// defined is the variable that left shows, or zero.
	defined sym.Expr
}

// New returns a document with a title.
func New(title string) *Document {
	d := &Document{arrays: map[int]bool{}, printer: printer{
		symbols: symbols{byVariable: map[sym.Expr]box{}, byName: map[string]symbol{}, taken: map[symbol]int{}},
		uses:    map[sym.Expr]int{}, forms: map[sym.Expr]sum{},
	}}
	d.Paragraph(`{\LARGE\bfseries ` + title + `\par}`)
	return d
}

// Size counts the paragraphs, rows of tables, equations and distinct operations so far.
func (d *Document) Size() int { return d.size }

// UsesArray reports whether an equation so far looks into the graph's array of that number.
func (d *Document) UsesArray(number int) bool { return d.arrays[number] }

// Section starts one.
func (d *Document) Section(title string) { d.Paragraph(`\section{` + title + "}") }

// Paragraph adds one.
func (d *Document) Paragraph(text string) {
	d.blocks, d.size = append(d.blocks, block{text: "\n" + text + "\n"}), d.size+1
}

// Table adds one unless it has no rows. Its first column is mathematics, and so is the third if there is one.
func (d *Document) Table(heads []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, `\begin{longtable}[l]{@{}lp{20em}%s@{}}`+"\n", strings.Repeat("l", len(heads)-2))
	text.WriteString(strings.Join(heads, " & ") + ` \\ \hline \endhead` + "\n")
	for _, row := range rows {
		fmt.Fprintf(&text, `$%s$ & \raggedright %s`, row[0], row[1])
		for _, cell := range row[2:] {
			fmt.Fprintf(&text, " & $%s$", cell)
		}
		text.WriteString(` \tabularnewline` + "\n")
	}
	d.Paragraph(text.String() + `\end{longtable}`)
	d.size += len(rows)
}

// Equation adds left = right. The left side must be no wider than a symbol.
func (d *Document) Equation(left string, right sym.Expr) { d.add(equation{left: left, right: right}) }

// Define adds variable = value, and lets later equations use the one for the other.
func (d *Document) Define(variable, value sym.Expr) {
	d.add(equation{d.Symbol(variable), value, variable})
}

func (d *Document) add(e equation) {
	last := &d.blocks[len(d.blocks)-1]
	last.equations = append(last.equations, e)
	d.size++
	d.count(plain(e.right))
}

// Label returns a name as the left side of an equation.
func Label(name string) string {
	text, _ := shortened(name, widestStem+scriptScale*widestSubscript)
	return `\text{` + text + "}"
}

func (d *Document) count(e sym.Expr) {
	switch e.Op() {
	case sym.OpConst:
		return
	case sym.OpVariable:
		d.of(e)
		return
	case sym.OpLookup:
		number, _ := e.Operand(1).Constant()
		d.arrays[int(number)] = true
	}
	if d.uses[e]++; d.uses[e] == 1 {
		d.size++
		for _, x := range operands(e) {
			d.count(x)
		}
	}
}

const preamble = `\documentclass[fleqn]{article}
\usepackage[a4paper,margin=18mm,bottom=24mm]{geometry}
\usepackage{amsmath,longtable}
\allowdisplaybreaks
\setlength{\mathindent}{1em}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright
`

// Write writes the document, once.
func (d *Document) Write(w io.Writer) error {
	out := writer{bufio.NewWriter(w)}
	out.put(preamble)
	for _, b := range d.blocks {
		out.put(b.text)
		rows := make([]definition, len(b.equations))
		for i, e := range b.equations {
			if e.defined.IsZero() {
				rows[i] = definition{e.left, d.form(e.right)}
			} else {
				rows[i] = definition{e.left, d.define(e.defined, e.right)}
			}
		}
		if out.display(rows); len(d.pending) > 0 {
			out.put("where\n")
			out.display(d.pending)
			d.pending = nil
		}
	}
	out.put("\n" + `\end{document}` + "\n")
	return out.Flush()
}

type writer struct{ *bufio.Writer }

func (w writer) put(text string) { _, _ = w.WriteString(text) } // the error stays for Flush

// display breaks lines between terms.
func (w writer) display(rows []definition) {
	for i, row := range rows {
		if i%mostRows == 0 {
			w.put(`\begin{align*}` + "\n")
		}
		w.put(row.left + " &= ")
		width := 0.0
		for k, piece := range row.right.pieces() {
			if width += piece.width; k > 0 && width > widestLine {
				w.put(` \\` + "\n" + `&\quad`)
				width = 1 + piece.width
			}
			w.put(piece.text)
		}
		if i%mostRows == mostRows-1 || i == len(rows)-1 {
			w.put("\n" + `\end{align*}` + "\n")
		} else {
			w.put(` \\` + "\n")
		}
	}
}
