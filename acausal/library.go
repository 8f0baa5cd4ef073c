package acausal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mbs/internal/shaped"
	"mbs/internal/suggest"
	"mbs/model"
)

// Types returns the names of the library's types, sorted.
func Types() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(fixed)), slices.Collect(maps.Keys(shaped.Types)))))
}

// Type returns a type of the library as a new model, to read or to extend. A parameter without a value must be
// given by each component. Tables and transfer functions have none: each takes its equations from its own lists.
func Type(name string) (*model.Model, error) {
	write, known := fixed[name]
	if shaped.Types[name] != nil {
		return nil, fmt.Errorf("the type %q takes its equations from a component's lists; use it as a component inside a type of your own", name)
	} else if !known {
		return nil, fmt.Errorf("unknown type %.80q%s", name, suggest.Hint(name, Types()))
	}
	d := draft{model.New(name)}
	write(d)
	return d.Model, nil
}

var fixed = map[string]func(draft){
	"ground": ground, "resistor": resistor, "variable_resistor": variableResistor, "capacitor": capacitor, "inductor": inductor,
	"voltage_source": voltageSource, "current_source": currentSource, "diode": diode, "switch": electricSwitch,
	"opamp": opamp, "converter": converter, "dc_motor": dcMotor, "battery": battery,

	"inertia": turning.inertia, "torsion_spring": turning.spring, "torsion_damper": turning.damper, "gear": turning.gear,
	"rotary_friction": turning.friction, "torque_source": turning.effortSource, "speed_source": turning.speedSource,
	"mass": sliding.inertia, "spring": sliding.spring, "damper": sliding.damper, "lever": sliding.gear,
	"friction": sliding.friction, "force_source": sliding.effortSource, "velocity_source": sliding.speedSource,
	"wheel": wheel, "differential": differential,

	"volume": volume, "orifice": orifice, "pump": pump, "valve": valve, "relief_valve": reliefValve, "cylinder": cylinder,
	"pressure_source": pressureSource, "flow_source": flowSource,

	"heat_capacity": heatCapacity, "thermal_conductor": thermalConductor, "radiator": radiator,
	"temperature_source": temperatureSource, "heat_source": heatSource,

	"pid": pid, "sampled_pid": sampledPID, "saturation": saturation, "sampler": sampler,
}

// A draft writes a type tersely.
type draft struct{ *model.Model }

// each calls add for every word, "name" or "name=value".
func each(words string, add func(name string, value model.Expr)) {
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		add(name, model.Expr(value))
	}
}

// parameters take their defaults after "=", ports the across variable when
// unconnected, and variables their start.
func (d draft) parameters(words string) {
	each(words, func(name string, value model.Expr) { d.Parameter(name, value) })
}

func (d draft) ports(domain, words string) {
	each(words, func(name string, value model.Expr) { d.Port(name, domain).Default = value })
}

func (d draft) variables(words string) {
	each(words, func(name string, value model.Expr) { d.Variable(name).Start = value })
}

func (d draft) equations(all ...model.Expr) {
	for _, e := range all {
		d.Equation(e)
	}
}

// positive and nonNegative require that of some parameters.
func (d draft) positive(names string) {
	each(names, func(name string, _ model.Expr) { d.Require(model.Expr(name + " > 0")) })
}

func (d draft) nonNegative(names string) {
	each(names, func(name string, _ model.Expr) { d.Require(model.Expr(name + " >= 0")) })
}

// loss names the power in W that a component turns into heat, and gives it to an optional port.
func (d draft) loss(power model.Expr) {
	d.Define("loss", power)
	d.ports("thermal", "heat=293.15")
	d.Equation("heat.heat = -loss")
}
