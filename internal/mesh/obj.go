package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"mbs/internal/textfile"
)

// ParseOBJ reads the vertices and faces of a Wavefront file. Faces are taken to
// be convex. Materials, normals, textures and curves are ignored.
func ParseOBJ(data []byte) (*Mesh, error) {
	text, err := textfile.Decode(data, MostBytes)
	if err != nil {
		return nil, err
	}
	m := &Mesh{}
	var fields []string
	number := 0
	for line := range bytes.Lines(text) {
		number++
		line, _, _ = bytes.Cut(line, []byte("#"))
		line, continued := bytes.CutSuffix(bytes.TrimSpace(line), []byte(`\`))
		for field := range strings.FieldsSeq(string(line)) {
			if fields = append(fields, field); len(fields) > MostTriangles {
				return nil, fmt.Errorf("line %d: %w", number, errTooLarge)
			}
		}
		if continued || len(fields) == 0 {
			continue
		}
		switch fields[0] {
		case "v":
			err = m.addVertex(fields[1:])
		case "f":
			err = m.addFace(fields[1:])
		}
		if fields = fields[:0]; err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return m.unlessEmpty()
}

func (m *Mesh) addVertex(fields []string) error {
	if len(m.Vertices) == mostVertices {
		return errTooLarge
	}
	vertex, err := parseVertex(fields)
	m.Vertices = append(m.Vertices, vertex)
	return err
}

// addFace reads corners such as 7, 7/2/3 or -1, which is the latest vertex.
func (m *Mesh) addFace(fields []string) error {
	if len(fields) < 3 {
		return errors.New("a face needs three vertices")
	}
	corners := make([]uint32, len(fields))
	for k, field := range fields {
		digits, _, _ := strings.Cut(field, "/")
		i, err := strconv.Atoi(digits)
		if i < 0 {
			i += len(m.Vertices) + 1
		}
		if err != nil || i < 1 || i > len(m.Vertices) {
			return fmt.Errorf("%.40q is none of the %d vertices so far", field, len(m.Vertices))
		}
		corners[k] = uint32(i - 1)
	}
	return m.fan(corners)
}
