// Package mex wraps a model's generated C code for MATLAB, Octave and Simulink.
// docs/fmu.md describes the result.
package mex

import (
	"embed"
	"errors"
	"strconv"
	"strings"

	"mbs"
	"mbs/codegen"
	"mbs/internal/core"
	"mbs/internal/source"
)

//go:embed c
var wrappers embed.FS

// Generate returns the C code of a system with a MEX gateway, NAME_mex.c, and a
// Simulink S-function, NAME_sfunction.c. The name is as in [codegen.Options].
func Generate(system *mbs.System, name string) (codegen.Files, error) {
	if system == nil {
		return nil, errors.New("there is no system to generate code for; compile a model first")
	}
	unit, err := source.Export((*core.System)(system), source.Request{Name: name})
	if err != nil {
		return nil, err
	}
	if len(unit.Hooks) > 0 {
		return nil, errors.New("the model calls Go functions, which a MEX file cannot hold; write them as expressions or curves")
	}
	printed, err := unit.Print("c")
	if err != nil {
		return nil, err
	}
	var files codegen.Files
	for _, file := range printed {
		files = append(files, codegen.File(file))
	}
	fill := strings.NewReplacer("@MARK@", source.Mark, "@STEP@", strconv.FormatFloat(system.Options().Step, 'e', -1, 64))
	for _, wrapper := range []string{"mex.c", "sfunction.c"} {
		text, _ := wrappers.ReadFile("c/" + wrapper)
		files = append(files, codegen.File{Name: unit.Prefix + "_" + wrapper, Text: []byte(fill.Replace(unit.Expand(string(text))))})
	}
	return files, nil
}
