package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"

	"mbs/examples/steering/rig"
	"mbs/realtime"
	"mbs/realtime/device"
)

// wheelRole is the first argument with which this program is the wheel.
const wheelRole = "-be-the-wheel"

// startWheel runs this program again as the wheel, and connects to it. The wheel
// ends when its standard input closes, so it cannot outlive this process.
func startWheel(m rig.Manoeuvre, priority int) (channel *device.UDP, stop func() error, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	if channel, err = device.ListenUDP(""); err != nil {
		return nil, nil, err
	}
	child := exec.Command(self, wheelRole, channel.Address(), m.Name, strconv.Itoa(priority))
	child.Stderr = os.Stderr
	lifeline, inErr := child.StdinPipe()
	answer, outErr := child.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, nil, errors.Join(err, channel.Close())
	}
	stop = func() error { return errors.Join(lifeline.Close(), child.Wait(), channel.Close()) }
	address, err := bufio.NewReader(answer).ReadString('\n')
	if err == nil {
		err = channel.Connect(strings.TrimSpace(address))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("starting the wheel: %w", errors.Join(err, stop()))
	}
	return channel, stop, nil
}

// serveWheel is the second process. It prints its address, and runs until its standard input closes.
func serveWheel(args []string) (err error) {
	if len(args) != 3 {
		return errors.New("it takes the host's address, a manoeuvre and a priority")
	}
	which := slices.IndexFunc(manoeuvres, func(m rig.Manoeuvre) bool { return m.Name == args[1] })
	priority, err := strconv.Atoi(args[2])
	if which < 0 || err != nil {
		return fmt.Errorf("%q are not a manoeuvre and a priority", args[1:])
	}
	channel, err := device.ListenUDP("")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, channel.Close()) }()
	wheel, err := rig.NewWheel(device.NewDrive(channel, device.LinkOptions{}), manoeuvres[which].Driver, rig.Feedback().Limits)
	if err = errors.Join(err, channel.Connect(args[0])); err != nil {
		return err
	}
	signal.Ignore(os.Interrupt) // Ctrl-C reaches both processes, and the host has a ramp to finish
	fmt.Println(channel.Address())

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	_, err = realtime.Run(ctx, settings{priority: priority}.loop(), func(c realtime.Cycle) error {
		wheel.Cycle(c.Woke)
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
