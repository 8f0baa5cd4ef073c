package codegen_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/codegen"
	"mbs/formulation"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

func generateSingle(t *testing.T, m *model.Model, options codegen.Options) (codegen.Files, error) {
	system, err := mbs.Compile(m, mbs.Options{Formulation: formulation.Index1{}})
	require.NoError(t, err)
	options.Language, options.Name, options.Single = codegen.C, "model", true
	return codegen.Generate(system, options)
}

// runSingle builds files so that any double among floats is an error, and runs them. A main that is not empty is added.
func runSingle(t *testing.T, files codegen.Files, main string) []byte {
	gcc, folder := testkit.Tool(t, "gcc"), t.TempDir()
	require.NoError(t, files.Write(folder))
	if main != "" {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "main.c"), []byte(main), 0o600))
	}
	build := exec.Command(gcc, strings.Fields("-std=c99 -Wall -Wextra -pedantic -Wdouble-promotion -Wfloat-conversion -Werror main.c model.c -lm -o model.exe")...)
	build.Dir = folder
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	output, err = exec.Command(filepath.Join(folder, "model.exe")).CombinedOutput()
	require.NoError(t, err, "%.1000s", output)
	return output
}

// The cases' tolerances are for float64. Beyond them, float32 may cost the 1 % of
// an output's largest value at which a model would be refused.
func TestReferenceCasesInSinglePrecision(t *testing.T) {
	for _, c := range testkit.Cases(t) {
		if !testkit.Thorough() && c.Name != "double-four-bar" && c.Name != "motor-pendulum" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			m, err := yaml.Load(c.Model)
			require.NoError(t, err)
			files, err := generateSingle(t, m, codegen.Options{Main: &codegen.Main{Duration: c.Rows[len(c.Rows)-1][0], Sample: c.Rows[1][0]}})
			require.NoError(t, err)
			require.NotContains(t, string(files[1].Text), "double", files[1].Name)
			header, rows := testkit.ParseCSV(t, runSingle(t, files, ""))
			require.Equal(t, c.Columns, header[1:])
			require.Len(t, rows, len(c.Rows))
			for j, name := range c.Columns {
				var miss, size float64
				for i, want := range c.Rows {
					miss, size = max(miss, math.Abs(rows[i][j+1]-want[j+1])), max(size, math.Abs(want[j+1]))
				}
				require.Less(t, miss, c.Tolerance[name]+0.01*size, name)
				if miss > c.Tolerance[name] {
					t.Logf("%s is off by %.1e of its largest value, %.2g times its tolerance", name, miss/size, miss/c.Tolerance[name])
				}
			}
		})
	}
}

// A plain sum of floats would be seconds off after these two million steps, and from
// t = 2048 s on, a float's rounding of the time is a fair share of a step.
func TestSinglePrecisionKeepsTime(t *testing.T) {
	m, err := yaml.Parse("clock.yaml", []byte(`
bodies: {ball: {mass: 1, center: [0, 0]}}
outputs: {now: t}
simulation: {step: 2e-3}`))
	require.NoError(t, err)
	files, err := generateSingle(t, m, codegen.Options{})
	require.NoError(t, err)
	runSingle(t, files, `
#include <math.h>
#include "model.h"
int main(void) {
	static model_sim a, b;
	if (model_init(&a)) return 1;
	for (long i = 0; i < 2000000; i++) if (model_step(&a)) return 2;
	if (!(fabsf(model_time(&a) - 4000) < 5e-4f)) return 3;
	b = a;
	for (int i = 1; i <= 1000; i++) if (model_step(&a) || model_step_to(&b, (float)(4000 + i*2e-3))) return 4;
	for (int i = 0; i < MODEL_STATE; i++) if (a.memory[i] != b.memory[i]) return 5;
	return 0;
}`)
}

const observedRod = `
parameters: {g: 8}
gravity: [0, -g]
bodies: {rod: {mass: 1, rod: [[0, 0], [1, 0]]}}
joints: {pivot: {type: revolute, bodies: [ground, rod], at: [0, 0]}}
outputs: {rate: rod.wz}
sensors: {gyro: {type: gyroscope, body: rod, noise: 0.01}}
unknowns: {g: {deviation: 2}}
filter: {deviation: 0.01, noise: 0.01}`

// A gyroscope on a swinging rod reveals gravity, which the filter's model has wrong.
// Its readings come from a second simulator.
func TestSinglePrecisionObserverFindsAParameter(t *testing.T) {
	m, err := yaml.Parse("rod.yaml", []byte(observedRod))
	require.NoError(t, err)
	files, err := generateSingle(t, m, codegen.Options{Observer: true})
	require.NoError(t, err)
	require.NotContains(t, string(files[0].Text), "OUTPUT_sensor", "the outputs are the model's own")
	runSingle(t, files, `
#include <math.h>
#include "model.h"
int main(void) {
	static model_sim truth, filter, before;
	if (model_init(&truth) || model_init(&filter) || model_set_parameter(&truth, MODEL_PARAMETER_g, 9.81f)) return 1;
	for (int i = 0; i < 3000; i++) {
		if (model_step(&truth) || model_output(&truth, MODEL_OUTPUT_rate, model_port_readings(&filter))) return 2;
		if (model_predict(&filter) || model_correct(&filter)) return 3;
	}
	if (model_filter_estimate(&filter) || !(fabsf(model_port_estimates(&filter)[2] - 9.81f) < 0.01f)) return 4;
	before = filter;
	model_port_readings(&filter)[0] = 1e12f;
	if (model_correct(&filter) == MODEL_OK) return 5;
	for (int i = 0; i < MODEL_STATE; i++) if (filter.memory[i] != before.memory[i]) return 6;
	return 0;
}`)
}

func TestSinglePrecisionRefusesWhatItWouldLose(t *testing.T) {
	m, err := yaml.Parse("creep.yaml", []byte(`
bodies: {slider: {mass: 1, center: [0, 0]}}
initial: [slider.x = 1000, der(slider.x) = 0.02]
outputs: {travel: slider.x - 1000}`))
	require.NoError(t, err)
	_, err = generateSingle(t, m, codegen.Options{})
	require.ErrorContains(t, err, "single precision cannot serve this model")
}
