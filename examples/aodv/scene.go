package main

import (
	"fmt"
	"slices"
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

const (
	nodes               = 7
	source, destination = 1, 7
	span                = 20 * time.Second
)

var places = []network.Point{{X: -15, Y: 5}, {X: -10, Y: -5}, {X: -5, Y: 10}, {X: 0, Y: -5}, {X: 5, Y: 5}, {X: 5, Y: -10}, {X: 15, Y: 5}}

// drive moves a node along y at 2 m/s between two times, in s.
func drive(number int, start, stop float64) func(time.Duration) network.Point {
	return func(now time.Duration) network.Point {
		p := places[number-1]
		p.Y += 2 * (min(max(now.Seconds(), start), stop) - start)
		return p
	}
}

// stretch is a time in which messages arrived by one route.
type stretch struct {
	Via      []int   `json:"via"`
	First    float64 `json:"first_arrival_s"`
	Last     float64 `json:"last_arrival_s"`
	Messages int     `json:"messages"`
}

type result struct {
	Sent   int       `json:"sent"`
	Routes []stretch `json:"routes"`
	// Lost holds when each message that never arrived was sent.
	Lost []float64 `json:"lost_sent_at_s"`
}

// simulate has node 1 send to node 7 at every interval, while nodes 5 and 6 move.
func simulate(w *timing.World, interval time.Duration) (result, error) {
	air := network.New[packet](w, network.Options{Nodes: nodes, Rate: 1e6, MinBits: 272, Protocol: network.WLAN{Radio: network.Radio{
		Power: network.DBm(-8), Threshold: network.DBm(-48), Exponent: 3.5, Attempts: 6, Coding: 0.03, Places: places}}})
	air.Node(5).Follow(drive(5, 3, 8))
	air.Node(6).Follow(drive(6, 10, 14))

	var out result
	age, hops := w.Track("messages", "age"), w.Track("messages", "hops")
	deliver := func(p packet) {
		now := w.Now().Seconds()
		age.Value(now - p.created.Seconds())
		hops.Value(float64(p.hops))
		out.Lost = slices.DeleteFunc(out.Lost, func(sent float64) bool { return sent == p.created.Seconds() })
		if len(out.Routes) == 0 || !slices.Equal(out.Routes[len(out.Routes)-1].Via, p.via) {
			out.Routes = append(out.Routes, stretch{Via: p.via, First: now})
		}
		last := &out.Routes[len(out.Routes)-1]
		last.Last = now
		last.Messages++
	}
	var routers [nodes + 1]*router
	for number := 1; number <= nodes; number++ {
		routers[number] = newRouter(w, fmt.Sprint("node ", number), air.Node(number), deliver)
	}
	routers[source].kernel.NewTask(timing.TaskOptions{Name: "application", Period: interval}, func(j *timing.Job) {
		if j.Now() < span {
			out.Sent++
			out.Lost = append(out.Lost, j.Now().Seconds())
			routers[source].send(packet{kind: data, source: source, destination: destination, created: j.Now()})
		}
	})
	err := w.Run(span + 100*time.Millisecond)
	return out, err
}
