package mjcf

import (
	"cmp"
	"fmt"
	"slices"

	"mbs/internal/robot"
	"mbs/model"
)

var actuatorTags = []string{"general", "motor", "position", "velocity", "intvelocity", "damper", "cylinder", "muscle", "adhesion"}

// asGeneral returns an actuator, with its defaults, in the terms of <general>:
//
//	force = (gain·[1, length, rate]) u + bias·[1, length, rate]
func (im *importer) asGeneral(e *element, defaults map[string]string) *element {
	full := im.overlay(e, defaults)
	gain, bias := im.parameters(full, "gainprm", 1), im.parameters(full, "biasprm", 0)
	set := func(dynamics, gainType, biasType string, gain, bias [3]float64) {
		a := full.Attributes
		a["dyntype"], a["gaintype"], a["biastype"] = dynamics, gainType, biasType
		a["gainprm"], a["biasprm"] = fmt.Sprint(gain[0], gain[1], gain[2]), fmt.Sprint(bias[0], bias[1], bias[2])
	}
	switch e.Tag {
	case "general":
	case "motor":
		set("none", "fixed", "none", [3]float64{1}, bias)
	case "position", "intvelocity":
		kp, dynamics := im.Number(e, "kp", gain[0]), "none"
		if e.Tag == "intvelocity" {
			dynamics = "integrator"
		} else if im.Amount(e, "timeconst", 0) > 0 {
			dynamics, full.Attributes["dynprm"] = "filterexact", e.Text("timeconst")
		}
		// A positive last number stands for a damping ratio.
		set(dynamics, "fixed", "affine", [3]float64{kp}, [3]float64{bias[0], -kp, im.Number(e, "dampratio", -im.Number(e, "kv", -bias[2]))})
	case "velocity":
		kv := im.Number(e, "kv", gain[0])
		set("none", "fixed", "affine", [3]float64{kv}, [3]float64{2: -kv})
	case "damper":
		set("none", "affine", "none", [3]float64{2: -im.Number(e, "kv", -gain[2])}, bias)
	default:
		full.Attributes["gaintype"] = e.Tag
	}
	return full
}

// parameters returns the first three numbers of a list.
func (im *importer) parameters(e *element, key string, first float64) [3]float64 {
	numbers := [3]float64{first}
	copy(numbers[:], im.List(e, key))
	return numbers
}

// A drive is all that the actuators do to one joint or tendon.
type drive struct {
	*transmission
	first, target *element
	forces        []robot.Term
}

func (im *importer) addActuators(root *element) {
	var drives []*drive
	driveOf := map[string]*drive{}
	for _, e := range entries(root, "actuator") {
		if !im.enabled("actuation") || !im.Keeps(e, "actuators") {
			continue
		}
		e = im.asGeneral(e, im.classOf(e, "class", im.classes["main"])["actuator"])
		d := im.target(e)
		if d.transmission == nil || !isAffine(e) {
			im.Warn(e, "only affine actuators on a hinge, a slide or a tendon are kept; these are dropped")
			continue
		}
		if driveOf[d.name] == nil {
			driveOf[d.name], drives = &d, append(drives, &d)
		}
		gear := im.parameters(e, "gear", 1)[0]
		driveOf[d.name].forces = append(driveOf[d.name].forces, robot.Times(gear, im.force(e, d.transmission, gear)))
	}
	for _, d := range drives {
		force := robot.Sum(d.forces...)
		if d.target != nil {
			force = im.clamped(d.target, "actuatorfrc", force)
		}
		d.push(d.first, d.name+"_motor", force)
	}
}

func isAffine(e *element) bool {
	return slices.Contains([]string{"", "none", "integrator", "filter", "filterexact"}, e.Text("dyntype")) &&
		slices.Contains([]string{"", "fixed", "affine"}, e.Text("gaintype")) &&
		slices.Contains([]string{"", "none", "affine"}, e.Text("biastype"))
}

// target has no transmission if the actuator acts on something else.
func (im *importer) target(e *element) drive {
	for _, key := range []string{"joint", "jointinparent"} {
		if !e.Has(key) {
			continue
		}
		if j, ok := robot.Find(&im.Report, e, key, "joint", im.joints); ok && j.hasValue() {
			return drive{transmission: im.jointTransmission(j), first: e, target: j.Element}
		}
	}
	d := drive{first: e}
	if e.Has("tendon") {
		d.transmission, _ = robot.Find(&im.Report, e, "tendon", "tendon", im.tendons)
	}
	return d
}

func (im *importer) clamped(e *element, prefix string, value model.Expr) model.Expr {
	if bounds := im.bounds(e, prefix); bounds != nil {
		return robot.Clamped(value, bounds[0], bounds[1])
	}
	return value
}

// force adds an actuator's input, and returns its force before the gear.
func (im *importer) force(e *element, t *transmission, gear float64) model.Expr {
	name := cmp.Or(e.Text("name"), t.name)
	if share := im.Amount(e, "inheritrange", 0); share > 0 {
		key, middle, half := "ctrlrange", (t.span[0]+t.span[1])/2, share*(t.span[1]-t.span[0])/2
		if e.Text("dyntype") == "integrator" {
			key = "actrange"
		}
		e.Attributes[key] = fmt.Sprint(middle-half, middle+half)
	}
	u := im.Input(im.Label(e, name+"_ctrl", "input"))
	if im.enabled("clampctrl") {
		u = im.clamped(e, "ctrl", u)
	}
	u = im.activation(e, name, u)

	gain, bias := im.parameters(e, "gainprm", 1), im.parameters(e, "biasprm", 0)
	affine := func(p [3]float64) []robot.Term {
		return []robot.Term{robot.Constant(p[0]), robot.Times(p[1]*gear, t.length), robot.Times(p[2]*gear, t.rate())}
	}
	terms := []robot.Term{robot.Times(gain[0], u)}
	if e.Text("gaintype") == "affine" {
		terms[0] = robot.Times(1, robot.Grouped(robot.Sum(affine(gain)...))+"*"+u)
	}
	if e.Text("biastype") == "affine" {
		if bias[2] > 0 && bias[1] == -gain[0] {
			im.Warn(e, "dampratio is dropped; give kv instead")
			bias[2] = 0
		}
		terms = append(terms, affine(bias)...)
	}
	return im.clamped(e, "force", robot.Sum(terms...))
}

// activation adds the state that integrates or filters u, if there is one.
func (im *importer) activation(e *element, name string, u model.Expr) model.Expr {
	dynamics := cmp.Or(e.Text("dyntype"), "none")
	if dynamics == "none" {
		return u
	}
	label := im.Label(e, name+"_act", "state")
	state, rate := model.Expr(label.Name), u
	if dynamics != "integrator" {
		rate = "(" + u + " - " + state + ")/" + robot.Number(max(im.parameters(e, "dynprm", 1)[0], 1e-15))
	}
	if bounds := im.bounds(e, "act"); bounds != nil {
		rate = model.Expr(fmt.Sprintf("if(%s >= %s, min(%s, 0), if(%[1]s <= %[4]s, max(%[3]s, 0), %[3]s))",
			state, robot.Number(bounds[1]), rate, robot.Number(bounds[0])))
	}
	im.Model.State(label.Name, model.State{Rate: rate}).Label = label
	return im.clamped(e, "act", state)
}
