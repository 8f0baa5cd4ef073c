package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"mbs/internal/textfile"
)

// A binary file has a header that ends in the count of facets. A facet has a
// normal, three vertices and two spare bytes.
const headerBytes, facetBytes = 84, 50

// ParseSTL reads binary or ASCII STL, and merges equal vertices. Many binary files
// begin with "solid" as text does, so the length decides first.
func ParseSTL(data []byte) (*Mesh, error) {
	var count int64
	if len(data) >= headerBytes {
		count = int64(binary.LittleEndian.Uint32(data[headerBytes-4:]))
	}
	spare := int64(len(data)) - headerBytes - count*facetBytes
	if spare != 0 {
		text, err := textfile.Decode(data, MostBytes)
		if text = bytes.TrimLeft(text, " \t"); err == nil && beginsWithSolid(text) {
			return parseTextSTL(text)
		}
	}
	switch {
	case spare < 0:
		return nil, errors.New("the file is not STL, or is cut short")
	case count > MostTriangles:
		return nil, errTooLarge
	}
	w := welder{index: map[[3]float32]uint32{}}
	for i := range int(count) {
		facet := data[headerBytes+i*facetBytes:]
		var triangle [3]uint32
		for corner := range triangle {
			var vertex [3]float32
			for k := range vertex {
				if vertex[k] = math.Float32frombits(binary.LittleEndian.Uint32(facet[12+12*corner+4*k:])); !finite(vertex[k]) {
					return nil, fmt.Errorf("triangle %d has a vertex that is not finite", i+1)
				}
			}
			triangle[corner] = w.add(vertex)
		}
		w.Triangles = append(w.Triangles, triangle)
	}
	return w.unlessEmpty()
}

func beginsWithSolid(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.EqualFold(text[:min(len(text), 5)], []byte("solid"))
}

func parseTextSTL(text []byte) (*Mesh, error) {
	w := welder{index: map[[3]float32]uint32{}}
	var corners []uint32
	number := 0
	for line := range bytes.Lines(text) {
		number++
		var err error
		switch fields := strings.Fields(strings.ToLower(string(line))); {
		case len(fields) == 0:
		case len(w.Vertices) > mostVertices:
			err = errTooLarge
		case fields[0] == "vertex":
			var vertex [3]float32
			vertex, err = parseVertex(fields[1:])
			corners = append(corners, w.add(vertex))
		case fields[0] == "endloop" && len(corners) < 3:
			err = errors.New("a facet needs three vertices")
		case fields[0] == "endloop":
			err, corners = w.fan(corners), corners[:0]
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(corners) > 0 {
		return nil, fmt.Errorf("line %d: the file ends inside a facet", number)
	}
	return w.unlessEmpty()
}

// welder builds a mesh in which equal vertices are one.
type welder struct {
	Mesh
	index map[[3]float32]uint32
}

func (w *welder) add(vertex [3]float32) uint32 {
	i, known := w.index[vertex]
	if !known {
		i = uint32(len(w.Vertices))
		w.index[vertex], w.Vertices = i, append(w.Vertices, vertex)
	}
	return i
}

// unlessEmpty returns the mesh apart from the index, which is larger.
func (w *welder) unlessEmpty() (*Mesh, error) { return new(w.Mesh).unlessEmpty() }
