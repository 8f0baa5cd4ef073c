package main

import (
	"fmt"
	"math"
	"math/cmplx"
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	radioPeriod = 100 * time.Millisecond
	reportBits  = 272
	orderBits   = 272 + 64*teamSize
)

// message is a player's report of its place, or a goalkeeper's orders: a target for each robot of its team.
type message struct {
	place   complex128
	targets [teamSize]complex128
}

// robot is the software of one player. Only a goalkeeper sees the ball, so the others depend on the radio.
type robot struct {
	team, shirt int
	body        *body
	radio       *network.Node[message]
	target      complex128
	mates       [teamSize]complex128 // the goalkeeper's latest news
}

func (r *robot) start(w *timing.World, name string, ball *ball) {
	k := w.NewKernel(timing.KernelOptions{Name: name, Policy: timing.RateMonotonic})
	r.radio.Notify(k.NewInterrupt("radio", 1, r.listen).Release)
	k.NewTask(timing.TaskOptions{Name: "drive", Period: tick}, func(j *timing.Job) {
		miss := r.target - r.body.place
		j.Execute(2 * time.Millisecond)
		r.body.demand, r.body.aim = 5*miss, forward(r.team)*(halfLength+1)
	})
	options := timing.TaskOptions{Name: "report", Period: radioPeriod, Offset: time.Duration(w.Rand(name).Int64N(int64(radioPeriod)))}
	if r.shirt > 0 {
		k.NewTask(options, func(j *timing.Job) {
			j.Execute(time.Millisecond / 2)
			r.radio.Send(r.radio.Number()-r.shirt, reportBits, message{place: r.body.place})
		})
		return
	}
	options.Name = "coordinate"
	k.NewTask(options, func(j *timing.Job) {
		orders := r.plan(*ball)
		j.Execute(5 * time.Millisecond)
		r.target = orders.targets[0]
		r.radio.Send(network.Broadcast, orderBits, orders)
	})
}

func (r *robot) listen(j *timing.Job) {
	f, _ := r.radio.Receive()
	j.Execute(100 * time.Microsecond)
	switch team, shirt := (f.From-1)/teamSize, (f.From-1)%teamSize; {
	case team != r.team:
	case shirt == 0:
		r.target = f.Payload.targets[r.shirt]
	default:
		r.mates[shirt] = f.Payload.place
	}
}

// plan sends the nearest player to where the ball will stop, and moves the others up with it.
func (r *robot) plan(b ball) (orders message) {
	stop := b.place + b.velocity/4
	nearest, distance := 0, math.Inf(1)
	for shirt := 1; shirt < teamSize; shirt++ {
		orders.targets[shirt] = home(r.team*teamSize+shirt) + stop/2 + 12*forward(r.team)
		if d := cmplx.Abs(r.mates[shirt] - stop); d < distance {
			nearest, distance = shirt, d
		}
	}
	orders.targets[nearest] = stop
	orders.targets[0] = home(r.team*teamSize) + limit(complex(real(stop), 0), halfGoal-1)
	return orders
}

type result struct {
	Blue          int     `json:"blue"`
	Red           int     `json:"red"`
	Goals         []goal  `json:"goals"`
	Kicks         int     `json:"kicks"`
	Frames        int64   `json:"frames"`
	FramesLost    int64   `json:"frames_lost"`
	Collisions    int64   `json:"collisions"`
	MeanLatencyMS float64 `json:"mean_latency_ms"`
}

// play runs a match. Blue transmits at 20 dBm, and red at the level given.
func play(w *timing.World, redLevel float64, span time.Duration) (result, error) {
	p, names := newPitch(w), make([]string, 2*teamSize)
	for i := range names {
		names[i] = fmt.Sprint(teams[i/teamSize], " ", i%teamSize+1)
	}
	air := network.New[message](w, network.Options{Nodes: len(names), NodeNames: names, Rate: 800e3, MinBits: 272,
		Protocol: network.WLAN{Radio: network.Radio{Power: network.DBm(20), Coding: 0.03}}})
	for i, name := range names {
		r := &robot{team: i / teamSize, shirt: i % teamSize, body: &p.bodies[i], radio: air.Node(i + 1), target: home(i)}
		r.radio.Follow(func(time.Duration) network.Point { return network.Point{X: real(r.body.place), Y: imag(r.body.place)} })
		if r.team == 1 {
			r.radio.SetPower(network.DBm(redLevel))
		}
		r.start(w, name, &p.ball)
	}
	err := w.Run(span)
	stats := air.Stats()
	out := result{Goals: p.goals, Kicks: p.kicks, Frames: stats.Sent, FramesLost: stats.Lost, Collisions: stats.Collisions,
		MeanLatencyMS: float64(stats.MeanLatency) / float64(time.Millisecond)}
	for _, g := range p.goals {
		if g.Team == teams[0] {
			out.Blue++
		} else {
			out.Red++
		}
	}
	return out, err
}
