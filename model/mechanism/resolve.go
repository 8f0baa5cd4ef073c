package mechanism

import (
	"errors"
	"fmt"

	"mbs/internal/dae"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// Limits on a model, once its subassemblies are spelled out.
const (
	maxElements = 1_000_000
	// maxSteps bounds the terms and operations of all expressions together.
	maxSteps = 10_000_000
	// maxDepth bounds operations inside operations, through definitions too.
	maxDepth = 50_000
	// maxDerivativeNodes bounds what all uses of der add to the graph.
	maxDerivativeNodes = 2_000_000
)

// Resolve checks a model and returns its mechanism, on a new graph. It leaves m
// as it was, and takes time in proportion to the model's size. An error starts
// with the position and name of the element at fault.
func Resolve(m *model.Model) (resolved *Mechanism, err error) {
	if m == nil {
		return nil, errors.New("there is no model")
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			resolved, err = nil, cause.error
		default:
			panic(cause)
		}
	}()
	r := newResolver(m)
	r.findDimension(m)
	r.instantiate(m)
	r.declare()
	r.checkRequirements()

	r.placeParts()
	r.addBodies()
	r.addJoints()
	r.addShapes()
	r.addSprings()
	r.addUnknowns()
	r.addVariables()

	r.motionKnown = true
	r.setGravity(m)
	r.addElements()
	r.energyKnown = true
	r.checkDefinitions()
	r.addRolling()
	r.addEquations()
	r.addLoads()
	r.addOutputs()
	r.addNetwork()
	r.solveNetwork()
	r.setSimulation(&m.Simulation)
	r.checkStep()
	r.prune()
	return r.Mechanism, nil
}

// A resolver builds one mechanism. Its methods stop at the first error, through fail.
type resolver struct {
	*Mechanism
	context

	templates map[*model.Model]*template
	trees     map[model.Expr]*syntax.Node
	// scopes lists each model before its subassemblies.
	scopes []*scope
	// firstVector is where the model's dimension was read from.
	firstVector string

	// These follow the model's elements, in the order of scopes.
	joints   []joint
	springs  []*spring
	readings map[int]*reading
	// pieces follows the ground and then the bodies, once something asks for it.
	pieces   []*piece
	shapesOn map[int][]chosenShape
	curves   map[curveKey]*curve
	tasks    []*task
	// stored holds the elastic energies of all but the springs, in J.
	stored []sym.Expr
	// These serve warnings: of bodies that cannot roll, and see checkStep, asDrawn and startsElsewhere.
	warned   map[int]bool
	briefest *briefest
	drawn    func(sym.Expr) float64
	moves    *bool

	// network collects the equations of components. unknowns holds their declared variables.
	network  *dae.System
	unknowns []sym.Expr
	ports    []port
	flanges  []*flange
	// library holds the built-in types that have been used.
	library map[string]*model.Model

	// Geometry is settled first, and cannot refer to what these flag.
	motionKnown, energyKnown bool

	facts     []fact // by node
	variables map[sym.Expr]variable
	measures  map[measureKey]int
	calls     map[string]int
	guarded   map[sym.Expr]bool
	potential *sym.Expr

	// nominal evaluates an expression of parameters at their present values.
	nominal func(sym.Expr) float64
	derive  func(sym.Expr) sym.Expr

	// pending names the definitions that are being evaluated, outermost first.
	pending                                 []string
	elements, steps, depth, derivativeNodes int
}

// A context says where the expression at hand was written.
type context struct {
	scope *scope
	// counter is the copy whose index a subassembly's own keys can use.
	counter *scope
	// part is set where vectors are in a part's frame.
	part *part
	// naming is set where the value is to be a body or a joint.
	naming bool
	at     Source
	key    string
}

type failure struct{ error }

func newResolver(m *model.Model) *resolver {
	r := &resolver{
		Mechanism: &Mechanism{Name: m.Name, Graph: new(sym.Graph)},
		templates: map[*model.Model]*template{},
		trees:     map[model.Expr]*syntax.Node{},
		variables: map[sym.Expr]variable{},
		measures:  map[measureKey]int{},
		calls:     map[string]int{},
		guarded:   map[sym.Expr]bool{},
		readings:  map[int]*reading{},
		shapesOn:  map[int][]chosenShape{},
		curves:    map[curveKey]*curve{},
		warned:    map[int]bool{},
		library:   map[string]*model.Model{},
	}
	r.Time = r.variable("t", variable{uses: usesTime, rate: sym.Const(1)})
	r.nominal = sym.Evaluation(func(v sym.Expr) float64 { return r.variables[v].nominal })
	r.derive, r.network = sym.Derivative(r.rateOf), r.newNetwork()
	return r
}

// enter makes an element of a scope the one at hand.
func (r *resolver) enter(s *scope, kind string, label model.Label) {
	r.context = context{scope: s, at: Source{kind, s.prefix + label.Name, s.position(label.Position)}}
}

// where starts a message, as in: fourbar.yaml:14: joint "knee": axis:
func (r *resolver) where() (text string) {
	if r.at.Kind != "" {
		text = r.at.String() + ": "
	} else if r.at.Position != "" {
		text = r.at.Position + ": "
	}
	if r.key != "" {
		text += r.key + ": "
	}
	return text
}

func (r *resolver) fail(format string, arguments ...any) {
	panic(failure{fmt.Errorf("%s%w", r.where(), fmt.Errorf(format, arguments...))})
}

func (r *resolver) warn(format string, arguments ...any) {
	const most = 100
	if len(r.Warnings) < most {
		r.Warnings = append(r.Warnings, r.where()+fmt.Sprintf(format, arguments...))
	} else if len(r.Warnings) == most {
		r.Warnings = append(r.Warnings, "further warnings are left out")
	}
}

// require fails unless a condition on the parameters holds now, and guards it against changes.
func (r *resolver) require(holds sym.Expr, reason string) {
	if r.nominal(holds) == 0 {
		r.fail("%s", reason)
	}
	if _, constant := holds.Constant(); !constant && !r.guarded[holds] {
		r.guarded[holds] = true
		if r.key != "" {
			reason = r.key + ": " + reason
		}
		source := r.at
		if source.Kind == "" {
			source.Kind, source.Name = "model", r.Name
		}
		r.Guards = append(r.Guards, Guard{source, holds, reason})
	}
}

// freeze returns the present value of an expression that shapes the model, and so must not change.
func (r *resolver) freeze(e sym.Expr, what string) float64 {
	v := r.nominal(e)
	if _, constant := e.Constant(); !constant {
		now := sym.Const(v)
		r.require(sym.LessEqual(e, now).Mul(sym.LessEqual(now, e)), what+" cannot change once the model is compiled; set it before")
	}
	return v
}

func isPositive(e sym.Expr) sym.Expr    { return sym.Less(sym.Expr{}, e) }
func isNonNegative(e sym.Expr) sym.Expr { return sym.LessEqual(sym.Expr{}, e) }

func isWithin(e sym.Expr, bound float64) sym.Expr {
	return sym.LessEqual(sym.Abs(e), sym.Const(bound))
}
