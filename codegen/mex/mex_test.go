package mex_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen/mex"
	"mbs/internal/testkit"
	"mbs/model/yaml"
)

const script = `
sim = arm_mex('init');
file = fopen('result.csv', 'w');
fprintf(file, 't%s\n', sprintf(',%s', arm_mex('output_names'){:}));
for row = 0:200
  sim = arm_mex('step_to', sim, row*0.02);
  [y, t] = arm_mex('outputs', sim);
  fprintf(file, '%.17g%s\n', t, sprintf(',%.17g', y));
end
fclose(file);

% The integral action brings the arm to any target, whatever the resistance.
sim = arm_mex('set_parameter', arm_mex('set_input', sim, 'target', -0.5), 'R', 1);
y = arm_mex('outputs', arm_mex('step', arm_mex('step_to', sim, 40)));
assert(y(1), -0.5, 1e-6);

fail("arm_mex('set_input', sim, 'tagret', 1)", "no input 'tagret'");
fail("arm_mex('set_input', sim, 'target', NaN)", "not finite");
fail("arm_mex('step', sim(2:end))", "not a simulator");
fail("arm_mex('step_to', sim)", "wrong number");
fail("arm_mex()", "unknown command");
disp('all held');
`

func TestTheGatewayRunsInOctave(t *testing.T) {
	octave, mkoctfile := testkit.Tool(t, "octave-cli"), testkit.Tool(t, "mkoctfile")
	cases := testkit.Cases(t)
	c := cases[slices.IndexFunc(cases, func(c testkit.Case) bool { return c.Name == "motor-pendulum" })]
	m, err := yaml.Load(c.Model)
	require.NoError(t, err)
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	files, err := mex.Generate(system, "arm")
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, files.Write(folder))
	require.NoError(t, files.Write(folder), "generated files can be replaced")
	require.NoError(t, os.WriteFile(filepath.Join(folder, "exercise.m"), []byte(script), 0o600))

	run := func(program string, arguments ...string) string {
		command := exec.Command(program, arguments...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	run(mkoctfile, "--mex", "-Wall", "-Werror", "arm_mex.c", "arm.c")
	require.Contains(t, run(octave, "--norc", "--no-history", "exercise.m"), "all held")
	text, err := os.ReadFile(filepath.Join(folder, "result.csv"))
	require.NoError(t, err)
	header, rows := testkit.ParseCSV(t, text)
	require.Equal(t, c.Columns, header[1:])
	c.Compare(t, rows)
}
