package codegen_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen"
	"mbs/internal/testkit"
	"mbs/model/yaml"
	"mbs/observer"
)

const observerMain = `package main

import (
	"errors"
	"fmt"
	"math"

	"user/model"
)

func main() {
	var s model.Simulator
	err := s.Init()
	fmt.Println("rate")
	for i := 0; i < 200 && err == nil; i++ {
		s.PortReadings()[0] = -0.0147 * float64(i+1)
		if i%3 == 0 {
			s.PortReadings()[0] = math.NaN()
		}
		err = errors.Join(s.Predict(), s.Correct())
		rate, _ := s.Output(0)
		fmt.Println(rate)
	}
	if err != nil {
		panic(err)
	}
}
`

// The readings are those of a rod that falls under more gravity than the model has. Every third is missing.
func TestGeneratedObserverFollowsTheLibrary(t *testing.T) {
	for _, kind := range []string{"exact", "force", "discrete"} {
		if kind != "exact" && !testkit.Thorough() {
			continue
		}
		m, err := yaml.Parse("rod.yaml", []byte(observedRod))
		require.NoError(t, err)
		m.Filter.Type = kind
		system, err := mbs.Compile(m, mbs.Options{})
		require.NoError(t, err)
		files, err := codegen.Generate(system, codegen.Options{Language: codegen.Go, Name: "model", Observer: true})
		require.NoError(t, err)
		folder := t.TempDir()
		require.NoError(t, files.Write(filepath.Join(folder, "model")))
		require.NoError(t, os.WriteFile(filepath.Join(folder, "main.go"), []byte(observerMain), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module user\n\ngo 1.21\n"), 0o600))
		run := exec.Command(testkit.Tool(t, "go"), "run", "-buildvcs=false", ".")
		run.Dir = folder
		output, err := run.CombinedOutput()
		require.NoError(t, err, "%s", output)
		_, rows := testkit.ParseCSV(t, output)
		require.Len(t, rows, 200)

		filter, err := observer.New(m, mbs.Options{})
		require.NoError(t, err)
		rate, err := filter.Simulator().Output("rate")
		require.NoError(t, err)
		for i, row := range rows {
			reading := -0.0147 * float64(i+1)
			if i%3 == 0 {
				reading = math.NaN()
			}
			require.NoError(t, filter.Update(reading))
			require.InDelta(t, rate.Value(), row[0], 1e-9, "%s, step %d", kind, i)
		}
	}
}
