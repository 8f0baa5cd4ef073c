// Package robottest holds what the tests of the importers share.
package robottest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
	"mbs/model/yaml"
)

// Values returns expressions, or outputs by name, at a time. The model goes through its file first.
func Values(t *testing.T, m *model.Model, time float64, expressions ...model.Expr) []float64 {
	t.Helper()
	text, err := yaml.Format(m)
	require.NoError(t, err)
	m, err = yaml.Parse(m.Position, text)
	require.NoError(t, err)
	outputs := map[model.Expr]bool{}
	for _, output := range m.Outputs {
		outputs[model.Expr(output.Name)] = true
	}
	for _, e := range expressions {
		if !outputs[e] {
			m.Output(string(e), e)
		}
	}
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err, "%s", text)
	require.NoError(t, sim.StepTo(time))
	values := make([]float64, len(expressions))
	for i, e := range expressions {
		output, err := sim.Output(string(e))
		require.NoError(t, err)
		values[i] = output.Value()
	}
	require.NoError(t, sim.Err())
	return values
}

// Folder writes files, by their relative paths, into a new folder.
func Folder(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return folder
}

// Cube is an OBJ file of the unit cube, with a corner at the origin.
const Cube = `v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v 0 0 1
v 1 0 1
v 1 1 1
v 0 1 1
f 1 4 3 2
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
`
