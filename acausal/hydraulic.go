package acausal

import "mbs/model"

// Pressures are above that of the tank, which is ground. Flows are volumes a second.

// passage gives the pressure drop from a to b, and the flow that enters at a.
func (d draft) passage() {
	d.ports("hydraulic", "a b")
	d.variables("drop flow")
	d.equations("drop = a.pressure - b.pressure", "flow = a.flow", "a.flow + b.flow = 0")
}

// root is sign(Δp)·√|Δp|, made straight below the pressure drop laminar so that its slope is finite.
func root(drop model.Expr) model.Expr {
	return "(" + drop + ")/sqrt(sqrt((" + drop + ")^2 + laminar^2))"
}

// oil declares what chambers share.
func (d draft) oil() {
	d.parameters("bulk=1.5e9 vapour=-1e5")
	d.positive("bulk")
}

// chamber makes a pressure follow the flow into a space, whose largest size is full. Below the vapour
// pressure a void opens within a microsecond, and it must fill before the pressure rises again.
// The void is counted in Pa: as bulk times its share of full.
func (d draft) chamber(suffix string, size, full, inflow model.Expr) {
	pressure, void := model.Expr("pressure"+suffix), model.Expr("void"+suffix)
	d.variables(string(pressure + "=0 " + void + "=0"))
	d.equations(
		"1e-6*der("+void+") = max(vapour - "+pressure+", -"+void+")",
		size+"/bulk*der("+pressure+") = "+inflow+" + "+full+"/bulk*der("+void+")",
	)
}

func volume(d draft) {
	d.ports("hydraulic", "port")
	d.parameters("volume")
	d.nonNegative("volume")
	d.oil()
	d.chamber("", "volume", "volume", "port.flow")
	d.Equation("pressure = port.pressure")
	d.Define("stored", "volume/bulk*pressure^2/2")
}

func orifice(d draft) {
	d.passage()
	d.Input("area", "0")
	d.parameters("discharge=0.7 density=870 laminar=1e4 least_area=1e-15")
	d.nonNegative("least_area")
	d.positive("discharge density laminar")
	d.Equation("flow = discharge*sqrt(2/density)*max(area, least_area)*" + root("drop"))
	d.loss("drop*flow")
}

// reliefValve opens from a to b at the cracking pressure. At zero it is a check valve.
func reliefValve(d draft) {
	d.passage()
	d.parameters("cracking conductance=1e-9 leakage=1e-15")
	d.nonNegative("cracking")
	d.positive("conductance leakage")
	d.Equation("flow = conductance*max(drop - cracking, 0) + leakage*drop")
	d.loss("drop*flow")
}

// valve has four ways and a closed centre. A positive opening joins supply to a, and b to tank.
// Fully open, each way passes nominal_flow at nominal_drop; shut, a share leakage of that.
func valve(d draft) {
	d.ports("hydraulic", "supply tank a b")
	d.Input("opening", "0")
	d.parameters("nominal_flow nominal_drop=3.5e6 leakage=1e-6 laminar=1e4")
	d.positive("nominal_flow nominal_drop laminar")
	d.nonNegative("leakage")
	d.Define("forward", "nominal_flow/sqrt(nominal_drop)*(min(max(opening, 0), 1) + leakage)")
	d.Define("reverse", "nominal_flow/sqrt(nominal_drop)*(min(max(-opening, 0), 1) + leakage)")
	d.Define("supply_a", "forward*"+root("supply.pressure - a.pressure"))
	d.Define("b_tank", "forward*"+root("b.pressure - tank.pressure"))
	d.Define("supply_b", "reverse*"+root("supply.pressure - b.pressure"))
	d.Define("a_tank", "reverse*"+root("a.pressure - tank.pressure"))
	d.equations("supply.flow = supply_a + supply_b", "tank.flow = -a_tank - b_tank", "a.flow = a_tank - supply_a", "b.flow = b_tank - supply_b")
	d.loss("supply.power + tank.power + a.power + b.power")
}

// pump moves displacement m³ from a to b for each radian of its shaft. Driven by the oil, it is a motor.
func pump(d draft) {
	d.passage()
	d.ports("rotational", "shaft")
	d.Input("displacement", "0")
	d.parameters("leakage=0")
	d.nonNegative("leakage")
	d.equations("flow = displacement*der(shaft.angle) + leakage*drop", "shaft.torque = -displacement*drop")
	d.loss("leakage*drop^2")
}

// cylinder extends when oil enters at a. Its piston is out by initial_extension where rod and
// housing have the same position. Past its ends it meets a stop, damped as Hunt and Crossley's.
func cylinder(d draft) {
	d.ports("hydraulic", "a b")
	d.ports("translational", "rod housing=0")
	d.parameters("area_a area_b stroke initial_extension=0 dead_volume=0.05*area_a*stroke damping=0 leakage=0")
	d.parameters("stop_stiffness=area_a*1e10 stop_damping=10")
	d.positive("area_a area_b stroke dead_volume")
	d.Require("0 <= initial_extension")
	d.Require("initial_extension <= stroke")
	d.oil()
	d.nonNegative("damping leakage stop_stiffness stop_damping")
	d.variables("speed")
	d.Define("extension", "initial_extension + rod.position - housing.position")
	d.Define("inside", "min(max(extension, 0), stroke)")
	d.Define("stop", "stop_stiffness*(extension - inside)*max(1 + stop_damping*speed*sign(extension - inside), 0)")
	d.Define("force", "area_a*pressure_a - area_b*pressure_b - damping*speed - stop")
	d.Define("leak", "leakage*(pressure_a - pressure_b)")
	// The later start value gives way, so a force at the start is carried by a.
	d.chamber("_b", "(dead_volume + area_b*(stroke - inside))", "(dead_volume + area_b*stroke)", "b.flow + area_b*speed + leak")
	d.chamber("_a", "(dead_volume + area_a*inside)", "(dead_volume + area_a*stroke)", "a.flow - area_a*speed - leak")
	d.equations(
		"pressure_a = a.pressure", "pressure_b = b.pressure", "speed = der(rod.position) - der(housing.position)",
		"rod.force = -force", "housing.force = force",
	)
	d.loss("(damping*speed + stop)*speed + leak*(pressure_a - pressure_b)")
}

func pressureSource(d draft) {
	d.ports("hydraulic", "port")
	d.Input("pressure", "0")
	d.Equation("port.pressure = pressure")
}

func flowSource(d draft) {
	d.ports("hydraulic", "port")
	d.Input("flow", "0")
	d.Equation("port.flow = -flow")
}
