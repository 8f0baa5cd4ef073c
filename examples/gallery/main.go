// Gallery runs the IFToMM benchmarks and a heavy top, each at its file's step, and
// prints its figures beside the published ones.
//
//	go run ./examples/gallery
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"

	"mbs"
	"mbs/model/yaml"
)

// at returns the figure that an output has at a time.
func at(time float64, output string, value, tolerance float64) figure {
	return figure{fmt.Sprintf("%s at %.4g s", output, time), value, tolerance,
		func(sim *mbs.Simulator) (float64, error) { return read(sim, output, time) }}
}

// run returns the simulated value of each figure.
func (b benchmark) run(folder string) ([]float64, error) {
	m, err := yaml.Load(filepath.Join(folder, b.name+".yaml"))
	if err == nil && b.prepare != nil {
		err = b.prepare(m)
	}
	if err != nil {
		return nil, err
	}
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(b.figures))
	for i, f := range b.figures {
		if values[i], err = f.measure(sim); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func main() {
	folder := flag.String("models", "testdata", "the folder of the model files")
	flag.Parse()
	fmt.Printf("%-22s %15s %15s %11s\n", "SI units", "simulated", "expected", "difference")
	for _, b := range benchmarks {
		values, err := b.run(*folder)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("\n%s (%s)\n", b.name, b.source)
		for i, f := range b.figures {
			fmt.Printf("  %-20s %15.9f %15.9f %11.1e\n", f.name, values[i], f.value, values[i]-f.value)
		}
	}
}
