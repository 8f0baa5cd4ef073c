// Package toolchain builds and runs generated programs, for tests and benchmarks.
package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Toolchain says how the main program in a directory is built and run.
type Toolchain struct {
	Name, Language string
	// Tools lists the programs that it needs.
	Tools []string
	// build may be empty. A word with * stands for the files that match.
	build, run, environment []string
}

const program = "./program.exe"

var strict = []string{"-Wall", "-Wextra", "-pedantic", "-Werror", "-o", program}

// C compiles with gcc at a level of optimisation such as "-O2". Warnings are errors.
func C(level string) Toolchain {
	return Toolchain{Name: "C", Language: "c", Tools: []string{"gcc"},
		build: slices.Concat([]string{"gcc", "-std=c99", level}, strict, []string{"*.c", "-lm"}), run: []string{program}}
}

// CPP is like [C], with g++ and Armadillo.
func CPP(level string) Toolchain {
	return Toolchain{Name: "C++", Language: "cpp", Tools: []string{"g++"},
		build: slices.Concat([]string{"g++", "-std=c++14", level}, strict, []string{"*.cpp", "-larmadillo"}), run: []string{program}}
}

// Go builds a module.
func Go() Toolchain {
	return Toolchain{Name: "Go", Language: "go", Tools: []string{"go"}, environment: []string{"GOWORK=off", "CGO_ENABLED=0"},
		build: []string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "."}, run: []string{program}}
}

// Python prefers the system's interpreter, for which its packages install NumPy.
func Python() Toolchain {
	python := "/usr/bin/python3"
	if _, err := exec.LookPath(python); err != nil {
		python = "python3"
	}
	return Toolchain{Name: "Python", Language: "python", Tools: []string{python},
		run: []string{python, "-B", "main.py"}, environment: []string{"OPENBLAS_NUM_THREADS=1"}}
}

// Octave runs MATLAB code.
func Octave() Toolchain {
	return Toolchain{Name: "Octave", Language: "matlab", Tools: []string{"octave-cli"},
		run: []string{"octave-cli", "--quiet", "--norc", "--no-history", "main.m"}, environment: []string{"OPENBLAS_NUM_THREADS=1"}}
}

// OnARMv7 returns [C] or [Go] for 32-bit Arm Linux, under QEMU.
func (t Toolchain) OnARMv7() Toolchain {
	t.Name, t.run = t.Name+" on ARMv7", []string{"qemu-arm", "-cpu", "cortex-a8", program}
	if t.Language == "c" {
		t.build = slices.Concat([]string{"arm-linux-gnueabihf-gcc", "-static"}, t.build[1:])
	}
	t.Tools, t.environment = []string{t.build[0], t.run[0]}, slices.Concat(t.environment, []string{"GOOS=linux", "GOARCH=arm", "GOARM=7"})
	return t
}

// Build builds the program in a directory.
func (t Toolchain) Build(directory string) error {
	if len(t.build) == 0 {
		return nil
	}
	entries, err := os.ReadDir(directory)
	if err != nil {
		return err
	}
	var words []string
	for _, word := range t.build {
		extension, pattern := strings.CutPrefix(word, "*")
		if !pattern {
			words = append(words, word)
		}
		for _, entry := range entries {
			if pattern && filepath.Ext(entry.Name()) == extension {
				words = append(words, entry.Name())
			}
		}
	}
	_, _, err = execute(directory, words, t.environment)
	return err
}

// Run runs the program, with further variables in its environment, and returns what it printed.
func (t Toolchain) Run(directory string, environment ...string) (stdout, stderr []byte, err error) {
	return execute(directory, t.run, slices.Concat(t.environment, environment))
}

func execute(directory string, words, environment []string) (stdout, stderr []byte, err error) {
	var out, remarks bytes.Buffer
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = directory, append(os.Environ(), environment...), &out, &remarks
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("%s: %w\n%.4000s", strings.Join(words, " "), err, remarks.Bytes())
	}
	return out.Bytes(), remarks.Bytes(), err
}
