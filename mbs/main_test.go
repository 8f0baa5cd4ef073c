package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// outcome is what a command line did.
type outcome struct {
	status         int
	stdout, stderr string
}

// call runs a command line in this process.
func call(t testing.TB, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed is like call for a command line that must exit with 0.
func succeed(t testing.TB, args ...string) outcome {
	t.Helper()
	o := call(t, args...)
	require.Equal(t, success, o.status, o.stderr)
	return o
}

// tempFile writes a file in a folder of its own, and returns its path.
func tempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestBadUsage(t *testing.T) {
	pendulum := testkit.Path("testdata", "pendulum.yaml")
	for line, message := range map[string]string{
		"":                                 "Available Commands",
		"rnu M":                            "Did you mean this?",
		"run":                              "name a model file",
		"run M out.csv":                    `unexpected "out.csv"`,
		"run M --steps 1":                  "unknown flag",
		"run M --step":                     "needs an argument",
		"run M --step 0":                   "between",
		"run M --step NaN":                 "finite",
		"run M --step 1ms":                 "without a unit",
		"run M --step 0,01":                "decimal point",
		"run M --duration Inf":             "finite",
		"run M --duration -1":              "between",
		"run M --duration 1e9 --step 1e-9": "over the limit",
		"run M --sample 0":                 "between",
		"run M --rho 1.5":                  "between",
		"run M --threads 1.5":              "whole",
		"run M --max-iterations -3":        "between",
		"run M --tolerance 1":              "between",
		"run M --penalty 1e300":            "between",
		"run M --solver magic":             "auto, dense, sparse, unrolled",
		"run M --set mass":                 "NAME=VALUE",
		"run M --set mass=nan":             "finite",
		"run M --set mass=1":               "no parameters",
		"run M --out=":                     "must name a file",
		"run M --integrator rk4 --formulation index3": "implicit",
		"check M --coords polar":                      "natural, mixed",
		"explain M --engine fast":                     "auto, native, portable",
	} {
		args := strings.Fields(line)
		if len(args) > 1 {
			args[1] = pendulum
		}
		o := call(t, args...)
		assert.Equal(t, badUsage, o.status, line)
		assert.Contains(t, o.stderr, message, line)
		assert.Empty(t, o.stdout, line)
	}
}

func TestEverySubcommandHasHelp(t *testing.T) {
	for _, cmd := range subcommands() {
		assert.Contains(t, succeed(t, cmd.Name(), "--help").stdout, "Usage:")
	}
}

func TestCheck(t *testing.T) {
	o := succeed(t, "check", testkit.Path("testdata", "double-four-bar.yaml"))
	assert.Contains(t, o.stdout, "variables:   6\nconstraints: 5\nfreedom:     1\nredundant:   0\n")

	// Grübler's count for six hinges in a spatial loop is zero, yet Bricard's linkage moves.
	o = succeed(t, "check", testkit.Path("testdata", "bricard.yaml"))
	assert.Contains(t, o.stdout, "freedom:     1\nredundant:   1\n  among:     ")

	succeed(t, "check", tempFile(t, "solver.yaml", "bodies: {bob: {mass: 1, center: [0, 0]}}\nsimulation: {solver: unrolled}\n"))

	o = call(t, "check", tempFile(t, "bad.yaml", "bodies:\n  bob: {mass: -1, center: [0, 0]}\n"))
	assert.Equal(t, failure, o.status)
	assert.Contains(t, o.stderr, "bad.yaml:2")
}

func TestExplain(t *testing.T) {
	o := succeed(t, "explain", testkit.Path("testdata", "pendulum.yaml"), "--solver", "dense")
	for _, part := range []string{"M[1,1] = 1\n", "Q[1] = -9.81\n", "Constraints Φ (1)", "entry step:", "factor tangent", "before and after"} {
		assert.Contains(t, o.stdout, part)
	}
}
