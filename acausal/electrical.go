package acausal

// twoPin gives the voltage v from p to n, and the current i that enters at p.
func (d draft) twoPin(variables string) {
	d.ports("electrical", "p n")
	d.variables(variables)
	d.equations("v = p.v - n.v", "i = p.i", "p.i + n.i = 0")
}

func ground(d draft) {
	d.ports("electrical", "p")
	d.Equation("p.v = 0")
}

func resistor(d draft) {
	d.twoPin("v i")
	d.parameters("R")
	d.nonNegative("R")
	d.Equation("v = R*i")
	d.loss("v*i")
}

func variableResistor(d draft) {
	d.twoPin("v i")
	d.Input("R", "1")
	d.Equation("v = R*i")
	d.loss("v*i")
}

func capacitor(d draft) {
	d.twoPin("v=0 i")
	d.parameters("C")
	d.nonNegative("C")
	d.Equation("C*der(v) = i")
	d.Define("stored", "C*v^2/2")
}

func inductor(d draft) {
	d.twoPin("v i=0")
	d.parameters("L")
	d.nonNegative("L")
	d.Equation("L*der(i) = v")
	d.Define("stored", "L*i^2/2")
}

func voltageSource(d draft) {
	d.twoPin("v i")
	d.Input("voltage", "0")
	d.Equation("v = voltage")
}

// currentSource drives its current out of p.
func currentSource(d draft) {
	d.twoPin("v i")
	d.Input("current", "0")
	d.Equation("i = -current")
}

// diode is two straight lines that meet at the forward voltage. Both v and i follow one
// parameter s along them, so neither is a steep function of the other.
func diode(d draft) {
	d.twoPin("v i s")
	d.parameters("forward=0.7 R_on=0.01 G_off=1e-8")
	d.nonNegative("forward")
	d.positive("R_on G_off")
	d.equations("v = forward + if(s > 0, R_on, 1)*s", "i = G_off*forward + if(s > 0, 1, G_off)*s")
	d.loss("v*i")
}

func electricSwitch(d draft) {
	d.twoPin("v i")
	d.Input("closed", "0")
	d.parameters("R_on=1e-3 G_off=1e-8")
	d.positive("R_on G_off")
	d.Equation("if(closed > 0.5, 1, G_off)*v = if(closed > 0.5, R_on, 1)*i")
	d.loss("v*i")
}

// opamp draws its output current from ground. Within the limits s is the output, and beyond
// them it grows as the input does, which keeps the gain out of the slopes that a search meets.
func opamp(d draft) {
	d.ports("electrical", "plus minus out")
	d.variables("s")
	d.parameters("gain=1e6 lower=-15 upper=15")
	d.positive("gain")
	d.Require("lower < upper")
	d.equations("plus.i = 0", "minus.i = 0", "out.v = min(max(s, lower), upper)", "plus.v - minus.v = out.v/gain + (s - out.v)")
}

// converter is a lossless bridge or chopper, averaged over its switching.
func converter(d draft) {
	d.twoPin("v i")
	d.ports("electrical", "out_p out_n")
	d.Input("duty", "0")
	d.equations("out_p.v - out_n.v = duty*v", "out_p.i + out_n.i = 0", "i = -duty*out_p.i")
}

// dcMotor has a permanent magnet. Its rotor's inertia J is taken about fixed axes.
func dcMotor(d draft) {
	d.twoPin("v i=0 speed")
	d.ports("rotational", "shaft housing=0")
	d.parameters("R K L=0 J=0 damping=0")
	d.nonNegative("R L J damping")
	d.Define("torque", "K*i - damping*speed")
	d.Variable("spin")
	d.equations(
		"speed = der(shaft.angle) - der(housing.angle)", "spin = der(shaft.angle)",
		"L*der(i) = v - R*i - K*speed",
		"J*der(spin) = torque + shaft.torque", "housing.torque = torque",
	)
	d.Define("stored", "L*i^2/2 + J*spin^2/2")
	d.loss("R*i^2 + damping*speed^2")
}

// battery is a source behind a resistance R and one polarisation element, R1 with the time constant tau.
func battery(d draft) {
	d.twoPin("v i charge=initial_charge polarisation")
	d.Input("emf", "12")
	d.Variables[0].Guess = "emf" // a load of constant power has a second solution, near a short circuit
	d.parameters("capacity R R1=0 tau=0 initial_charge=1")
	d.positive("capacity")
	d.nonNegative("R R1 tau")
	d.Define("current", "-i")
	d.equations("v = emf + R*i + R1*polarisation", "tau*der(polarisation) = i - polarisation", "capacity*der(charge) = i")
	d.loss("R*i^2 + R1*polarisation^2")
}
