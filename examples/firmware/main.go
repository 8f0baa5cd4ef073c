// Firmware generates C for a four-bar and its Kalman filter, builds it with a
// controller for bare Cortex-M processors, and runs that under QEMU. It needs
// arm-none-eabi-gcc, newlib and qemu-system-arm. See docs/firmware.md.
//
//	go run ./examples/firmware
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os/exec"

	"mbs"
	"mbs/codegen"
	"mbs/formulation"
	"mbs/model/yaml"
)

//go:embed fourbar.yaml
var fourBar []byte

// generate adds a system's C to files.
func generate(files map[string][]byte, system *mbs.System, options codegen.Options) error {
	options.Language = codegen.C
	generated, err := codegen.Generate(system, options)
	for _, file := range generated {
		files[file.Name] = file.Text
	}
	return err
}

// control runs target/control.c on a board. It reports the RMS errors in rad of the
// "encoder", of the "estimate" and of the "tracking".
func control(b board, single bool) (figures, error) {
	m, err := yaml.Parse("fourbar.yaml", fourBar)
	if err != nil {
		return nil, err
	}
	system, err := mbs.Compile(m, mbs.Options{Formulation: formulation.Index1{}})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	if err := generate(files, system, codegen.Options{Name: "model", Observer: true, Single: single}); err != nil {
		return nil, err
	}
	if err := generate(files, system, codegen.Options{Name: "truth"}); err != nil {
		return nil, err
	}
	return b.run(files, "model.c", "control.c", "truth.c", "plant.c")
}

func printControl() error {
	fmt.Println("Filter and controller    RMS error in mrad             instructions a period    bytes")
	fmt.Println("                         encoder estimate tracking     mean    worst            flash    RAM")
	for _, c := range []struct {
		board
		precision string
	}{{cortexM7, "double"}, {cortexM4F, "single"}, {cortexM4F, "double"}} {
		f, err := control(c.board, c.precision == "single")
		if err != nil {
			return err
		}
		fmt.Printf("%-11s%-14s%7.2f %8.3f %8.2f %8.0f %8.0f %16.0f %6.0f\n", c.name, c.precision,
			1e3*f["encoder"], 1e3*f["estimate"], 1e3*f["tracking"], f["mean"], f["worst"], f["flash"], f["memory"]+f["stack"])
	}
	return nil
}

func printLoops(title string, f figures) {
	fmt.Printf("%s: %.0f instructions a step, %.0f at worst; %.0f B of flash (%.0f in all), %.0f B of RAM (%.0f of stack); tip off by %.1e m\n",
		title, f["mean"], f["worst"], f["flash"], f["image"], f["ram"], f["stack"], f["miss"])
}

func run(rate float64) error {
	for _, tool := range []string{compiler, emulator} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is missing; on Debian, install gcc-arm-none-eabi, libnewlib-arm-none-eabi and qemu-system-arm", tool)
		}
	}
	if rate != 0 {
		loops, err := largestAt(rate)
		if err == nil {
			fmt.Printf("%d loops fit %g Hz\n", loops, rate)
		}
		return err
	}
	if err := printControl(); err != nil {
		return err
	}
	fmt.Println()
	for _, step := range []float64{1e-3, 1e-2} {
		f, err := measureLoops(2, step, int(10/step))
		if err != nil {
			return err
		}
		printLoops(fmt.Sprintf("Double four-bar at %g ms", 1e3*step), f)
	}
	return nil
}

func main() {
	rate := flag.Float64("largest", 0, "find instead the largest N-loop four-bar that a Cortex-M7 at 480 MHz steps at this `rate`, from 100 to 10000 Hz")
	flag.Parse()
	if *rate != 0 && !(*rate >= 100 && *rate <= 1e4) {
		log.Fatal("-largest takes a rate from 100 to 10000 Hz")
	}
	if err := run(*rate); err != nil {
		log.Fatal(err)
	}
}
