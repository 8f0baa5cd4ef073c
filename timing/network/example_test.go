package network_test

import (
	"fmt"
	"log"
	"time"

	"mbs/timing"
	"mbs/timing/network"
)

// Two frames meet on a CAN bus. No kernel is needed.
func Example() {
	w := timing.NewWorld(1)
	bus := network.New[string](w, network.Options{Protocol: network.CAN{}, Nodes: 3, Rate: 500e3})
	bus.Node(3).OnReceive(func(f network.Frame[string]) { fmt.Println(w.Now(), f.Payload) })

	bus.Node(2).Send(3, network.CANBits(8, false), "wipers")
	bus.Node(1).Send(3, network.CANBits(2, false), "brakes")
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 150µs brakes
	// 420µs wipers
}

// Each frame raises an interrupt.
func ExampleNode_Notify() {
	w := timing.NewWorld(1)
	defer w.Close()
	bus := network.New[float64](w, network.Options{Protocol: network.Switched{}, Nodes: 2, Rate: 100e6, MinBits: 512})
	node := bus.Node(2)
	node.Notify(w.NewKernel(timing.KernelOptions{}).NewInterrupt("receive", 1, func(j *timing.Job) {
		f, _ := node.Receive()
		j.Execute(5 * time.Microsecond)
		fmt.Println(j.Now(), f.Payload)
	}).Release)

	bus.Node(1).Send(2, 64, 0.25)
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output: 15.24µs 0.25
}

// A task waits for frames in a mailbox.
func ExampleNode_PostTo() {
	w := timing.NewWorld(1)
	defer w.Close()
	bus := network.New[int](w, network.Options{Protocol: network.TDMA{SlotBits: 100}, Nodes: 2, Rate: 100e3})
	kernel := w.NewKernel(timing.KernelOptions{})
	inbox := timing.NewMailbox[network.Frame[int]](kernel, "inbox", 8)
	bus.Node(1).PostTo(inbox)
	kernel.NewTask(timing.TaskOptions{Daemon: true}, func(j *timing.Job) {
		for {
			f := inbox.Fetch(j)
			fmt.Println(j.Now(), f.Payload)
		}
	}).Release()

	bus.Node(2).Send(1, 80, 7)
	bus.Node(2).Send(1, 80, 8)
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1.8ms 7
	// 3.6ms 8
}

// A node drives out of reach at 1 m/s.
func ExampleNode_Follow() {
	w := timing.NewWorld(1)
	air := network.New[int](w, network.Options{Nodes: 2, Rate: 1e6,
		Protocol: network.WLAN{Radio: network.Radio{Power: network.DBm(-8)}}})
	air.Node(2).Follow(func(now time.Duration) network.Point { return network.Point{X: now.Seconds()} })
	for second := range time.Duration(20) {
		w.At(second*time.Second, func() { air.Node(1).Send(2, 400, 0) })
	}
	if err := w.Run(time.Minute); err != nil {
		log.Fatal(err)
	}
	fmt.Println(air.Stats().Delivered, "delivered,", air.Stats().Lost, "lost")
	// Output: 13 delivered, 7 lost
}

// A wall at x = 5 m takes 30 dB from a signal that crosses it, on top of the inverse square.
func ExampleRadio() {
	gain := func(p network.Path) float64 {
		free := 1 / (p.Distance() * p.Distance())
		if (p.Sender.X < 5) != (p.Receiver.X < 5) {
			return free / 1000
		}
		return free
	}
	w := timing.NewWorld(1)
	air := network.New[string](w, network.Options{Nodes: 3, Rate: 250e3, Protocol: network.ZigBee{Radio: network.Radio{
		Power: network.DBm(0), Gain: gain, Places: []network.Point{{X: 0}, {X: -10}, {X: 10}},
	}}})
	air.Node(1).Send(network.Broadcast, 200, "hello")
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	_, sameSide := air.Node(2).Receive()
	_, behind := air.Node(3).Receive()
	fmt.Println(sameSide, behind)
	// Output: true false
}
