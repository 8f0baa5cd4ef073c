package fmu_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen/fmu"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

func export(t *testing.T, m *model.Model, options fmu.Options) []byte {
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	var archive bytes.Buffer
	require.NoError(t, fmu.Write(&archive, system, options))
	return archive.Bytes()
}

func exportFile(t *testing.T, path string, options fmu.Options) string {
	m, err := yaml.Load(path)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "model.fmu")
	require.NoError(t, os.WriteFile(file, export(t, m, options), 0o600))
	return file
}

// python runs the interpreter of the environment that MBS_FMPY names.
func python(t *testing.T, arguments ...string) string {
	t.Helper()
	output, err := exec.Command(filepath.Join(os.Getenv("MBS_FMPY"), "bin", "python"), arguments...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// strictCompiler skips the test without FMPy or gcc.
func strictCompiler(t *testing.T) []string {
	if os.Getenv("MBS_FMPY") == "" {
		t.Skip("needs FMPy: set MBS_FMPY to the folder of a Python environment that has it")
	}
	return []string{testkit.Tool(t, "gcc"), "-Wall", "-Wextra", "-pedantic", "-Werror"}
}

func TestFMPyValidatesAndSimulates(t *testing.T) {
	compiler := strictCompiler(t)
	cases := testkit.Cases(t)
	wired := cases[slices.IndexFunc(cases, func(c testkit.Case) bool { return c.Name == "motor-pendulum" })]
	wired.Name, wired.Model = "components", testkit.Path("examples", "plants", "motor-pendulum.yaml")
	for _, c := range append(cases, wired) {
		if !slices.Contains([]string{"double-four-bar", "motor-pendulum", "andrews", wired.Name}, c.Name) {
			continue
		}
		for _, version := range []int{2, 3} {
			t.Run(fmt.Sprint(c.Name, "/", version), func(t *testing.T) {
				options := fmu.Options{Version: version, Compiler: compiler}
				if c.Name == "double-four-bar" {
					options.Compiler = nil
				}
				file := exportFile(t, c.Model, options)
				require.Contains(t, python(t, "-m", "fmpy", "validate", file), "No problems found")
				if options.Compiler == nil {
					python(t, "-m", "fmpy", "compile", file)
				}
				python(t, "-m", "fmpy", "simulate", file, "--output-file", file+".csv",
					"--output-interval", strconv.FormatFloat(c.Rows[1][0], 'g', -1, 64))
				text, err := os.ReadFile(file + ".csv")
				require.NoError(t, err)
				header, rows := testkit.ParseCSV(t, text)
				require.Equal(t, c.Columns, header[1:])
				c.Compare(t, rows[:min(len(rows), len(c.Rows))])
			})
		}
	}
}

func TestInstancesStatesAndSteps(t *testing.T) {
	compiler := strictCompiler(t)
	for _, version := range []int{2, 3} {
		file := exportFile(t, testkit.Path("testdata", "motor-pendulum.yaml"), fmu.Options{Version: version, Compiler: compiler})
		require.Contains(t, python(t, filepath.Join("testdata", "exercise.py"), file), "all held")
	}
}

func TestNamesStayTextAndApart(t *testing.T) {
	const title, odd = `"/><x a="&`, `</ModelVariables> & "é"`
	m := model.New(title)
	m.Input("time", "2")
	m.State("x", model.State{Rate: "time"})
	m.Output("time", "x")
	m.Output(odd, "x")
	data := export(t, m, fmu.Options{Version: 3})
	require.Equal(t, data, export(t, m, fmu.Options{Version: 3}), "an export is repeatable")
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	text, err := fs.ReadFile(archive, "modelDescription.xml")
	require.NoError(t, err)
	type variable struct {
		Name string `xml:"name,attr"`
	}
	var description struct {
		Name      string     `xml:"modelName,attr"`
		Variables []variable `xml:"ModelVariables>Float64"`
	}
	require.NoError(t, xml.Unmarshal(text, &description))
	require.Equal(t, title, description.Name)
	require.Equal(t, []variable{{"simulation.time"}, {"time"}, {"out.time"}, {odd}}, description.Variables)
}

func TestNothingIsWrittenOnFailure(t *testing.T) {
	m := model.New("hooked")
	m.State("x", model.State{Rate: "1"})
	plain, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	m.State("y", model.State{Rate: m.Call(model.Scalar(func(in []float64) float64 { return in[0] }), "x")})
	hooked, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)

	var archive bytes.Buffer
	require.ErrorContains(t, fmu.Write(&archive, hooked, fmu.Options{}), "Go functions")
	require.ErrorContains(t, fmu.Write(&archive, plain, fmu.Options{Version: 1}), "choose 2 or 3")
	require.ErrorContains(t, fmu.Write(&archive, plain, fmu.Options{Compiler: []string{"no-such-compiler"}}), "no-such-compiler")
	require.Zero(t, archive.Len())
}
