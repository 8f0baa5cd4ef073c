package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"mbs/coords"
	"mbs/internal/core"
	"mbs/internal/latex"
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

const (
	// largestDocument is in operations, equations and rows of tables.
	largestDocument = 50_000
	// mostWrittenOut is the number of coordinates up to which M q̈ + Jᵀλ is multiplied out.
	mostWrittenOut = 12
	numbersInALine = 8
)

// A paper is the LaTeX document of a model.
type paper struct {
	*latex.Document
	e       *coords.Equations
	m       *mechanism.Mechanism
	short   *shorthand
	nominal func(sym.Expr) float64
}

// WriteLaTeX writes the equations as a complete document, or nothing if that would be too large.
func WriteLaTeX(w io.Writer, s *core.System) error {
	source := s.Source()
	e, err := source.Equations()
	if err != nil {
		return err
	}
	m := e.Mechanism
	values := map[sym.Expr]float64{}
	for _, parameter := range m.Parameters {
		values[parameter.Symbol] = parameter.Value
	}
	p := paper{
		Document: latex.New(latex.Text(cmp.Or(m.Name, "Equations of the model"))), e: e, m: m, short: newShorthand(m.Graph),
		nominal: sym.Evaluation(func(v sym.Expr) float64 { return values[v] }),
	}
	p.Paragraph(`Units are SI, and $` + p.Declare("t", m.Time) + `$ is time. A dot, with a bar over a word, is a derivative by time. ` +
		`Each $\mathsf{w}_i$ names a part that is long or is used again. $[a < b]$ is 1 if $a < b$, and 0 otherwise.`)
	p.declareResults()
	for _, section := range []func(){
		p.parameters, p.inputs, p.variables, p.motion, p.rates, p.components, p.samples, p.start, p.functions, p.outputs,
		p.measures, p.arrays, p.glossary,
	} {
		if section(); p.Size() > largestDocument {
			return fmt.Errorf("the equations are too large for a LaTeX document, which holds at most %d operations, equations and "+
				"rows of tables; explain a part of the model, or use the text format", largestDocument)
		}
	}
	return p.Write(w)
}

// equation takes an expression of the coordinates.
func (p paper) equation(left string, right sym.Expr) { p.Equation(left, p.short.of(right)) }

// define is for an equation that always holds, so that others may use its left side.
func (p paper) define(variable, value sym.Expr) { p.Define(variable, p.short.of(value)) }

// letter returns a variable that is shown as one of the document's own symbols.
func (p paper) letter(text string) sym.Expr {
	v := p.m.Graph.Variable(text)
	p.Bind(v, text)
	return v
}

func described(s mechanism.Source) string {
	return latex.Text(s.Kind) + " ``" + latex.Text(s.Name) + "''"
}

// declareResults gives each call of a Go function symbols of its own.
func (p paper) declareResults() {
	for _, f := range p.e.Functions {
		for _, result := range f.Results {
			name := f.Name
			if _, i := result.NameParts(); len(f.Results) > 1 {
				name += fmt.Sprint(i + 1)
			}
			p.Declare(name, result)
		}
	}
}

func (p paper) parameters() {
	if len(p.m.Parameters) == 0 {
		return
	}
	var rows [][]string
	symbols := make([]sym.Expr, len(p.m.Parameters))
	for i, x := range p.m.Parameters {
		if symbols[i] = x.Symbol; x.Derived {
			symbols[i] = p.m.Graph.Variable(x.Name)
			p.short.add(symbols[i], x.Symbol, false)
		}
		rows = append(rows, []string{p.Declare(x.Name, symbols[i]), latex.Text(x.Name), latex.Number(x.Value)})
	}
	p.Section("Parameters")
	p.Table([]string{"symbol", "name", "value"}, rows)
	if slices.ContainsFunc(p.m.Parameters, func(x mechanism.Parameter) bool { return x.Derived }) {
		p.Paragraph("Some follow from others:")
	}
	for i, x := range p.m.Parameters {
		if x.Derived {
			p.Define(symbols[i], p.short.definition(symbols[i], x.Symbol))
		}
	}
}

func (p paper) inputs() {
	if len(p.m.Inputs) > 0 {
		p.Section("Inputs")
	}
	p.Table([]string{"symbol", "name", "default"}, stencil.Each(len(p.m.Inputs), func(i int) []string {
		u := p.m.Inputs[i]
		return []string{p.Declare(u.Name, u.Value, u.Rate, u.Acceleration), latex.Text(u.Name), latex.Number(p.nominal(u.Default))}
	}))
}

