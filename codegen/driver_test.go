package codegen_test

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen"
	"mbs/internal/core"
	"mbs/internal/testkit"
	"mbs/internal/toolchain"
	"mbs/model/yaml"
)

// agreement is the largest difference from the library, as a share of a column's size.
const agreement = 1e-9

// A command is a line of the script that the drivers in testdata follow: an
// operation and four numbers. Each yields a row: status, time and outputs.
type command [5]float64

const (
	steps = iota
	stepTo
	setInput
	setParameter
	reset
)

func compile(t *testing.T, path string, options mbs.Options) *mbs.System {
	t.Helper()
	m, err := yaml.Load(path)
	require.NoError(t, err)
	system, err := mbs.Compile(m, options)
	require.NoError(t, err)
	return system
}

// languages returns the toolchains of all five languages, or in a short run the quick ones.
func languages() []toolchain.Toolchain {
	if !testkit.Thorough() {
		return []toolchain.Toolchain{toolchain.Go(), toolchain.C("-O0")}
	}
	return []toolchain.Toolchain{toolchain.Go(), toolchain.C("-O1"), toolchain.CPP("-O0"), toolchain.Python(), toolchain.Octave()}
}

func build(t *testing.T, tools toolchain.Toolchain, files codegen.Files) (directory string) {
	t.Helper()
	for _, tool := range tools.Tools {
		testkit.Tool(t, tool)
	}
	directory = t.TempDir()
	require.NoError(t, files.Write(directory))
	require.NoError(t, tools.Build(directory))
	return directory
}

// drive follows a script in generated code. With functions, the driver also
// supplies the hooks of the workshop, and ends with a row of the functions' results.
func drive(t *testing.T, tools toolchain.Toolchain, system *mbs.System, functions *codegen.Functions, script []command) (rows [][]float64, remarks string) {
	t.Helper()
	language := codegen.Language(tools.Language)
	files, err := codegen.Generate(system, codegen.Options{Language: language, Name: "subject", Functions: functions})
	require.NoError(t, err)
	if language == codegen.Go {
		files[0].Name = "subject/" + files[0].Name
		files = append(files, codegen.File{Name: "go.mod", Text: []byte("module driver\ngo 1.22\n")})
	}
	name := map[codegen.Language]string{codegen.C: "main.c", codegen.Go: "main.go", codegen.CPP: "main.cpp", codegen.Python: "main.py", codegen.MATLAB: "main.m"}[language]
	var driver, lines bytes.Buffer
	require.NoError(t, template.Must(template.ParseFiles("testdata/"+name+".tmpl")).Execute(&driver, struct{ Full bool }{functions != nil}))
	for _, c := range script {
		fmt.Fprintln(&lines, c[0], c[1], c[2], c[3], c[4])
	}
	files = append(files, codegen.File{Name: name, Text: driver.Bytes()}, codegen.File{Name: "script.txt", Text: lines.Bytes()})
	stdout, stderr, err := tools.Run(build(t, tools, files))
	require.NoError(t, err)
	for line := range strings.Lines(string(stdout)) {
		var row []float64
		for _, field := range strings.Fields(line) {
			x, err := strconv.ParseFloat(field, 64)
			require.NoError(t, err)
			row = append(row, x)
		}
		rows = append(rows, row)
	}
	return rows, string(stderr)
}

// follow follows a script in the library. Its rows have a status of 1 for any failure.
func follow(t *testing.T, sim *mbs.Simulator, script []command) (rows [][]float64) {
	t.Helper()
	names := sim.System().Summary()
	for _, c := range script {
		var err error
		switch c[0] {
		case steps:
			for i := 0.0; i < c[1] && err == nil; i++ {
				err = sim.Step()
			}
		case stepTo:
			err = sim.StepTo(c[1])
		case setInput:
			inner := (*core.Simulator)(sim)
			inner.SetInput(int(c[1]), c[2], c[3], c[4])
			err = inner.Deferred()
			inner.Defer(nil)
		case setParameter:
			err = sim.SetParameter(names.Parameters[int(c[1])], c[2])
		case reset:
			err = sim.Reset()
		}
		row := append([]float64{0, sim.Time()}, make([]float64, len(names.Outputs))...)
		if err != nil {
			row[0] = 1
		}
		require.NoError(t, sim.Outputs(row[2:]))
		rows = append(rows, row)
	}
	return rows
}

// agree compares the rows up to count, relative to the largest value that each column of want takes.
// A column that is zero but for rounding counts as having a size of 1.
func agree(t *testing.T, want, got [][]float64, count int) {
	t.Helper()
	require.Len(t, got, len(want))
	worst := 0.0
	for k := range want[0] {
		size := 0.0
		for _, row := range want {
			size = max(size, math.Abs(row[k]))
		}
		if size < 1e-6 {
			size = 1
		}
		for i, row := range want[:count] {
			require.Len(t, got[i], len(row))
			difference := math.Abs(got[i][k]-row[k]) / size
			require.True(t, difference <= agreement, "row %d, column %d is %.17g, and %.17g in the library", i, k, got[i][k], row[k])
			worst = max(worst, difference)
		}
	}
	t.Logf("differs from the library by %.1e", worst)
}
