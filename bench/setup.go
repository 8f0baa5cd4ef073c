package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"mbs"
	"mbs/internal/sample"
	"mbs/model"
	"mbs/model/yaml"
)

// setUpCommand is how this program asks a fresh copy of itself for one set-up.
const setUpCommand = "set-up"

// setUpOnce goes from a number of loops or a file to the end of the first step,
// and prints the processor time in s and the peak memory in MB.
func setUpOnce(source string) error {
	start := processorSeconds()
	var m *model.Model
	if loops, err := strconv.Atoi(source); err == nil {
		m = sample.FourBar(loops)
	} else if m, err = yaml.Load(source); err != nil {
		return err
	}
	sim, err := mbs.New(m, mbs.Options{})
	if err == nil {
		err = sim.Step()
	}
	if err != nil {
		return err
	}
	seconds, kibibytes := processorSeconds()-start, math.NaN()
	_, _ = fmt.Sscan(procField("/proc/self/status", "VmHWM"), &kibibytes) // only Linux tells
	fmt.Println(seconds, kibibytes*1024/1e6)
	return nil
}

// procField returns what follows "key:" in one of Linux's descriptions, or nothing.
func procField(path, key string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// setUpCost returns the least time and the greatest memory of several fresh processes.
func setUpCost(source string) (seconds, megabytes float64, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, 0, err
	}
	seconds = math.NaN()
	for round, spent := 0, 0.0; round < fewestRounds || round < mostRounds && spent < patience.Seconds(); round++ {
		output, err := execute([]string{self, setUpCommand, source})
		var took, peak float64
		if err == nil {
			_, err = fmt.Sscan(string(output), &took, &peak)
		}
		if err != nil {
			return 0, 0, err
		}
		seconds, megabytes, spent = least(seconds, took), max(megabytes, peak), spent+took
	}
	return seconds, megabytes, nil
}

func (b *bench) setup() error {
	folder, err := os.MkdirTemp("", "mbs-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	rows := table{{"N", "from Go, ms", "peak, MB", "from YAML, ms", "peak, MB"}}
	for _, n := range b.sizes {
		if n == 19 || n == 4000 {
			continue // their neighbours tell enough
		}
		file := b.modelFile()
		if n != 2 {
			file = filepath.Join(folder, "four-bar.yaml")
			text, err := yaml.Format(sample.FourBar(n))
			if err == nil {
				err = os.WriteFile(file, text, 0o644)
			}
			if err != nil {
				return err
			}
		}
		cells := row{strconv.Itoa(n)}
		for _, from := range [][2]string{{"Go", strconv.Itoa(n)}, {"YAML", file}} {
			seconds, megabytes, err := setUpCost(from[1])
			if err != nil {
				return err
			}
			cells = append(cells, figure(1e3*seconds), figure(megabytes))
			switch n {
			case 2:
				b.atMost("Set-up of the double four-bar from "+from[0]+", ms", 10, 1e3*seconds)
			case 8000:
				b.atMost("Set-up at N = 8000 from "+from[0]+", s", 3, seconds)
				b.atMost("Peak memory at N = 8000 from "+from[0]+", MB", 500, megabytes)
			}
		}
		rows = append(rows, cells)
	}
	b.section("Set-up", rows)
	return nil
}