func (p paper) variables() {
	e, n := p.e, len(p.e.Position)
	if n > 0 {
		p.Section("Coordinates")
		p.Paragraph(`The vector $\mathsf{q}$ holds, in this order:`)
	}
	p.Table([]string{"symbol", "name", "as drawn", "$i$"}, stencil.Each(n, func(i int) []string {
		name := e.Position[i].Name()
		return []string{
			p.Declare(name, e.Position[i], e.Velocity[i], e.Acceleration[i]), latex.Text(name) + ", of " + described(e.Variables[i].Source),
			latex.Number(p.nominal(e.Variables[i].Drawn)), fmt.Sprint(i + 1),
		}
	}))
	for i, x := range p.m.States {
		p.Declare(x.Name, x.Value, e.Acceleration[n+i])
	}
	for _, c := range e.Constraints {
		if c.Effort.Op() == sym.OpVariable {
			p.Declare(c.Effort.Name(), c.Effort)
		}
	}
	p.short.addMeasures(e, p.Declare)
}

func (p paper) motion() {
	e, n := p.e, len(p.e.Position)
	if n == 0 {
		return
	}
	p.Section("Equations of motion")
	if len(e.Constraints) == 0 {
		p.Paragraph(`\[ \mathsf{M}\,\ddot{\mathsf{q}} = \mathsf{Q} \]`)
	} else {
		p.Paragraph(`\[ \mathsf{M}\,\ddot{\mathsf{q}} + \mathsf{J}^{\mathsf{T}}\lambda = \mathsf{Q}, \qquad \Phi = 0 \]` + "\n" +
			`Row $k$ of $\mathsf{J}$ is $\partial\Phi_k/\partial\mathsf{q}$, and $\lambda_k$ is its multiplier.`)
	}
	if onVelocities(e) {
		p.Paragraph(`A constraint on velocities is $\Psi_k = 0$, and its row is $\partial\Psi_k/\partial\dot{\mathsf{q}}$.`)
	}
	p.Paragraph(`\subsection*{Mass matrix}` + "\n" + `$\mathsf{M}$ is constant and symmetric. Its other entries on and below the diagonal are zero.`)
	for _, x := range e.Mass {
		p.define(p.letter(fmt.Sprintf(`\mathsf{M}_{%d,%d}`, x.Row+1, x.Col+1)), x.Value)
	}
	p.Paragraph(`\subsection*{Forces}` + "\n" + `Entries of $\mathsf{Q}$ that are not listed are zero.`)
	for i, force := range e.Force[:n] {
		if !force.IsZero() {
			p.define(p.letter(forceSymbol(i)), force)
		}
	}
	multipliers := stencil.Each(len(e.Constraints), func(k int) sym.Expr { return p.letter(fmt.Sprintf(`\lambda_{%d}`, k+1)) })
	for k, c := range e.Constraints {
		if k == 0 {
			p.Paragraph(`\subsection*{Constraints}`)
		}
		if k == 0 || c.Source != e.Constraints[k-1].Source {
			p.Paragraph("Of " + described(c.Source) + ":")
		}
		letter := `\Psi`
		if c.Holonomic {
			letter = `\Phi`
		}
		if p.equation(fmt.Sprintf("%s_{%d}", letter, k+1), residual(c)); c.Effort.Op() == sym.OpVariable {
			p.Equation(p.Symbol(c.Effort), multipliers[k].Neg())
		}
	}
	if n <= mostWrittenOut {
		p.writtenOut(multipliers)
	}
}

func forceSymbol(i int) string { return fmt.Sprintf(`\mathsf{Q}_{%d}`, i+1) }

func (p paper) writtenOut(multipliers []sym.Expr) {
	p.Paragraph(`\subsection*{Row by row}` + "\nThe forces balance inertia and the constraints:")
	rows := make([]sym.Expr, len(p.e.Position))
	p.e.SubtractMass(rows, p.e.Acceleration)
	for k, c := range p.e.Constraints {
		for _, term := range c.Row {
			rows[term.Index] = rows[term.Index].Sub(term.Value.Mul(multipliers[k]))
		}
	}
	for i, row := range rows {
		if p.e.Force[i].IsZero() {
			p.equation("0", row.Neg())
		} else {
			p.equation(forceSymbol(i), row.Neg())
		}
	}
}

func (p paper) rates() {
	if len(p.m.States) == 0 {
		return
	}
	p.Section("States")
	p.Table([]string{"symbol", "name"}, stencil.Each(len(p.m.States), func(i int) []string {
		return []string{p.Symbol(p.m.States[i].Value), latex.Text(p.m.States[i].Name)}
	}))
	p.Paragraph("Their rates are:")
	for i := len(p.e.Position); i < len(p.e.Force); i++ {
		p.define(p.e.Acceleration[i], p.e.Force[i])
	}
}

