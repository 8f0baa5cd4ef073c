// Languages times the generated code of two benchmarks in every language, with the
// steps and durations of Pastorino et al., who compared C++, Python and MATLAB.
// Run it from the root of the repository: go run ./bench/languages
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"

	"mbs"
	"mbs/codegen"
	"mbs/internal/toolchain"
	"mbs/model/yaml"
)

type problem struct {
	path           string
	step, duration float64 // in s
}

var problems = []problem{
	{"testdata/double-four-bar.yaml", 1e-2, 10},
	{"testdata/andrews.yaml", 1e-5, 0.03},
}

func main() {
	runs := flag.Int("runs", 5, "runs of each program, of which the fastest counts; slow ones stop after a second")
	flag.Parse()
	fmt.Println("| language | double four-bar, ms | ratio to C | Andrews, ms | ratio to C |\n| --- | --- | --- | --- | --- |")
	inC := make([]float64, len(problems))
	for _, tools := range []toolchain.Toolchain{toolchain.C("-O2"), toolchain.CPP("-O2"), toolchain.Go(), toolchain.Python(), toolchain.Octave()} {
		if _, err := exec.LookPath(tools.Tools[0]); err != nil {
			log.Fatal(err)
		}
		line := "| " + tools.Name + " |"
		for i, p := range problems {
			seconds, err := p.measure(tools, max(*runs, 1))
			if err != nil {
				log.Fatalf("%s in %s: %v", p.path, tools.Name, err)
			}
			if inC[i] == 0 {
				inC[i] = seconds
			}
			line += fmt.Sprintf(" %.2f | %.1f |", 1e3*seconds, seconds/inC[i])
		}
		fmt.Println(line)
	}
}

// measure returns the least time in s that the steps took.
func (p problem) measure(tools toolchain.Toolchain, runs int) (float64, error) {
	m, err := yaml.Load(p.path)
	if err != nil {
		return 0, err
	}
	system, err := mbs.Compile(m, mbs.Options{Step: p.step})
	if err != nil {
		return 0, err
	}
	files, err := codegen.Generate(system, codegen.Options{
		Language: codegen.Language(tools.Language), Main: &codegen.Main{Duration: p.duration, Sample: p.duration},
	})
	if err != nil {
		return 0, err
	}
	directory, err := os.MkdirTemp("", "mbs-languages")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(directory) }()
	if err := files.Write(directory); err != nil {
		return 0, err
	}
	if err := tools.Build(directory); err != nil {
		return 0, err
	}
	best := math.Inf(1)
	for spent := 0.0; runs > 0 && spent < 1; runs-- {
		_, remarks, err := tools.Run(directory, "MBS_TIME=1")
		if err != nil {
			return 0, err
		}
		_, figure, _ := bytes.Cut(remarks, []byte("step_seconds"))
		var seconds float64
		if _, err := fmt.Sscan(string(figure), &seconds); err != nil {
			return 0, fmt.Errorf("no time in %q: %w", remarks, err)
		}
		best, spent = min(best, seconds), spent+seconds
	}
	return best, nil
}
