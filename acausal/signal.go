package acausal

import "mbs/model"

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

// saturation has its output as a variable, so that it may stand in a loop.
func saturation(d draft) {
	d.limited()
	d.Input("input", "0")
	d.variables("output")
	d.Equation("output = min(max(input, lower), upper)")
}
