// Steering runs a force-feedback steering wheel against a car at 1 kHz, with no
// hardware: a second process simulates the wheel, its motor and the driver, and
// talks UDP on loopback. It parks, drives a slalom and lets the wheel go, and writes
// a plot and an animation of each. See docs/steering.md.
//
//	go run ./examples/steering
//	go run ./examples/steering -json
//	go run ./examples/steering -lockstep
//	go run ./examples/steering -jitter 60s
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/examples/vehicles"
	"mbs/realtime"
)

// mostIterations bounds the work of a step.
const mostIterations = 6

var manoeuvres = []rig.Manoeuvre{rig.Parking(), rig.Slalom(), rig.Release()}

type settings struct {
	model, out     string
	json, lockstep bool
	jitter         time.Duration
	priority       int
}

// loop asks for priority and locked memory together, or for neither.
func (s settings) loop() realtime.Options {
	return realtime.Options{Priority: s.priority, LockMemory: s.priority > 0}
}

// summary is what -json prints. Step and chain are as in [timings].
type summary struct {
	Model     string  `json:"model"`
	Paced     bool    `json:"paced"`
	Cycles    int64   `json:"cycles"`
	Overruns  int64   `json:"overruns"`
	Capped    int64   `json:"capped"`
	StepMean  float64 `json:"step_mean_us"`
	StepP999  float64 `json:"step_p999_us"`
	StepMax   float64 `json:"step_max_us"`
	ChainMean float64 `json:"chain_mean_us"`
	ChainP999 float64 `json:"chain_p999_us"`
	// The torques are peaks before scaling, in N·m. The angle is the last, in rad.
	ParkingTorque float64  `json:"parking_torque"`
	SlalomTorque  *float64 `json:"slalom_torque,omitempty"`
	ReleaseAngle  *float64 `json:"release_angle,omitempty"`
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func compile(name string) (*mbs.System, error) {
	m, err := vehicles.Load(name)
	if err != nil {
		return nil, err
	}
	return mbs.Compile(m, mbs.Options{Step: rig.Period.Seconds(), MaxIterations: mostIterations})
}

// driveAll does every manoeuvre that the model can, and tells of each.
func driveAll(ctx context.Context, system *mbs.System, s settings, tell io.Writer) (summary, error) {
	all := summary{Model: s.model, Paced: !s.lockstep}
	var times timings
	for _, m := range manoeuvres {
		d, err := drive(ctx, system, m, s, &times)
		if errors.Is(err, errStanding) {
			continue
		}
		if err == nil && s.out != "" {
			err = d.save(s.out)
		}
		if err != nil {
			return all, fmt.Errorf("%s: %w", m.Name, err)
		}
		all.Cycles, all.Overruns, all.Capped = all.Cycles+d.report.Cycles, all.Overruns+d.report.Overruns, all.Capped+d.capped
		switch m.Name {
		case "parking":
			all.ParkingTorque = d.peak
		case "slalom":
			all.SlalomTorque = &d.peak
		case "release":
			all.ReleaseAngle = &d.angle
		}
		_, _ = fmt.Fprintf(tell, "%s: peak torque %.1f N·m before scaling; the wheel ends at %.1f°\n", m.Name, d.peak, d.angle*180/math.Pi)
		if !s.lockstep {
			_, _ = fmt.Fprintf(tell, "%v\npackets:   %+v\n\n", d.report, d.packets)
		}
	}
	all.StepMean, all.StepP999, all.StepMax = microseconds(times.step.Mean()), microseconds(times.step.Quantile(0.999)), microseconds(times.step.Max())
	all.ChainMean, all.ChainP999 = microseconds(times.chain.Mean()), microseconds(times.chain.Quantile(0.999))
	_, _ = fmt.Fprintln(tell, &times)
	return all, nil
}

func run(ctx context.Context, s settings, stdout io.Writer) error {
	if s.jitter < 0 || s.jitter > time.Hour || s.jitter > 0 && (s.lockstep || s.json) {
		return errors.New("-jitter takes up to an hour, and goes with neither -lockstep nor -json")
	}
	if s.priority < 0 || s.priority > 99 {
		return fmt.Errorf("-priority is %d; it must lie between 1 and 99, or be 0 to ask for none", s.priority)
	}
	system, err := compile(s.model)
	if err == nil && s.out != "" {
		err = os.MkdirAll(s.out, 0o777)
	}
	switch {
	case err != nil:
		return err
	case s.jitter > 0:
		err = compareJitter(ctx, system, s, stdout)
	case s.json:
		all, err := driveAll(ctx, system, s, io.Discard)
		if err != nil {
			return err
		}
		return json.NewEncoder(stdout).Encode(all)
	default:
		_, err = driveAll(ctx, system, s, stdout)
	}
	if err == nil && s.out != "" {
		_, err = fmt.Fprintln(stdout, "the pictures are in", s.out)
	}
	return err
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == wheelRole {
		if err := serveWheel(os.Args[2:]); err != nil {
			log.Fatal("the wheel: ", err)
		}
		return
	}
	var s settings
	flag.StringVar(&s.model, "model", "car", fmt.Sprint("one of ", vehicles.Names(), "; a standing one only parks"))
	flag.StringVar(&s.out, "out", "out/steering", `the folder for plots and animations, or "" for none`)
	flag.BoolVar(&s.json, "json", false, "print the figures as one JSON object")
	flag.BoolVar(&s.lockstep, "lockstep", false, "run wheel and car in turn in one process, unpaced and repeatably")
	flag.DurationVar(&s.jitter, "jitter", 0, "drive a slalom for so long, then run cyclictest as long, and compare their jitter")
	flag.IntVar(&s.priority, "priority", 80, "the FIFO priority to ask for, with locked memory; 0 asks for neither")
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("unexpected %q; -help lists the flags", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s, os.Stdout)
	if stop(); errors.Is(err, context.Canceled) {
		log.Fatal("interrupted")
	} else if err != nil {
		log.Fatal(err)
	}
}
