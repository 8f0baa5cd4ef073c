package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/internal/toolchain"
)

// The outputs that --functions declares must not appear among the columns.
func TestGenPrintsWhatRunDoes(t *testing.T) {
	directory, path := filepath.Join(t.TempDir(), "out"), testkit.Path("testdata", "motor-pendulum.yaml")
	options := []string{path, "--duration", "0.1", "--sample", "0.0123", "--set", "target=1", "--set", "R=3", "--integrator", "genalpha"}
	header, want := testkit.ParseCSV(t, []byte(succeed(t, append([]string{"run"}, options...)...).stdout))
	succeed(t, append([]string{"gen", "--lang", "go", "--out", directory, "--main", "--functions", "--jacobian", "arm.P.x"}, options...)...)
	require.NoError(t, toolchain.Go().Build(directory))
	text, _, err := toolchain.Go().Run(directory)
	require.NoError(t, err)
	columns, got := testkit.ParseCSV(t, text)
	require.Equal(t, header, columns)
	require.Len(t, got, len(want))
	for i := range want {
		require.InDeltaSlice(t, want[i], got[i], 1e-9)
	}
}

func TestGenBadUsage(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "out")
	for _, flags := range [][]string{
		{"--out", directory}, {"--lang", "c"}, {"--lang", "ada", "--out", directory},
		{"--lang", "c", "--out", directory, "--name", "int"}, {"--lang", "c", "--out", directory, "--jacobian", "x"},
	} {
		got := call(t, append([]string{"gen", testkit.Path("testdata", "pendulum.yaml")}, flags...)...)
		require.Equal(t, badUsage, got.status, "%q", flags)
		require.NoDirExists(t, directory)
	}
}
