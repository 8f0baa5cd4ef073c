package main

import (
	"time"

	"mbs/examples/internal/dcservo"
	"mbs/timing"
	"mbs/timing/network"
)

// The nodes. On CAN the smallest number wins.
const (
	interferer = iota + 1
	actuator
	controller
	sensor
	logger // where the interference goes
)

const (
	period    = 10 * time.Millisecond
	execution = 500 * time.Microsecond
	frameBits = 80
)

var protocols = map[string]network.Protocol{
	"can":        network.CAN{},
	"ethernet":   network.Ethernet{},
	"roundrobin": network.RoundRobin{},
	"fdma":       network.FDMA{Shares: []float64{0.4, 0, 0.3, 0.3, 0}},
	"tdma":       network.TDMA{SlotBits: frameBits, Slots: []int{interferer, sensor, interferer, controller, 0}},
	"switched":   network.Switched{},
	"flexray": network.FlexRay{SlotBits: frameBits, Static: []int{interferer, sensor, interferer, controller},
		IdleBits: frameBits},
	"profinet": network.Profinet{Sync: execution, NRT: period - execution},
}

// signal is a measurement or a command, with the time of the sample that it comes from.
type signal struct {
	value   float64
	sampled time.Duration
}

type result struct {
	Commands       int     `json:"commands"`
	MeanLatencyMS  float64 `json:"mean_latency_ms"`
	WorstLatencyMS float64 `json:"worst_latency_ms"`
	// SquaredError is ∫(r - y)² dt, from the sensor's samples.
	SquaredError float64 `json:"squared_error"`
	FramesLost   int64   `json:"frames_lost"`
}

// pd is u = K (r - y) + D, with a filtered derivative of y alone.
type pd struct{ derivative, last float64 }

func (c *pd) command(r, y float64) float64 {
	const k, td, n = 1, 0.04, 100
	a := td / (n*period.Seconds() + td)
	c.derivative, c.last = a*c.derivative+n*k*a*(c.last-y), y
	return k*(r-y) + c.derivative
}

// simulate runs the loop. Each millisecond, another node sends a frame with the probability load.
func simulate(w *timing.World, protocol network.Protocol, load, loss float64, span time.Duration) (result, error) {
	var out result
	servo := dcservo.NewPlant(w, "servo")
	net := network.New[signal](w, network.Options{Protocol: protocol, Rate: 80e3, MinBits: frameBits, Loss: loss,
		Nodes: logger, NodeNames: []string{"interferer", "actuator", "controller", "sensor", "logger"}})
	latency := w.Track("loop", "latency")

	w.NewKernel(timing.KernelOptions{Name: "sensor", Inputs: []func() float64{servo.Output("y")}}).
		NewTask(timing.TaskOptions{Name: "sample", Period: period}, func(j *timing.Job) {
			y, r := signal{j.AnalogIn(0), j.Now()}, dcservo.SquareWave(j.Now())
			out.SquaredError += (r - y.value) * (r - y.value) * period.Seconds()
			j.Execute(execution)
			net.Node(sensor).Send(controller, frameBits, y)
		})

	var law pd
	net.Node(controller).Notify(w.NewKernel(timing.KernelOptions{Name: "controller"}).
		NewTask(timing.TaskOptions{Name: "control"}, func(j *timing.Job) {
			f, _ := net.Node(controller).Receive()
			u := law.command(dcservo.SquareWave(j.Now()), f.Payload.value)
			j.Execute(execution)
			net.Node(controller).Send(actuator, frameBits, signal{u, f.Payload.sampled})
		}).Release)

	net.Node(actuator).Notify(w.NewKernel(timing.KernelOptions{Name: "actuator", Outputs: []func(float64){servo.Input("u")}}).
		NewTask(timing.TaskOptions{Name: "actuate"}, func(j *timing.Job) {
			f, _ := net.Node(actuator).Receive()
			j.Execute(execution)
			j.AnalogOut(0, f.Payload.value)
			late := float64(j.Now()-f.Payload.sampled) / float64(time.Millisecond)
			latency.Value(late)
			out.Commands++
			out.MeanLatencyMS += (late - out.MeanLatencyMS) / float64(out.Commands)
			out.WorstLatencyMS = max(out.WorstLatencyMS, late)
		}).Release)

	random := w.Rand("interference")
	net.Node(logger).OnReceive(func(network.Frame[signal]) {})
	w.NewKernel(timing.KernelOptions{Name: "interferer"}).
		NewTask(timing.TaskOptions{Name: "chatter", Period: time.Millisecond, Offset: time.Millisecond / 2}, func(*timing.Job) {
			if random.Float64() < load {
				net.Node(interferer).Send(logger, frameBits, signal{})
			}
		})

	err := w.Run(span)
	out.FramesLost = net.Stats().Lost
	return out, err
}
