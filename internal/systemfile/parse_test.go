package systemfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"mbs/cosim"
)

const everything = `format: 1
subsystems:
  arm:
    model: parts\arm.yaml
    substep: 1e-3
    parameters: &shared {y: 2, on: true}
    functions: {tyre: {listen: 7400}}
  pump: {fmu: pump.fmu, step: 0.01, parameters: *shared, outputs: [der(x)]}
  pilot: {dial: "[::1]:7401", timeout: 0.5}
connections:
  - {from: arm.x, to: pump.u}
  - {from: pump.der(x), to: arm.f, order: 0, smooth: false}
constants: {pilot.u: -1}
bonds:
  - {effort: pump.der(x), flow: arm.x, kind: force-displacement, stiffness: 3, scale: 4}
outputs: {x: arm.x}
simulation: {duration: 2, sample: 0.1, scheme: jacobi, parallel: true, order: 3, smooth: true, tolerance: 0.2}
`

func TestEveryKey(t *testing.T) {
	f, err := parse(filepath.Join("in", "s.yaml"), []byte(everything))
	require.NoError(t, err)
	parameters := []Parameter{{"y", 6, 2}, {"on", 6, 1}}
	require.Equal(t, &File{
		Path: filepath.Join("in", "s.yaml"),
		Parts: []Part{
			{
				Name: "arm", Line: 3, Model: filepath.Join("in", "parts", "arm.yaml"), Peer: Peer{Name: "arm", Line: 3}, Substep: 1e-3,
				Parameters: parameters, Functions: []Peer{{Name: "tyre", Line: 7, Listen: "7400"}},
			},
			{Name: "pump", Line: 8, FMU: filepath.Join("in", "pump.fmu"), Peer: Peer{Name: "pump", Line: 8}, Step: 0.01, Parameters: parameters, Outputs: []string{"der(x)"}},
			{Name: "pilot", Line: 9, Peer: Peer{Name: "pilot", Line: 9, Dial: "[::1]:7401", Timeout: time.Second / 2}},
		},
		Connections: []cosim.Connection{{From: "arm.x", To: "pump.u", Order: 3, Smooth: true}, {From: "pump.der(x)", To: "arm.f"}},
		Constants:   map[string]float64{"pilot.u": -1},
		Bonds:       []cosim.Bond{{Effort: "pump.der(x)", Flow: "arm.x", Kind: cosim.ForceDisplacement, Stiffness: 3, Scale: 4}},
		Columns:     []Column{{"x", "arm.x", 16}},
		Options:     cosim.Options{Scheme: cosim.Jacobi, Parallel: true, Tolerance: 0.2},
		Duration:    2, Sample: 0.1, subjects: f.subjects,
	}, f)
	require.ErrorContains(t, f.Locate(errors.New(`input "pilot.v" has no default`)), "s.yaml:9: ")
	require.ErrorContains(t, f.Set("pilot.gain", 1), "another process")
	require.ErrorContains(t, f.Set("pump.u", 1), `input "pump.u" follows "arm.x"`)
	require.NoError(t, f.Set("pilot.u", 5))
	require.Equal(t, map[string]float64{"pilot.u": 5}, f.Constants)
}

// In YAML, a mapping's own keys come before merged ones, and an earlier source before a later one.
func TestMergedKeys(t *testing.T) {
	f, err := parse("s", []byte(`format: 1
subsystems:
  a: &a {model: a.yaml, step: 1}
  b: &b {<<: *a, step: 2, substep: 0.5}
  c: {<<: [*a, *b], model: c.yaml}`))
	require.NoError(t, err)
	for i, want := range []Part{{Model: "a.yaml", Step: 1}, {Model: "a.yaml", Step: 2, Substep: 0.5}, {Model: "c.yaml", Step: 1, Substep: 0.5}} {
		require.Equal(t, want, Part{Model: f.Parts[i].Model, Step: f.Parts[i].Step, Substep: f.Parts[i].Substep})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.yaml")
	want, err := parse(path, []byte(everything))
	require.NoError(t, err)
	windows := strings.ReplaceAll(everything, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for _, text := range []string{"\ufeff" + windows, wide, strings.ReplaceAll(everything, " ", "\u00a0"), everything + "---\n"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		got, err := Read(path)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range [][3]string{
		{everything, "", "s: the file is empty"},
		{everything, "[1]", "s:1: expected a mapping"},
		{everything, "format: 1\nsubsystems:", "s:1: there are no subsystems"},
		{everything, "format: 1\nname: a\nbodies: {}", "s:3: this is a model"},
		{everything, "inputs: {u: 0}\ncomponents: {}", "s:2: this is a model"},
		{everything, "&a {<<: [*a, *a]}", "s:1: merges are nested deeper"},
		{"format: 1", "novel: 1\nformat: 2", "s:2: format 2 is unknown"},
		{"format: 1", "", `s:2: "format" is missing`},
		{"constants", "constant", `s:13: unknown key "constant" (did you mean "constants"?)`},
		{"substep", "subtsep", `s:5: subsystems: arm: unknown key "subtsep" (did you mean "substep"?)`},
		{"    substep", "\tsubstep", "indent with spaces"},
		{"1e-3", "1 ms", `s:5: subsystems: arm: substep: expected a number`},
		{"1e-3", ".nan", "expected a number"},
		{"1e-3", "0,001", "with a decimal point"},
		{"1e-3", "0", "s:5: subsystems: arm: substep: 0 is out of range"},
		{"step: 0.01", "step: 0,01", "s:8: subsystems: pump: a number is cut at the comma before 01"},
		{"step: 0.01,", "", "s:8: subsystems: pump: an FMU needs a step"},
		{"  pilot:", "  arm:", `s:9: subsystems: "arm" is already on line 3`},
		{"  pilot:", "  a.b:", "must have no dot"},
		{"timeout: 0.5", "fmu: a", "s:9: subsystems: pilot: give exactly one of model, fmu, dial, listen"},
		{"timeout: 0.5", "substep: 1", `"substep" does not go with "dial"`},
		{"listen: 7400", "", "s:7: subsystems: arm: functions: tyre: give exactly one of dial, listen"},
		{", to: pump.u", "", `s:11: connections: "to" is missing`},
		{"order: 0", "order: 4", "s:12: connections: order: \"4\" is not allowed; choose from 0, 1, 2, 3"},
		{"  - {effort", "  {effort", "s:15: bonds: expected a list"},
		{"{x: arm.x}", "[arm.x, arm.x]", `there is already a column "arm.x"`},
		{"{x: arm.x}", "{t: arm.x}", `there is already a column "t"`},
		{"jacobi", "fastest-first", "s:17: simulation: parallel needs scheme: jacobi"},
		{"outputs: {x", "---\noutputs: {x", "s:16: a second document"},
		{"  - {from: arm.x, to: pump.u}\n", "  - &c {to: b, from: " + strings.Repeat("a", 1<<20) + "}\n" + strings.Repeat("  - *c\n", 20), "aliases expand"},
	} {
		require.Contains(t, everything, c[0])
		_, err := parse("s", []byte(strings.Replace(everything, c[0], c[1], 1)))
		require.ErrorContains(t, err, c[2])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add("&a {format: 1, subsystems: *a}")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse("s", []byte(text))
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "s:"), err)
			return
		}
		for _, p := range file.Parts {
			require.NotEmpty(t, p.Model+p.FMU+p.Peer.Dial+p.Peer.Listen)
			require.GreaterOrEqual(t, p.Step, 0.0)
		}
	})
}
