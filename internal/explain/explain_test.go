package explain_test

import (
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/internal/core"
	"mbs/internal/latex/readback"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
	"mbs/sym"
)

const pendulum = `
parameters: {m: 2, l: 0.5, g: 9.81}
gravity: [0, -g]
bodies: {bob: {mass: m, center: [l, 0]}}
joints: {pivot: {type: revolute, bodies: [ground, bob], at: [0, 0]}}`

const rlc = `
components:
  supply: {type: voltage_source, n: ground}
  r: {type: resistor, R: 2, p: supply.p}
  l: {type: inductor, L: 0.5, p: r.n}
  c: {type: capacitor, C: 0.02, p: l.n, n: ground}`

// mixture has a torn unknown, a differentiated equation, a curve, a derived parameter and sampled values.
const mixture = `
parameters: {C: 1e-3, twice: 2*C + C^2}
curves: {wave: {x: [0, 0.2, 0.5, 0.7, 1], y: [1, 3, 2, 5, 4], interpolation: cubic}}
components:
  supply: {type: voltage_source, voltage: wave(t) + control.output, n: ground}
  d: {type: diode, p: supply.p}
  c1: {type: capacitor, C: C, p: d.n, n: ground}
  c2: {type: capacitor, C: twice, p: d.n, n: ground}
  control: {type: sampled_pid, error: 1 - c1.v, kp: 2, period: 0.01}
outputs: {i: c2.i}`

