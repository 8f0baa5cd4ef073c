package mesh

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"
)

// tetrahedron has legs of 1.5, 2 and 4 along the axes, and so a volume of 2.
var tetrahedron = Mesh{
	Vertices:  [][3]float32{{0, 0, 0}, {1.5, 0, 0}, {0, 2, 0}, {0, 0, 4}},
	Triangles: [][3]uint32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
}

const tetrahedronOBJ = "# a comment\nmtllib a.mtl\nv 0 0 0\nv 1.5 0 0 1 0 0\nv 0 2 0\nvn 0 0 1\nf 1//1 3//1 2//1\n" +
	"v 0 0 4 # the top\nf 1/1 2/2 -1/3\nf 1 \\\n 4 3\nf -3 -2 -1"

func binarySTL(title string, m Mesh) []byte {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", title), uint32(len(m.Triangles)))
	for _, t := range m.Triangles {
		data, _ = binary.Append(data, binary.LittleEndian, [4][3]float32{{}, m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]})
		data = append(data, 0, 0)
	}
	return data
}

func textSTL(m Mesh) string {
	text := "solid part\n"
	for _, t := range m.Triangles {
		text += " facet normal nan 0 0\n  outer loop\n"
		for _, i := range t {
			text += fmt.Sprintf("\tvertex %e %e %e\n", m.Vertices[i][0], m.Vertices[i][1], m.Vertices[i][2])
		}
		text += "  endloop\n endfacet\n"
	}
	return text + "endsolid part\n"
}

func volume(m *Mesh) (sum float64) {
	at := func(i uint32) r3.Vec {
		return r3.Vec{X: float64(m.Vertices[i][0]), Y: float64(m.Vertices[i][1]), Z: float64(m.Vertices[i][2])}
	}
	for _, t := range m.Triangles {
		sum += r3.Dot(at(t[0]), r3.Cross(at(t[1]), at(t[2]))) / 6
	}
	return sum
}

func read(t *testing.T, name, content string) (*Mesh, error) {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	return Read(path)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := textSTL(tetrahedron)
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	require.NoError(t, err)
	for name, content := range map[string]string{
		"binary.stl":   string(binarySTL("part", tetrahedron)),
		"solid.STL":    string(binarySTL("solid part", tetrahedron)),
		"trailing.stl": string(binarySTL("solid part", tetrahedron)) + "\r\n",
		"text.stl":     text,
		"windows.stl":  "\ufeff\r\n" + strings.ToUpper(strings.ReplaceAll(text, "\n", "\r\n")),
		"commas.stl":   strings.ReplaceAll(text, ".", ","),
		"wide.stl":     string(wide),
		"plain.obj":    tetrahedronOBJ,
		"windows.OBJ":  "\ufeff" + strings.ReplaceAll(tetrahedronOBJ, "\n", "\r\n"),
	} {
		m, err := read(t, name, content)
		require.NoError(t, err, name)
		assert.Len(t, m.Vertices, 4, name)
		assert.Len(t, m.Triangles, 4, name)
		assert.InDelta(t, 2, volume(m), 1e-6, name)
	}
}

func TestBadFiles(t *testing.T) {
	whole := string(binarySTL("solid", tetrahedron))
	nan := Mesh{[][3]float32{{float32(math.NaN())}}, [][3]uint32{{}}}
	for _, c := range [][3]string{
		{"a.dae", "", "only STL and OBJ"},
		{"a.stl", "", "cut short"},
		{"a.stl", whole[:200], "cut short"},
		{"a.stl", whole[:80] + "\xff\xff\xff\xff" + whole[84:], "cut short"},
		{"a.stl", string(binarySTL("", nan)), "triangle 1"},
		{"a.stl", "solid\nendsolid", "no triangles"},
		{"a.stl", "solid\nvertex 0 0 0\n", "ends inside"},
		{"a.stl", "solid\nvertex 0 0 1e99\n", "line 2"},
		{"a.stl", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"a.obj", "v 0 0\n", "three numbers"},
		{"a.obj", "v 0 0 nan\n", "no finite number"},
		{"a.obj", "v 0 0 0\nf 1 1 2\n", `line 2: "2"`},
		{"a.obj", "v 0 0 0\nf 1 1 -2\n", `line 2: "-2"`},
	} {
		_, err := read(t, c[0], c[1])
		assert.ErrorContains(t, err, c[0])
		assert.ErrorContains(t, err, c[2])
	}
	_, err := Read(filepath.Join(t.TempDir(), "absent.stl"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestThinKeepsATorus(t *testing.T) {
	const n, major, minor = 150, 2, 1
	m := &Mesh{}
	for i := range uint32(n * n) {
		row, column := i/n, i%n
		u, v := 2*math.Pi*float64(row)/n, 2*math.Pi*float64(column)/n
		reach := major + minor*math.Cos(v)
		m.Vertices = append(m.Vertices, [3]float32{float32(reach * math.Cos(u)), float32(reach * math.Sin(u)), float32(minor * math.Sin(v))})
		require.NoError(t, m.fan([]uint32{i, (row+1)%n*n + column, (row+1)%n*n + (column+1)%n, row*n + (column+1)%n}))
	}
	thinned := m.Thin(5000)
	assert.LessOrEqual(t, len(thinned.Triangles), 5000)
	assert.InEpsilon(t, 2*math.Pi*math.Pi*major*minor*minor, volume(thinned), 0.03)
	assert.Same(t, m, m.Thin(2*n*n))
}

func fuzz(f *testing.F, parse func([]byte) (*Mesh, error)) {
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parse(data)
		if err != nil {
			return
		}
		require.NotEmpty(t, m.Triangles)
		require.LessOrEqual(t, len(m.Thin(2).Triangles), 2)
		for _, triangle := range m.Triangles {
			for _, i := range triangle {
				require.True(t, finite(m.Vertices[i][0]) && finite(m.Vertices[i][1]) && finite(m.Vertices[i][2]))
			}
		}
	})
}

func FuzzSTL(f *testing.F) {
	f.Add(binarySTL("solid", tetrahedron))
	f.Add([]byte(textSTL(tetrahedron)))
	fuzz(f, ParseSTL)
}

func FuzzOBJ(f *testing.F) {
	f.Add([]byte(tetrahedronOBJ))
	fuzz(f, ParseOBJ)
}
