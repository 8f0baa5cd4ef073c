// Package fmu packs a model's generated C code as a Co-Simulation FMU, for FMI
// 2.0 or 3.0. docs/fmu.md describes the result.
package fmu

import (
	"archive/zip"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"mbs"
	"mbs/internal/core"
	"mbs/internal/source"
)

//go:embed c include/*.h
var embedded embed.FS

// Options say what is packed. The zero Options give FMI 2.0 with sources alone.
type Options struct {
	// Version is 2 or 3.
	Version int
	// Name is the model identifier, in lower case. The default is the model's name and "_model".
	Name string
	// Compiler, if not empty, is a C compiler that takes gcc's options, with any
	// of its own. It adds a binary for this platform. See [FindCompiler].
	Compiler []string
}

type exporter struct {
	system            *core.System
	version           int
	identifier, token string
	// files holds the archive's contents by path.
	files map[string][]byte
}

// Write writes the FMU of a system. It writes nothing if the FMU cannot be made.
func Write(w io.Writer, system *mbs.System, options Options) error {
	if system == nil {
		return errors.New("there is no system to export; compile a model first")
	}
	e := &exporter{system: (*core.System)(system), version: options.Version, files: map[string][]byte{}}
	if e.version == 0 {
		e.version = 2
	}
	if e.version != 2 && e.version != 3 {
		return fmt.Errorf("unknown FMI version %d; choose 2 or 3", e.version)
	}
	if err := e.addSources(options.Name); err != nil {
		return err
	}
	if err := e.addDescriptions(); err != nil {
		return err
	}
	if len(options.Compiler) > 0 {
		if err := e.addBinary(options.Compiler); err != nil {
			return err
		}
	}
	return e.pack(w)
}

// compiled names the sources that a compiler is given.
func (e *exporter) compiled() []string { return []string{e.identifier + ".c", e.identifier + "_fmi.c"} }

func (e *exporter) addSources(name string) error {
	unit, err := source.Export(e.system, source.Request{Name: name})
	if err != nil {
		return err
	}
	if len(unit.Hooks) > 0 {
		return errors.New("the model calls Go functions, which an FMU cannot hold; write them as expressions or curves")
	}
	printed, err := unit.Print("c")
	if err != nil {
		return err
	}
	instance, _ := embedded.ReadFile("c/instance.h")
	wrapper, _ := embedded.ReadFile(fmt.Sprintf("c/fmi%d.c", e.version))

	// The token changes with the code, and so with the layout of a serialized state.
	sum := sha256.Sum256(slices.Concat(printed[0].Text, printed[1].Text, instance, wrapper))
	e.identifier, e.token = unit.Prefix, fmt.Sprintf("{%x-%x-%x-%x-%x}", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	fill := strings.NewReplacer("@TOKEN@", e.token, `"instance.h"`, `"`+e.identifier+`_instance.h"`)
	for _, file := range printed {
		e.files["sources/"+file.Name] = file.Text
	}
	e.files["sources/"+e.identifier+"_instance.h"] = []byte(fill.Replace(unit.Expand(string(instance))))
	e.files["sources/"+e.identifier+"_fmi.c"] = []byte(fill.Replace(unit.Expand(string(wrapper))))
	return nil
}

func (e *exporter) addDescriptions() (err error) {
	if e.version == 2 {
		e.files["modelDescription.xml"], err = e.describe2().document()
		return err
	}
	if e.files["modelDescription.xml"], err = e.describe3().document(); err != nil {
		return err
	}
	e.files["sources/buildDescription.xml"], err = e.describeBuild().document()
	return err
}

// pack deflates every entry, as the standard asks of those that Go's writer makes.
// The date is fixed so that one model always gives the same archive.
func (e *exporter) pack(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, path := range slices.Sorted(maps.Keys(e.files)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = entry.Write(e.files[path])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