func parse(t *testing.T, text string) *model.Model {
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

func compile(t *testing.T, m *model.Model, coordinates coords.Coordinates) *mbs.System {
	system, err := mbs.Compile(m, mbs.Options{Engine: mbs.Portable, Coordinates: coordinates})
	require.NoError(t, err)
	return system
}

func printed(t *testing.T, write func(io.Writer) error) string {
	var text strings.Builder
	require.NoError(t, write(&text))
	return text.String()
}

func under(d readback.Document, heading string) (all []string) {
	for _, e := range d.Equations {
		if e.Heading == heading {
			all = append(all, e.Left+" = "+e.Right)
		}
	}
	return all
}

func TestAPendulumHasItsTextbookEquations(t *testing.T) {
	d := readback.Read(printed(t, compile(t, parse(t, pendulum), nil).ExplainLaTeX))
	short := func(heading string) string {
		return strings.NewReplacer(`_{\text{bob}}`, "", `\mathsf`, "", `\,`, " ").Replace(strings.Join(under(d, heading), "; "))
	}
	assert.Equal(t, `{M}_{1,1} = m; {M}_{2,2} = m`, short("Mass matrix"))
	assert.Equal(t, `{Q}_{2} = -m g`, short("Forces"))
	assert.Equal(t, `\Phi_{1} = \tfrac{1}{2} \left(x^{2} + y^{2} - l^{2}\right)`, short("Constraints"))
	assert.Equal(t, `0 = m \ddot{x} + x \lambda_{1}; {Q}_{2} = m \ddot{y} + y \lambda_{1}`, short("Row by row"))
	assert.Contains(t, d.Rows, readback.Row{Heading: "Parameters", Symbol: "g", Name: "g", Value: "9.81"})
}

func TestAnRLCCircuitHasItsTextbookEquations(t *testing.T) {
	d := readback.Read(printed(t, compile(t, parse(t, rlc), nil).ExplainLaTeX))
	assert.Equal(t, []string{
		`\dot{i}_{\text{l}} = \frac{\textit{voltage}_{\text{supply}} - R_{\text{r}}\,i_{\text{l}} - v_{\text{c}}}{L_{\text{l}}}`,
		`\dot{v}_{\text{c}} = \frac{i_{\text{l}}}{C_{\text{c}}}`,
	}, under(d, "States"))
}

func TestEveryFormulaHasTheValueOfTheEquations(t *testing.T) {
	models := map[string]*model.Model{"mixture": parse(t, mixture), "function": parse(t, pendulum+"\noutputs: {y: 2*gain(bob.x^2)}")}
	models["function"].Function("gain", model.Function{Arguments: 1, Evaluate: func(out, in []float64) { out[0] = in[0] }})
	paths := []string{testkit.Path("examples", "plants", "motor-pendulum.yaml")}
	for _, c := range testkit.Cases(t) {
		paths = append(paths, c.Model)
	}
	for _, path := range paths {
		m, err := yaml.Load(path)
		require.NoError(t, err)
		models[strings.TrimPrefix(path, testkit.Path()+string(os.PathSeparator))] = m
	}
	for name, m := range models {
		t.Run(name, func(t *testing.T) {
			checkFormulas(t, compile(t, m, coords.Natural{}))
			if testkit.Thorough() {
				checkFormulas(t, compile(t, m, coords.Mixed{}))
			}
		})
	}
}

// arbitrary returns a value in [0.1, 0.9) for a name, or for its derivative.
func arbitrary(name string, order int) float64 {
	hash := fnv.New32()
	_, _ = fmt.Fprint(hash, order, name, "salt")
	return 0.1 + 0.8*float64(hash.Sum32()%9973)/9973
}

// variableValues gives parameters values near their own, and makes each angle one without whole turns.
func variableValues(e *coords.Equations) (value func(sym.Expr) float64, byName map[string]float64) {
	byName = map[string]float64{}
	for _, p := range e.Mechanism.Parameters {
		if !p.Derived {
			byName[p.Name] = p.Value * (1 + arbitrary(p.Name, 0)/10)
		}
	}
	last := map[sym.Expr]sym.Expr{}
	for _, d := range e.Discrete {
		if name := d.Value.Name(); strings.HasSuffix(name, ".sin") || strings.HasSuffix(name, ".cos") {
			last[d.Value] = d.Next
		} else if strings.HasSuffix(name, ".turns") {
			last[d.Value] = sym.Expr{}
		}
	}
	value = sym.Evaluation(func(v sym.Expr) float64 {
		if now, held := last[v]; held {
			return value(now)
		}
		if x, known := byName[v.Name()]; known {
			return x
		}
		name := strings.TrimSuffix(v.Name(), "[0]")
		order := strings.Count(name, "'") + strings.Count(name, "der(")
		return arbitrary(strings.NewReplacer("'", "", "der(", "", ")", "").Replace(name), order)
	})
	return value, byName
}

// checkFormulas reads the document with only its own tables to say what the symbols mean.
func checkFormulas(t *testing.T, system *mbs.System) {
	d := readback.Read(printed(t, system.ExplainLaTeX))
	source := (*core.System)(system).Source()
	e, err := source.Equations()
	require.NoError(t, err)
	m, n := e.Mechanism, len(e.Position)
	value, parameters := variableValues(e)

	defined := map[string]bool{}
	for _, q := range d.Equations {
		defined[q.Left] = defined[q.Left] || q.Heading == "Parameters" || q.Heading == "Measures of the motion"
	}
	given := map[string]float64{"t": value(m.Time), `\textit{gain}`: arbitrary("gain", 0)}
	for _, row := range d.Rows {
		stem, subscript := row.Symbol, ""
		if i := strings.Index(stem, "_{"); i >= 0 {
			stem, subscript = stem[:i], stem[i:]
		}
		if strings.HasPrefix(stem, `\textit`) {
			stem = `\overline{` + stem + "}"
		}
		for order, symbol := range []string{row.Symbol, `\dot{` + stem + "}" + subscript, `\ddot{` + stem + "}" + subscript} {
			if x, isParameter := parameters[row.Name]; isParameter {
				given[symbol] = x
			} else if strings.HasSuffix(row.Name, ".n") && strings.Contains(row.Name, ".angle") {
				given[symbol] = 0
			} else if !defined[symbol] {
				given[symbol] = arbitrary(row.Name, order)
			}
		}
	}

	want := map[string][]sym.Expr{"Outputs": e.Outputs, "States": e.Force[n:]}
	add := func(heading string, x ...sym.Expr) { want[heading] = append(want[heading], x...) }
	rows := make([]sym.Expr, n)
	for _, x := range e.Mass {
		add("Mass matrix", x.Value)
		if rows[x.Row] = rows[x.Row].Add(x.Value.Mul(e.Acceleration[x.Col])); x.Row != x.Col {
			rows[x.Col] = rows[x.Col].Add(x.Value.Mul(e.Acceleration[x.Row]))
		}
	}
	add("Forces", slices.DeleteFunc(slices.Clone(e.Force[:n]), sym.Expr.IsZero)...)
	residual := func(c coords.Constraint) sym.Expr {
		if c.Holonomic {
			return c.Position
		}
		return c.Velocity
	}
	for k, c := range e.Constraints {
		lambda := arbitrary("λ", k)
		if add("Constraints", residual(c)); !c.Effort.IsZero() {
			lambda = -value(c.Effort)
			add("Constraints", c.Effort)
		}
		given[fmt.Sprintf(`\lambda_{%d}`, k+1)] = lambda
		by := e.Velocity[:n]
		if c.Holonomic {
			by = e.Position
		}
		for _, term := range sym.Gradient(by)(residual(c)) {
			rows[term.Index] = rows[term.Index].Add(term.Value.Scale(lambda))
		}
	}
	if n <= 12 {
		add("Row by row", rows...)
	}
	if m.Network != nil {
		for _, f := range m.Network.Formulas {
			i := slices.IndexFunc(e.Velocity, func(x sym.Expr) bool { return "der("+x.Name()+")" == f.Symbol.Name() })
			if i < 0 || e.Force[i] != e.Express(f.Value) { // else it stands among the states
				add("Components", e.Express(f.Value))
			}
		}
	}
	for _, c := range e.Clocks {
		add("Sampled values", append([]sym.Expr{c.Period}, c.Next...)...)
	}
	for _, c := range e.Initial {
		add("Initial conditions", residual(c))
	}
	for _, root := range e.InitialRoots {
		add("Initial conditions", root.Residuals...)
	}
	for _, x := range m.States {
		add("Initial conditions", e.Express(x.Initial))
	}
	for _, x := range m.Samples {
		add("Initial conditions", x.Initial)
	}
	for _, f := range e.Functions {
		add("Go functions", f.Arguments...)
	}

	// A formula's left side may stand for its right in later ones, so the unknowns must agree with their formulas.
	value = consistent(e, value, d, given)
	read := d.Evaluation(given)
	for heading, list := range want {
		got := slices.DeleteFunc(under(d, heading), func(s string) bool { return strings.HasPrefix(s, `\mathsf{w}`) })
		require.Len(t, got, len(list), heading)
		for i, x := range list {
			_, right, _ := strings.Cut(got[i], " = ")
			require.False(t, math.IsNaN(value(x)), got[i])
			require.InDelta(t, value(x), read(right), 1e-7*(1+math.Abs(value(x))), "%s: %s", heading, got[i])
		}
	}
}

// consistent returns values in which the components' unknowns follow their formulas. It removes from given
// what the document defines in the same way, and so leaves that to be read from it.
func consistent(e *coords.Equations, free func(sym.Expr) float64, d readback.Document, given map[string]float64) (value func(sym.Expr) float64) {
	formulas := map[sym.Expr]sym.Expr{}
	if network := e.Mechanism.Network; network != nil {
		for _, f := range network.Formulas {
			if !f.Torn {
				formulas[f.Symbol] = e.Express(f.Value)
			}
		}
	}
	for i := len(e.Position); i < len(e.Force); i++ {
		formulas[e.Acceleration[i]] = e.Force[i]
	}
	for _, q := range d.Equations {
		if q.Heading == "Components" || q.Heading == "States" {
			delete(given, q.Left)
		}
	}
	value = sym.Evaluation(func(v sym.Expr) float64 {
		if formula, solved := formulas[v]; solved {
			return value(formula)
		}
		return free(v)
	})
	return value
}

func TestTheStartIsStatedWithoutEmptyOrFalseEquations(t *testing.T) {
	text := printed(t, compile(t, parse(t, `
variables: [x]
equations: [der(x) = 2 - x - x^3]
components: {hold: {type: sampler, input: x, period: 0.01}}
initial: [der(x) = 0]`), nil).ExplainLaTeX)
	start := under(readback.Read(text), "Initial conditions")
	require.Len(t, start, 2, "the steady state, and the held value; not x = x")
	assert.Regexp(t, `^0 = .*x\^\{3\}`, start[0])
	assert.Regexp(t, `before the first sample.*\n.*\n\\textit\{output\}_\{\\text\{hold\}\} &= 0`, text, "at t = 0 it is 1")
}

func TestTheTextStatesTheFormThatTheEquationsHave(t *testing.T) {
	text := func(model string) string { return printed(t, compile(t, parse(t, model), nil).Explain) }
	assert.NotContains(t, text(rlc), "M q̈")
	assert.Contains(t, text(pendulum), "M q̈")
	assert.NotContains(t, text(pendulum), "on velocities")
	assert.Contains(t, text(`
bodies: {skate: {mass: 1, center: [0, 0], inertia: 1}}
constraints: {blade: "dot(der(skate.center), skate.ey) = 0"}`), "on velocities")
}

func TestTheModelsNamesAreText(t *testing.T) {
	text := printed(t, compile(t, parse(t, `
name: '\end{document} 100%'
bodies: {'$\input x': {mass: 1, center: [0, 0]}}
outputs: {'a&b\par': t}`), nil).ExplainLaTeX)
	assert.Equal(t, 1, strings.Count(text, `\end{document}`))
	assert.NotRegexp(t, `\\input|b\\par|[^\\]%|a&b`, text)
	assert.Contains(t, text, `100\%`)
}

func TestAHugeModelIsRefusedWithNothingWritten(t *testing.T) {
	m := parse(t, "bodies: {}\nstates: {x: {rate: 1}}")
	for i := range 30 {
		var terms []string
		for k := range 700 {
			terms = append(terms, fmt.Sprintf("sin(x + %d)", 1+700*i+k))
		}
		m.Output(fmt.Sprint("y", i), model.Expr(strings.Join(terms, " + ")))
	}
	var text strings.Builder
	assert.ErrorContains(t, compile(t, m, nil).ExplainLaTeX(&text), "at most 50000 operations")
	assert.Empty(t, text.String())

	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	assert.ErrorIs(t, compile(t, sample.FourBar(2), nil).ExplainLaTeX(closed), io.ErrClosedPipe)
}

func TestTheTextTellsWhatBecameOfTheComponents(t *testing.T) {
	// Two capacitors in parallel have one state between them, and only the diode is not linear.
	text := printed(t, compile(t, parse(t, mixture), nil).Explain)
	for _, line := range []string{`equations written +\d+`, `aliases removed +\d+`, `blocks +\d+`, `states +1`, `torn unknowns +1`,
		`d\.s, by iteration: 0 = .*`, `control\.output, every control\.period: .*`} {
		assert.Regexp(t, "\n    "+line+"\n", text)
	}
	assert.NotContains(t, printed(t, compile(t, parse(t, pendulum), nil).Explain), "Components")
}

// The formulas are those of figure 2 in Lee and Vahid (2011), counted by hand. Spelled out they have
// 7 sines and cosines, 4 additions and 5 products. Only sin a, cos a and cos b are distinct.
func TestOperationsAreCountedByKind(t *testing.T) {
	text := printed(t, compile(t, parse(t, `
bodies: {}
states: {a: {}, b: {}}
outputs:
  f1: sin(a)*(cos(a) + b)
  f2: (1 + cos(b) + b)*sin(a)*cos(a)
  f3: (a - b*sin(a))*cos(a)`), nil).Explain)
	assert.Regexp(t, `functions +7 +3\n +additions +4 +4\n +multiplications +5 +5\n`, text)
}
