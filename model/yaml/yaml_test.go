package yaml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/model/yaml"
)

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "m.yaml: the file is empty",
		"name: x":                 "m.yaml:1: the model has no bodies section",
		"- a":                     "expected a mapping",
		"bodies: {}\n---\na: 1":   "m.yaml:2: a second document",
		"shapes: {}\nformat: 2":   "the file has format 2, but this release reads format 1",
		"bodys: {}":               `m.yaml:1: unknown key "bodys" (did you mean "bodies"?)`,
		"bodies: {}\nbodies: {}":  `m.yaml:2: the key "bodies" is repeated`,
		"bodies:\n\tb: {}":        "m.yaml:2: found character that cannot start any token; indent with spaces",
		"bodies: {b: {mass:1}}":   "a colon needs a space after it",
		"bodies: {b: {mass: }}":   `body "b": mass: expected a value, but found nothing`,
		"bodies: {b: {rod: [A]}}": "expected two vectors",
		"bodies: *nothing":        "m.yaml:1: not valid YAML",
		"```yaml\nbodies: {}":     "m.yaml:1: remove the lines of backquotes",
		strings.Repeat(",", 4e6):  "more than the limit of 3000000 keys",
		"initial: a = 1":          "initial: expected a list",

		"bodies:\n  b:\n    mass: 1\n    centre: P":             `m.yaml:4: body "b": unknown key "centre" (did you mean "center"?)`,
		"bodies: {b: {mass: 1,5}}":                              "1,5 is cut at its comma; write numbers with a decimal point",
		"parameters: {a: 1,5}":                                  "1,5 is cut at its comma",
		"gravity:\n  - 0\n  - -9,81":                            `m.yaml:3: gravity: "-9,81" is not one number`,
		"forces:\n  f: {effort: if(a < b, x, y), joint: j}":     `m.yaml:2: force "f": the expression "if(a < b" ends at a comma or lacks a ")"; inside {} or [], put quotes around`,
		"outputs: {a: max(1, 2)}":                               "put quotes around an expression that contains a comma",
		"gravity: [0, min(1, 2)]":                               "put quotes around an expression that contains a comma",
		"initial: [a = atan2(1, 2)]":                            "put quotes around an expression that contains a comma",
		"bodies: {}\noutputs: {a: s[0].b.x}":                    "m.yaml:2: did not find expected ',' or '}'; put quotes around an expression that contains brackets",
		"bodies: {}\npoints:\n  P: [1, 0] + Q":                  "put quotes around an expression that contains brackets",
		"subassemblies: {s: {include: other.yaml}}":             "write the subassembly inline",
		"subassemblies: &s {s: {include: {subassemblies: *s}}}": "nested deeper than the limit",
		"bodies: &a {<<: *a}":                                   "merges are nested deeper",
		"gravity: " + strings.Repeat("[", 100000):               "not valid YAML",
	} {
		_, err := yaml.Parse("m.yaml", []byte(text))
		assert.ErrorContains(t, err, want, "%.100s", text)
	}
}

func TestAliasesCannotMultiplyAFile(t *testing.T) {
	for _, level := range []string{
		"  s%d: &s%[1]d {include: {subassemblies: {a: *s%d, b: *s%[2]d, c: *s%[2]d}}}\n",
		"  s%d: &s%[1]d {<<: [*s%d, *s%[2]d, *s%[2]d]}\n",
	} {
		text := "subassemblies:\n  s0: &s0 {include: {}}\n"
		for i := range 25 {
			text += fmt.Sprintf(level, i+1, i)
		}
		_, err := yaml.Parse("m.yaml", []byte(text))
		assert.ErrorContains(t, err, "aliases expand the file past the limit")
	}
}

