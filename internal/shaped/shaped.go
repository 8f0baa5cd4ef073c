// Package shaped defines the signal blocks whose equations depend on lists among a component's values.
package shaped

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mbs/internal/syntax"
	"mbs/model"
)

// Types holds, by name, what writes a type into an empty model. It may change values, and returns those that are left to apply.
var Types = map[string]func(definition *model.Model, values []model.Definition) ([]model.Definition, error){
	"table": table, "transfer_function": transferFunction,
}

// respond gives a block its input, and its output as a variable, so that it may stand in a loop.
func respond(d *model.Model, output model.Expr) {
	d.Input("input", "0")
	d.Variable("output")
	d.Equation("output = " + output)
}

// take removes a value, and returns it.
func take(values *[]model.Definition, name string) (value model.Expr) {
	if i := slices.IndexFunc(*values, func(d model.Definition) bool { return d.Name == name }); i >= 0 {
		value = (*values)[i].Value
		*values = slices.Delete(*values, i, i+1)
	}
	return value
}

func table(d *model.Model, values []model.Definition) ([]model.Definition, error) {
	d.Curve("points", model.Curve{
		X: take(&values, "x"), Y: take(&values, "y"),
		Interpolation: string(take(&values, "interpolation")), Outside: string(take(&values, "outside")),
	})
	respond(d, "points(input)")
	return values, nil
}

// transferFunction turns its lists, highest power first, into the parameters bₖ and aₖ of sᵏ.
// It starts at rest, in the observer form:
//
//	aₙ y = x₁ + bₙ u,   ẋₖ = xₖ₊₁ + bₙ₋ₖ u - aₙ₋ₖ y
func transferFunction(d *model.Model, values []model.Definition) ([]model.Definition, error) {
	const highestOrder = 30
	var lengths [2]int
	for side, key := range []string{"numerator", "denominator"} {
		list := strings.TrimSpace(string(take(&values, key)))
		if inside, opens := strings.CutPrefix(list, "["); opens {
			list = strings.TrimSuffix(inside, "]")
		}
		coefficients, balanced := syntax.Split(list)
		if list == "" || !balanced || len(coefficients) > highestOrder+1 {
			return nil, fmt.Errorf("%s: expected a list of 1 to %d coefficients, highest power first, as in [1, 2]", key, highestOrder+1)
		}
		for i, c := range coefficients {
			name := fmt.Sprintf("%c%d", "ba"[side], len(coefficients)-1-i)
			d.Parameter(name, "")
			if !slices.ContainsFunc(values, func(v model.Definition) bool { return v.Name == name }) {
				values = append(values, model.Named(name, model.Expr(c)))
			}
		}
		lengths[side] = len(coefficients)
	}
	if lengths[0] > lengths[1] {
		return nil, errors.New("the numerator has more coefficients than the denominator; add a fast pole")
	}
	n := lengths[1] - 1
	drive := func(k int) (sum string) {
		if sum = "0"; k < n {
			sum = fmt.Sprintf("x%d", k+1)
		}
		if n-k < lengths[0] {
			sum += fmt.Sprintf(" + b%d*input", n-k)
		}
		return sum
	}
	d.Require(model.Expr(fmt.Sprintf("abs(a%d) > 0", n)))
	respond(d, model.Expr(fmt.Sprintf("(%s)/a%d", drive(0), n)))
	for k := 1; k <= n; k++ {
		d.Variable(fmt.Sprintf("x%d", k)).Start = "0"
		d.Equation(model.Expr(fmt.Sprintf("der(x%d) = %s - a%d*output", k, drive(k), n-k)))
	}
	return values, nil
}
