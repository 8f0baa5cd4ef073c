package acausal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mbs/internal/syntax"
	"mbs/model"
)

// Signal blocks have no ports. An input is any expression, and any expression can use an output.

// limited declares the bounds of an output, by default too wide to be met.
func (d draft) limited() {
	d.parameters("lower=-1e30 upper=1e30")
	d.Require("lower <= upper")
}

// gains declares what both controllers share. While the output is limited, the integral
// is drawn back at the rate tracking, by default ki/kp, in 1/s (Åström and Hägglund).
func (d draft) gains() {
	d.Input("error", "0")
	d.parameters("kp ki=0 kd=0 tracking=abs(ki)/max(abs(kp),1e-3*abs(ki)+1e-30)")
	d.nonNegative("tracking")
	d.limited()
}

// pid takes its derivative through a lag of filter seconds, which starts at the first error.
func pid(d draft) {
	d.gains()
	d.parameters("filter=1e-3")
	d.positive("filter")
	d.variables("output integral=0 filtered=error")
	d.Define("slope", "(error - filtered)/filter")
	d.Define("demand", "kp*error + integral + kd*slope")
	d.equations("output = min(max(demand, lower), upper)", "der(filtered) = slope", "der(integral) = ki*error + tracking*(output - demand)")
}

// sampledPID takes the derivative by a backward difference, and integrates by a forward one.
func sampledPID(d draft) {
	d.gains()
	d.parameters("period")
	d.Define("demand", "kp*error + integral + primed*kd*(error - previous)/period")
	d.Define("limited", "min(max(demand, lower), upper)")
	d.Sample("output", model.Sampled{Period: "period", Next: "limited"})
	d.Sample("integral", model.Sampled{Period: "period", Next: "integral + period*ki*error + min(period*tracking, 1)*(limited - demand)"})
	d.Sample("previous", model.Sampled{Period: "period", Next: "error"})
	d.Sample("primed", model.Sampled{Period: "period", Next: "1"})
}

func sampler(d draft) {
	d.Input("input", "0")
	d.parameters("period")
	d.Sample("output", model.Sampled{Period: "period", Next: "input"})
}

// static makes a block without memory. Its output is a variable, so that it may stand in a loop.
func (d draft) static(output model.Expr) {
	d.Input("input", "0")
	d.variables("output")
	d.Equation("output = " + output)
}

func saturation(d draft) {
	d.limited()
	d.static("min(max(input, lower), upper)")
}

// take removes a value, and returns it.
func take(values *[]model.Definition, name string) (value model.Expr) {
	if i := slices.IndexFunc(*values, func(d model.Definition) bool { return d.Name == name }); i >= 0 {
		value = (*values)[i].Value
		*values = slices.Delete(*values, i, i+1)
	}
	return value
}

func table(d draft, values []model.Definition) ([]model.Definition, error) {
	d.Curve("points", model.Curve{
		X: take(&values, "x"), Y: take(&values, "y"),
		Interpolation: string(take(&values, "interpolation")), Outside: string(take(&values, "outside")),
	})
	d.static("points(input)")
	return values, nil
}

// transferFunction turns its lists, highest power first, into the parameters bₖ and aₖ of sᵏ.
// It starts at rest, in the observer form:
//
//	aₙ y = x₁ + bₙ u,   ẋₖ = xₖ₊₁ + bₙ₋ₖ u - aₙ₋ₖ y
func transferFunction(d draft, values []model.Definition) ([]model.Definition, error) {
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
	d.static(model.Expr(fmt.Sprintf("(%s)/a%d", drive(0), n)))
	for k := 1; k <= n; k++ {
		d.Variable(fmt.Sprintf("x%d", k)).Start = "0"
		d.Equation(model.Expr(fmt.Sprintf("der(x%d) = %s - a%d*output", k, drive(k), n-k)))
	}
	return values, nil
}
