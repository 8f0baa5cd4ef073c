package acausal

// Temperatures are in K, and heat flows in W.

func heatCapacity(d draft) {
	d.ports("thermal", "port")
	d.parameters("C initial_temperature=293.15")
	d.nonNegative("C")
	d.variables("temperature=initial_temperature")
	d.equations("temperature = port.temperature", "C*der(temperature) = port.heat")
}

// path gives the heat that flows from a to b.
func (d draft) path() {
	d.ports("thermal", "a b")
	d.variables("heat")
	d.equations("heat = a.heat", "a.heat + b.heat = 0")
}

func thermalConductor(d draft) {
	d.path()
	d.parameters("G")
	d.nonNegative("G")
	d.Equation("heat = G*(a.temperature - b.temperature)")
}

// radiator follows Stefan and Boltzmann.
func radiator(d draft) {
	d.path()
	d.parameters("area emissivity=1")
	d.nonNegative("area emissivity")
	d.Equation("heat = 5.670374419e-8*emissivity*area*(a.temperature^4 - b.temperature^4)")
}

func temperatureSource(d draft) {
	d.ports("thermal", "port")
	d.Input("temperature", "293.15")
	d.Equation("port.temperature = temperature")
}

func heatSource(d draft) {
	d.ports("thermal", "port")
	d.Input("heat", "0")
	d.Equation("port.heat = -heat")
}
