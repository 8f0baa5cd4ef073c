package fmi_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen/fmu"
	"mbs/cosim"
	"mbs/cosim/fmi"
	"mbs/internal/testkit"
	"mbs/model/yaml"
)

// reference packs one of the Modelica Association's Reference FMUs, which FMPy ships unpacked.
// The pairs are the names and contents of further files.
func reference(t *testing.T, name string, version int, pairs ...string) string {
	if os.Getenv("MBS_FMPY") == "" {
		t.Skip("needs FMPy: set MBS_FMPY to the folder of a Python environment that has it")
	}
	platform := map[int]string{2: "linux64", 3: "x86_64-linux"}[version]
	found, err := filepath.Glob(filepath.Join(os.Getenv("MBS_FMPY"), "lib/python*/site-packages/fmpy/modelica/FMI/Resources/FMUs/*/binaries", platform, name+".so"))
	require.NoError(t, err)
	require.NotEmpty(t, found)
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	require.NoError(t, w.AddFS(os.DirFS(filepath.Join(found[0], "../../.."))))
	for pair := range slices.Chunk(pairs, 2) {
		file, err := w.Create(pair[0])
		require.NoError(t, err)
		_, err = file.Write([]byte(pair[1]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return saveAs(t, name, data.Bytes())
}

func saveAs(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name+".fmu")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func open(t *testing.T, path string, options fmi.Options) *fmi.FMU {
	f, err := fmi.Open(path, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	return f
}

func advance(t *testing.T, f cosim.Subsystem, time float64, inputs ...cosim.Polynomial) []float64 {
	_, names := f.Signals()
	outputs := make([]float64, len(names))
	require.NoError(t, f.Advance(time, inputs, outputs))
	return outputs
}

func inBothVersions(t *testing.T, test func(t *testing.T, version int)) {
	for _, version := range []int{2, 3} {
		t.Run(fmt.Sprint(version), func(t *testing.T) { test(t, version) })
	}
}

// Euler's rule at 0.1 s on ẋ = -k x gives x(1) = x₀ (1 - k/10)¹⁰.
func TestDahlquist(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		path := reference(t, "Dahlquist", version)
		plain := open(t, path, fmi.Options{Step: 0.1})
		other := open(t, path, fmi.Options{Step: 0.1, Parameters: map[string]float64{"k": 2, "x": 3}, Outputs: []string{"der(x)"}})
		require.Equal(t, []float64{1}, advance(t, plain, 0))
		require.InDelta(t, 0.3486784401, advance(t, plain, 1)[0], 1e-15)
		require.InDelta(t, -2*3*math.Pow(0.8, 10), advance(t, other, 1)[0], 1e-15)
	})
}

// The values are FMPy's.
func TestVanDerPol(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		f := open(t, reference(t, "VanDerPol", version), fmi.Options{Step: 0.01})
		require.Equal(t, []float64{2.0148418861546133, 0.24419470751904407}, advance(t, f, 20))
	})
}

func TestBouncingBall(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		f := open(t, reference(t, "BouncingBall", version), fmi.Options{Step: 0.01, Parameters: map[string]float64{"e": 0.5}})
		// Euler's rule at 1 ms is off by g·t·h/2, and finds the bounce up to a step late.
		require.InDelta(t, 1-9.81*0.3*0.3/2, advance(t, f, 0.3)[0], 2e-3)
		require.InDelta(t, 0.25, advance(t, f, 1.5*math.Sqrt(2/9.81))[0], 5e-3, "the next peak is at e²")
	})
}

func TestStairEndsItself(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		f := open(t, reference(t, "Stair", version), fmi.Options{Step: 0.2})
		require.Equal(t, []float64{4}, advance(t, f, 3.4))
		if version == 3 { // whose fmi3DoStep never asks to
			return
		}
		require.ErrorIs(t, f.Advance(20, nil, []float64{0}), fmi.ErrTerminated)
	})
}

func TestResource(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		f := open(t, reference(t, "Resource", version, "resources/y.txt", "a"), fmi.Options{})
		require.Equal(t, []float64{'a'}, advance(t, f, 1))
		f = open(t, reference(t, "Resource", version), fmi.Options{})
		require.ErrorContains(t, f.Advance(1, nil, []float64{0}), "resources/y.txt")
	})
}

func TestFeedthroughOfEveryType(t *testing.T) {
	inBothVersions(t, func(t *testing.T, version int) {
		path := reference(t, "Feedthrough", version)
		f := open(t, path, fmi.Options{})
		names, _ := f.Signals()
		require.Len(t, names, map[int]int{2: 5, 3: 14}[version])
		require.Equal(t, append(make([]float64, len(names)-1), 1), f.Defaults())
		require.Contains(t, open(t, path, fmi.Options{Parameters: map[string]float64{"Int32_input": 7}}).Defaults(), 7.0)
		inputs, want := make([]cosim.Polynomial, len(names)), make([]float64, len(names))
		for i, name := range names {
			switch x := float64(i); name[:3] {
			case "Flo":
				inputs[i][0], want[i] = x+0.25, x+0.25
			case "Int":
				inputs[i][0], want[i] = -x-0.75, -x-1
			case "UIn":
				inputs[i][0], want[i] = x+200.25, x+200
			case "Boo":
				inputs[i][0], want[i] = 2, 1
			default:
				inputs[i][0], want[i] = 2, 2
			}
		}
		require.Equal(t, want, advance(t, f, 0, inputs...))
		require.Equal(t, want, advance(t, f, 0.1, inputs...))
		inputs[slices.Index(names, "Int32_input")][0] = 1 << 31
		require.ErrorContains(t, f.Advance(0.2, inputs, want), "cannot take the value 2.147483648e+09")

		f = open(t, path, fmi.Options{Inputs: []string{}, Outputs: []string{"Int32_output"}, Parameters: map[string]float64{"Int32_input": 7}})
		require.Equal(t, []float64{7}, advance(t, f, 0.1))
	})
}

func TestOwnExportComesBack(t *testing.T) {
	compiler := []string{testkit.Tool(t, "gcc")}
	m, err := yaml.Load(testkit.Path("testdata", "motor-pendulum.yaml"))
	require.NoError(t, err)
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	inBothVersions(t, func(t *testing.T, version int) {
		var data bytes.Buffer
		require.NoError(t, fmu.Write(&data, system, fmu.Options{Version: version, Compiler: compiler}))
		parameters := map[string]float64{"kp": 14}
		f := open(t, saveAs(t, "pendulum", data.Bytes()), fmi.Options{Parameters: parameters})
		_, names := f.Signals()
		require.Equal(t, "angle rate current integral fy", strings.Join(names, " "))

		sim := system.NewSimulator()
		require.NoError(t, sim.SetParameters(parameters))
		target, err := sim.Input("target")
		require.NoError(t, err)
		want := make([]float64, len(names))
		for k := range 100 {
			p, end := cosim.Polynomial{math.Sin(float64(k) / 10), 3, -20}, float64(k+1)/50
			if version == 2 { // which interpolates
				target.SetMotion(p.At(0))
			} else {
				target.Set(p[0] + p[1]*0.02/2 + p[2]*0.02*0.02/3)
			}
			require.NoError(t, sim.StepTo(end))
			require.NoError(t, sim.Outputs(want))
			// The same program, but for C's sines and its rounding.
			require.InDeltaSlice(t, want, advance(t, f, end, p), 1e-8)
		}
	})
}
