package mjcf

import (
	"fmt"
	"path/filepath"
	"strings"

	"mbs/internal/robot"
	"mbs/internal/textfile"
)

const mostIncludes = 1000

// includer replaces each <include> by the children of its file's root.
type includer struct {
	robot.Parser
	main  string
	files int
	open  map[string]bool
}

func read(name string, data []byte) (*element, error) {
	in := includer{main: name, open: map[string]bool{}}
	return in.read(name, data)
}

func (in *includer) read(file string, data []byte) (*element, error) {
	root, err := in.Parse(file, data)
	if err != nil {
		return nil, err
	}
	in.open[filepath.Clean(file)] = true
	defer delete(in.open, filepath.Clean(file))
	return root, in.expand(file, root)
}

func (in *includer) expand(file string, e *element) error {
	var children []*element
	for _, child := range e.Children {
		if child.Tag != "include" {
			if err := in.expand(file, child); err != nil {
				return err
			}
			children = append(children, child)
			continue
		}
		root, err := in.include(file, child)
		if err != nil {
			return err
		}
		children = append(children, root.Children...)
	}
	e.Children = children
	return nil
}

// include looks beside the main file, and then beside the including one.
func (in *includer) include(file string, e *element) (*element, error) {
	path := within(filepath.Dir(in.main), e.Text("file"))
	if !robot.IsFile(path) {
		path = within(filepath.Dir(file), e.Text("file"))
	}
	switch in.files++; {
	case !robot.IsFile(path):
		return nil, fmt.Errorf("%s: cannot find the included file %.200q", e.Position, e.Text("file"))
	case in.open[path]:
		return nil, fmt.Errorf("%s: %s includes itself", e.Position, path)
	case in.files > mostIncludes:
		return nil, fmt.Errorf("%s: more files are included than the limit of %d", e.Position, mostIncludes)
	}
	data, err := textfile.Read(path, robot.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Position, err)
	}
	return in.read(path, data)
}

// within returns a path as written in a file, starting from folder unless it is absolute.
func within(folder, written string) string {
	if written = strings.ReplaceAll(written, `\`, "/"); filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(folder, written)
}
