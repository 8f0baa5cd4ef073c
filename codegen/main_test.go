package codegen_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen"
	"mbs/internal/record"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

// The mechanism is long enough to have tables, and its names are awkward in every language.
func TestMainProgram(t *testing.T) {
	m, err := yaml.Load(testkit.Path("testdata", "n-four-bar.yaml"))
	require.NoError(t, err)
	require.NoError(t, m.Set("N", 60))
	m.Name = "1 */ coding: rot13\n#error ??/"
	for _, name := range []string{
		"*/ int /*", "a b", "a_b", "a-b", "aB", "a_b_2", "??/", `"\`, "line\nbreak", "größe θ 😀", "for", "s", "names", "'; error('x'); '", "%s%n", "=1+1", "a,b", "{{.}} @_",
	} {
		m.Output(name, model.Expr("crank[60].bar.B.y + t"))
	}
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)

	// The sample makes the program shorten its step.
	span := codegen.Main{Duration: 0.0105, Sample: 0.0035}
	plan, err := record.NewPlan(span.Duration, system.Options().Step, span.Sample)
	require.NoError(t, err)
	var text bytes.Buffer
	sim, names := system.NewSimulator(), system.Summary().Outputs
	table, values := record.NewCSV(&text, names), make([]float64, len(names))
	_, err = record.Run{Plan: plan, Row: func(time float64) error {
		require.NoError(t, sim.Outputs(values))
		return table.Row(time, values)
	}}.Follow(context.Background(), sim)
	require.NoError(t, err)
	require.NoError(t, table.Flush())
	header, want := testkit.ParseCSV(t, text.Bytes())

	for _, tools := range languages() {
		t.Run(tools.Name, func(t *testing.T) {
			files, err := codegen.Generate(system, codegen.Options{Language: codegen.Language(tools.Language), Main: &span})
			require.NoError(t, err)
			var all []byte
			for _, file := range files {
				all = append(all, file.Text...)
			}
			require.True(t, bytes.Contains(all, []byte("row]")) || bytes.Contains(all, []byte("row)")), "there is a table")
			require.False(t, bytes.ContainsFunc(all, func(r rune) bool { return r > '~' }), "the code is ASCII")
			stdout, _, err := tools.Run(build(t, tools, files))
			require.NoError(t, err)
			columns, got := testkit.ParseCSV(t, stdout)
			require.Equal(t, header, columns)
			agree(t, want, got, len(want))
		})
	}
}

func TestRefusals(t *testing.T) {
	system := compileWorkshop(t, mbs.Options{})
	for want, options := range map[string]codegen.Options{
		"unknown language": {Language: "fortran"},
		"lower-case":       {Language: codegen.C, Name: "../x"},
		"taken":            {Language: codegen.C, Name: "math"},
		"is taken":         {Language: codegen.MATLAB, Name: "step"},
		"step_model":       {Language: codegen.MATLAB, Name: "step"},
		"hooks":            {Language: codegen.C, Main: &codegen.Main{}},
		"duration":         {Language: codegen.C, Main: &codegen.Main{Duration: -1}},
		"unknown output":   {Language: codegen.C, Functions: &codegen.Functions{Outputs: []string{"heigth"}}},
	} {
		_, err := codegen.Generate(system, options)
		require.ErrorContains(t, err, want)
	}
}

func TestWriteKeepsOtherFiles(t *testing.T) {
	system := compile(t, testkit.Path("testdata", "pendulum.yaml"), mbs.Options{})
	files, err := codegen.Generate(system, codegen.Options{Language: codegen.C, Main: &codegen.Main{}})
	require.NoError(t, err)
	directory := filepath.Join(t.TempDir(), "new", "folder")
	require.NoError(t, files.Write(directory))
	require.NoError(t, files.Write(directory), "its own files may be replaced")

	directory = t.TempDir()
	own, text := filepath.Join(directory, "main.c"), strings.Repeat("/* mine */\n", 20)
	require.NoError(t, os.WriteFile(own, []byte(text), 0o666))
	require.ErrorContains(t, files.Write(directory), "was not generated")
	kept, err := os.ReadFile(own)
	require.NoError(t, err)
	require.Equal(t, text, string(kept))
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	require.Len(t, entries, 1, "nothing else was written")
}
