package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"mbs/internal/outfile"
	"mbs/model"
)

// isStandardOutput reports whether the name stands for it, or was not given.
func (f fileName) isStandardOutput() bool { return f == "" || f == "-" || f == "/dev/stdout" }

// output is where a result goes. Defer Discard, and call Commit once it is complete.
type output interface {
	io.Writer
	Commit() error
	Discard()
}

type stream struct{ io.Writer }

func (stream) Commit() error { return nil }
func (stream) Discard()      {}

// createOutput begins a file, or returns standard output.
// It refuses to replace any of the model's own files.
func (l *loadedModel) createOutput(cmd *cobra.Command, path fileName) (output, error) {
	if path.isStandardOutput() {
		return stream{cmd.OutOrStdout()}, nil
	}
	sources := appendFiles([]string{l.path}, l.model, map[*model.Model]bool{})
	if i := slices.IndexFunc(sources, func(source string) bool { return outfile.Same(string(path), source) }); i >= 0 {
		return nil, usagef("writing to %q would overwrite the model file %q; choose another name", path, sources[i])
	}
	file, err := outfile.Create(string(path))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// appendFiles appends the files that a model and its subassemblies came from.
func appendFiles(files []string, m *model.Model, seen map[*model.Model]bool) []string {
	if m == nil || seen[m] {
		return files
	}
	if seen[m] = true; m.Position != "" {
		files = append(files, m.Position)
	}
	for i := range m.Subassemblies {
		files = appendFiles(files, m.Subassemblies[i].Include, seen)
	}
	return files
}