func (p paper) components() {
	if p.m.Network == nil {
		return
	}
	p.Section("Components")
	var counts []string
	for _, c := range reduction(p.m) {
		counts = append(counts, fmt.Sprintf("%s: %d", c.name, c.count))
	}
	p.Paragraph("The reduction of their equations gives these counts. " + strings.ToUpper(counts[0][:1]) + strings.Join(counts, "; ")[1:] + ".")
	if slices.ContainsFunc(p.m.Roots, func(r mechanism.Root) bool { return r.Exact }) {
		p.Paragraph("Where an angle stands on both sides, its last value on the right picks the nearest solution.")
	}
	rates := map[string]sym.Expr{}
	for i, x := range p.m.States {
		rates["der("+x.Name+")"] = p.e.Force[len(p.e.Position)+i]
	}
	formulas := slices.DeleteFunc(slices.Clone(p.m.Network.Formulas), func(f mechanism.Formula) bool {
		rate, shown := rates[f.Symbol.Name()]
		return shown && rate == p.e.Express(f.Value)
	})
	for i, f := range formulas {
		if f.Torn {
			p.Paragraph("With the other equations of its block, this one is solved for $" + p.Symbol(f.Symbol) + "$ by iteration:")
			p.equation("0", p.e.Express(f.Value))
			continue
		}
		if i == 0 || formulas[i-1].Torn {
			p.Paragraph("These are solved in closed form:")
		}
		p.define(f.Symbol, p.e.Express(f.Value))
	}
}

func (p paper) samples() {
	for i, c := range p.e.Clocks {
		if i == 0 {
			p.Section("Sampled values")
		}
		period := fmt.Sprintf(`\mathsf{h}_{%d}`, i+1)
		p.Paragraph("At each multiple of $" + period + "$, from $t = 0$ on, these take the values marked $+$, and then hold them:")
		p.equation(period, c.Period)
		for k, value := range c.Values {
			p.equation(p.Symbol(value)+"^{+}", c.Next[k])
		}
	}
}

func (p paper) start() {
	if len(p.m.States)+len(p.m.Samples)+len(p.e.Initial) == 0 {
		return
	}
	p.Section("Initial conditions")
	if len(p.m.States)+len(p.e.Initial) > 0 {
		p.Paragraph("At $t = 0$:")
	}
	for _, c := range p.e.Initial {
		p.equation("0", residual(c))
	}
	for _, root := range p.e.InitialRoots {
		for _, r := range root.Residuals {
			p.equation("0", r)
		}
	}
	for _, x := range p.m.States {
		first := p.short.of(p.e.Express(x.Initial))
		if first.Op() != sym.OpVariable || p.Symbol(first) != p.Symbol(x.Value) { // else it is an unknown of the equations above
			p.Equation(p.Symbol(x.Value), first)
		}
	}
	for i, x := range p.m.Samples {
		if i == 0 {
			p.Paragraph("Just before the first sample, which is taken at $t = 0$:")
		}
		p.equation(p.Symbol(x.Value), x.Initial)
	}
}

func (p paper) functions() {
	for i, f := range p.e.Functions {
		if i == 0 {
			p.Section("Go functions")
		}
		results := stencil.Each(len(f.Results), func(k int) string { return "$" + p.Symbol(f.Results[k]) + "$" })
		p.Paragraph("The " + described(f.Source) + " computes " + strings.Join(results, ",\n") + ".")
		for k, argument := range f.Arguments {
			p.equation(latex.Label(fmt.Sprint("argument ", k+1)), argument)
		}
	}
}

func (p paper) outputs() {
	for i, o := range p.m.Outputs {
		if i == 0 {
			p.Section("Outputs")
		}
		p.equation(latex.Label(o.Name), p.e.Outputs[i])
	}
}

// measures defines those that were used, which may use further ones.
func (p paper) measures() {
	var rows [][]string
	for i := 0; i < len(p.short.used); i++ {
		if i == 0 {
			p.Section("Measures of the motion")
			p.Paragraph("An angle is continuous: its $n$ counts the whole turns.")
		}
		m := p.short.used[i]
		p.Define(m.symbol, p.short.definition(m.symbol, m.rest.Scale(m.k)))
		rows = append(rows, []string{p.Symbol(m.symbol), latex.Text(m.symbol.Name())})
	}
	p.Table([]string{"symbol", "name"}, rows)
}

func (p paper) arrays() {
	first := true
	for number, values := range p.m.Graph.Arrays() {
		if !p.UsesArray(number) {
			continue
		}
		if first {
			p.Section("Tables of curves")
			p.Paragraph(`$\mathsf{T}(i)$ is element $\lfloor i\rfloor$, counted from 0, or the nearer end if there is none.`)
			first = false
		}
		label := "$" + latex.ArraySymbol(number) + "$: "
		for line := range slices.Chunk(values, numbersInALine) {
			p.Paragraph(label + strings.Join(stencil.Each(len(line), func(i int) string { return "$" + latex.Number(line[i]) + "$" }), ", "))
			label = `\quad `
		}
	}
}

func (p paper) glossary() {
	others := p.Undeclared()
	if len(others) == 0 {
		return
	}
	p.Section("Other symbols")
	if slices.ContainsFunc(p.m.Joints, func(j mechanism.Joint) bool { return j.Force != sym.Vec{} || j.Torque != sym.Vec{} }) {
		p.Paragraph("A joint's reaction, such as its fx, is solved numerically from the balance of each body.")
	}
	p.Table([]string{"symbol", "name"}, stencil.Each(len(others), func(i int) []string {
		return []string{others[i].Symbol, latex.Text(others[i].Name)}
	}))
}