func TestScalarsAreReadAsTyped(t *testing.T) {
	m, err := yaml.Parse("m.yaml", []byte("\ufeff---\r\nparameters: {y: 010, on: 1e3, null: no}\r\nbodies:\r\n  n:\u00a0{center: [y, \"min(1, 2)\"]}\r\n---\r\n"))
	require.NoError(t, err)
	assert.Equal(t, []model.Body{{Label: model.Label{Name: "n", Position: "m.yaml:4"}, Center: "[y, min(1, 2)]"}}, m.Bodies)
	forgetPositions(reflect.ValueOf(m))
	assert.Equal(t, []model.Definition{model.Named("y", "010"), model.Named("on", "1e3"), model.Named("null", "no")}, m.Parameters)
}

func TestIncludes(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		return path
	}
	car := write("car.yaml", `subassemblies: {a: {include: parts/corner.yaml}, b: {include: 'parts\corner.yaml'}}`)
	write("parts/corner.yaml", "subassemblies: {w: {include: wheel.yaml}}")
	_, err := yaml.Load(car)
	require.ErrorIs(t, err, os.ErrNotExist)

	wheel := write("parts/wheel.yaml", "parameters: {m: 1}\nbodies: {rim: {mass: m, center: [0, 0]}}")
	m, err := yaml.Load(car)
	require.NoError(t, err)
	require.NoError(t, m.Set("b.w.m", -1))
	_, err = mechanism.Resolve(m)
	require.EqualError(t, err, wheel+`:2: body "b.w.rim": the mass must not be negative`)

	write("parts/wheel.yaml", "subassemblies: {c: {include: ../car.yaml}}")
	_, err = yaml.Load(car)
	require.ErrorContains(t, err, "car.yaml includes itself")
}

func forgetPositions(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		forgetPositions(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			forgetPositions(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; strings.HasSuffix(name, "Position") || name == "Folder" {
				v.Field(i).SetZero()
			}
			forgetPositions(v.Field(i))
		}
	}
}

// fill gives every field a value of its own, so that a field without a key shows.
func fill(v reflect.Value, count *int, nested bool) {
	switch v.Kind() {
	case reflect.String:
		*count++
		v.SetString(fmt.Sprintf([]string{"a%d", "[%d, min(a, b)]", "[1, %d] + [2, 3]", "- %d: #", "f(%d, 1)"}[*count%5], *count))
	case reflect.Pointer:
		if !nested {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), count, true)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		for i := range v.Len() {
			fill(v.Index(i), count, nested)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), count, nested)
		}
		if m, ok := v.Addr().Interface().(*model.Model); ok {
			m.Functions, m.InitialConditions[0].Name, m.Shapes[0].Folder = nil, "", ""
			m.Equations[0].Name, m.Requirements[0].Name = "", ""
			if nested {
				m.Types = nil
			}
		}
	}
}

func TestFormatKeepsEveryField(t *testing.T) {
	for count := range 5 {
		var m model.Model
		fill(reflect.ValueOf(&m).Elem(), &count, false)
		text, err := yaml.Format(&m)
		require.NoError(t, err)
		back, err := yaml.Parse("m.yaml", text)
		require.NoError(t, err, "%s", text)
		forgetPositions(reflect.ValueOf(&m))
		forgetPositions(reflect.ValueOf(back))
		require.Equal(t, &m, back)
	}
}

func TestFormatRefusesGoFunctions(t *testing.T) {
	m := fourBar(1)
	m.Function("drag", model.Function{})
	_, err := yaml.Format(m)
	require.ErrorContains(t, err, `the Go function "drag"`)
}

// Whatever makes a valid model is written so that it reads back the same.
func FuzzRoundTrip(f *testing.F) {
	paths, err := filepath.Glob(testkit.Path("testdata", "*.yaml"))
	require.NoError(f, err)
	for _, path := range append(paths, testkit.Path("acausal", "testdata", "drive.yaml")) {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := yaml.Parse("m.yaml", text)
		if err != nil {
			return
		}
		if _, err := mechanism.Resolve(m); err != nil {
			return
		}
		written, err := yaml.Format(m)
		require.NoError(t, err)
		back, err := yaml.Parse("m.yaml", written)
		require.NoError(t, err, "%s", written)
		again, err := yaml.Format(back)
		require.NoError(t, err)
		require.Equal(t, string(written), string(again))
	})
}
