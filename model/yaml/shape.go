package yaml

import (
	"path/filepath"
	"strings"

	"mbs/model"
)

// A meshFile is a path that starts from the folder of the file that names it.
type meshFile struct{ *model.Shape }

func (f meshFile) read(r *reader, n *node) {
	f.File = strings.ReplaceAll(r.text(n, "a file name"), `\`, "/")
	if folder := filepath.Dir(r.file); folder != "." {
		f.Folder = folder
	}
}

func (f meshFile) write(w *writer) *node {
	if f.File == "" || filepath.IsAbs(f.File) || filepath.Clean(f.Folder) == w.folder {
		return w.text(filepath.ToSlash(f.File))
	}
	path, err := filepath.Abs(filepath.Join(f.Folder, f.File))
	if err != nil {
		w.fail("the mesh %s: %w", f.File, err)
	}
	if base, err := filepath.Abs(w.folder); err == nil {
		if relative, err := filepath.Rel(base, path); err == nil {
			path = relative
		}
	}
	return w.text(filepath.ToSlash(path))
}

type color model.Expr

func (f *color) read(r *reader, n *node) {
	if isNull(n) {
		r.fail(n, `expected a colour, but found nothing; put quotes around one that starts with #, as in "#ff8800"`)
	}
	*f = color(r.expression(n))
}

func (f *color) write(w *writer) *node { return w.expression(model.Expr(*f)) }
