// Package outfile writes results so that a file is either as it was or complete.
//
// A regular file is written beside its place and renamed into it. Symbolic links
// are followed and stay links. Devices, pipes and the process's own descriptors,
// such as /dev/stdout, cannot be replaced and are written directly.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const mostLinks = 40

// File is a result that is being written. Defer [File.Discard], and call
// [File.Commit] when it is complete.
type File struct {
	file *os.File
	// name is the user's. target is the file to replace, or empty if file is written directly.
	name, target string
	ended        bool
}

// Create begins a file. What is at path does not change until [File.Commit].
func Create(path string) (*File, error) {
	f := &File{name: path}
	if err := f.open(); err != nil {
		f.Discard()
		return nil, f.failure(err)
	}
	return f, nil
}

// Write creates a file with what write gives it, or leaves path alone if that fails.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

func (f *File) open() (err error) {
	old, err := os.Stat(f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.name != "":
	case err != nil:
		return err
	case old.IsDir():
		return errors.New("it is a folder; give the name of a file")
	default:
		if f.file = standardStream(old); f.file != nil {
			return nil
		}
	}
	target := follow(f.name)
	if old != nil {
		// This also refuses a file that is write-protected, which a rename would not.
		if f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0); err != nil || !old.Mode().IsRegular() || isDescriptor(target) {
			return err
		}
		_ = f.file.Close() // nothing was written
	}
	folder, _ := filepath.Split(target)
	if f.file, err = os.OpenFile(folder+".mbs-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return errors.New("its folder does not exist")
		}
		return err
	}
	f.target = target
	if old != nil {
		_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return nil
}

func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return stream
		}
	}
	return nil
}

func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// follow returns the path that symbolic links lead to, which need not exist.
func follow(path string) string {
	for range mostLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Dir(path) + string(filepath.Separator) + next
		}
		path = next
	}
	return path
}

// Write implements [io.Writer], without a buffer.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.failure(err)
}

// Commit puts the file in its place.
func (f *File) Commit() error {
	if f.ended {
		return f.failure(fs.ErrClosed)
	}
	err := f.close()
	if err == nil && f.target != "" {
		err = os.Rename(f.file.Name(), f.target)
	}
	if err != nil {
		f.remove()
	}
	return f.failure(err)
}

// Discard drops what was written, unless it has been committed.
func (f *File) Discard() {
	if !f.ended && f.file != nil {
		_ = f.close() // the content is not wanted
		f.remove()
	}
}

func (f *File) close() error {
	if f.ended = true; f.file == os.Stdout || f.file == os.Stderr {
		return nil
	}
	return f.file.Close()
}

func (f *File) remove() {
	if f.target != "" {
		_ = os.Remove(f.file.Name()) // there is a more useful error, or none
	}
}

// failure names the user's path, and never the temporary one.
func (f *File) failure(err error) error {
	switch cause := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return fmt.Errorf("cannot write %q: %w", f.name, err)
}

// Same reports whether two paths lead to one regular file, or would if it were created.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil || errSecond == nil {
		return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
	}
	a, b = follow(a), follow(b)
	first, errFirst = os.Stat(filepath.Dir(a))
	second, errSecond = os.Stat(filepath.Dir(b))
	return errFirst == nil && errSecond == nil && os.SameFile(first, second) && filepath.Base(a) == filepath.Base(b)
}
