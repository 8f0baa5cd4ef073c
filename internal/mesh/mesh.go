// Package mesh reads the surfaces in STL and OBJ files, and thins them for drawing.
package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The limits of a file.
const (
	MostBytes     = 256 << 20
	MostTriangles = 5_000_000
	mostVertices  = 3 * MostTriangles
)

var (
	errTooLarge = fmt.Errorf("the mesh is over the limit of %d triangles; export it more coarsely", MostTriangles)
	errEmpty    = errors.New("the file has no triangles")
)

// Mesh is a surface with finite vertices, in the file's own unit.
type Mesh struct {
	Vertices [][3]float32
	// Triangles holds indices into Vertices.
	Triangles [][3]uint32
}

// Read reads an STL or OBJ file, as its extension says. Errors name the file.
func Read(path string) (*Mesh, error) {
	parse := map[string]func([]byte) (*Mesh, error){".stl": ParseSTL, ".obj": ParseOBJ}[strings.ToLower(filepath.Ext(path))]
	info, err := os.Stat(path)
	switch {
	case parse == nil:
		return nil, fmt.Errorf("%s: only STL and OBJ files can be drawn", path)
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, os.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no regular file", path)
	case info.Size() > MostBytes:
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, MostBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, fmt.Errorf("%s only points to a file in Git LFS; fetch it with git lfs pull", path)
	}
	m, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// parseVertex reads the first three fields. They may have decimal commas.
func parseVertex(fields []string) (vertex [3]float32, err error) {
	if len(fields) < len(vertex) {
		return vertex, errors.New("a vertex needs three numbers")
	}
	for k := range vertex {
		x, err := strconv.ParseFloat(strings.Replace(fields[k], ",", ".", 1), 32)
		if vertex[k] = float32(x); err != nil || !finite(vertex[k]) {
			return vertex, fmt.Errorf("%.40q is no finite number", fields[k])
		}
	}
	return vertex, nil
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

// fan adds a convex polygon.
func (m *Mesh) fan(corners []uint32) error {
	if len(m.Triangles)+len(corners)-2 > MostTriangles {
		return errTooLarge
	}
	for i := 2; i < len(corners); i++ {
		m.Triangles = append(m.Triangles, [3]uint32{corners[0], corners[i-1], corners[i]})
	}
	return nil
}

func (m *Mesh) unlessEmpty() (*Mesh, error) {
	if len(m.Triangles) == 0 {
		return nil, errEmpty
	}
	return m, nil
}
