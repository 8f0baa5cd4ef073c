package codegen

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"mbs/internal/outfile"
	"mbs/internal/source"
)

// File is a generated file.
type File struct {
	// Name is a relative path, with forward slashes.
	Name string
	Text []byte
}

// Files are all that [Generate] makes for one model.
type Files []File

// Write puts the files in a directory, which it creates if need be. It replaces
// only files that were generated, and none until all the new ones are complete.
func (files Files) Write(directory string) (err error) {
	var created []string
	var pending []*outfile.File
	defer func() {
		for _, out := range pending {
			out.Discard()
		}
		if err != nil {
			for _, folder := range slices.Backward(created) {
				_ = os.Remove(folder) // one that is not empty stays
			}
		}
	}()
	for _, file := range files {
		path := filepath.Join(directory, filepath.FromSlash(file.Name))
		if err := checkReplaceable(path); err != nil {
			return err
		}
		created = append(created, missingFolders(filepath.Dir(path))...)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		out, err := outfile.Create(path)
		if err != nil {
			return err
		}
		pending = append(pending, out)
		if _, err := out.Write(file.Text); err != nil {
			return err
		}
	}
	for _, out := range pending {
		if err := out.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// missingFolders lists the folders that must be created on the way to one, outermost first.
func missingFolders(folder string) []string {
	if _, err := os.Lstat(folder); err == nil || filepath.Dir(folder) == folder {
		return nil
	}
	return append(missingFolders(filepath.Dir(folder)), folder)
}

func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil // it is missing, or creating it will say what is wrong
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		start, err := io.ReadAll(io.LimitReader(file, 2*int64(len(source.Mark))))
		if err != nil || len(start) == 0 || bytes.Contains(start, []byte(source.Mark)) {
			return err
		}
	}
	return fmt.Errorf("%s exists and was not generated; move it away, or choose another directory", path)
}
