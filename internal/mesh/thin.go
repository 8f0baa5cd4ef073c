package mesh

import "math"

// Thin returns a mesh of at most the given number of triangles, or m itself if it
// has no more. It merges the vertices in each cell of a grid (Rossignac and
// Borrel), so no vertex moves by more than a cell's diagonal.
func (m *Mesh) Thin(most int) *Mesh {
	thinned := m
	for cells := 2 * math.Sqrt(float64(most)); len(thinned.Triangles) > max(most, 0); {
		thinned = m.cluster(cells)
		// A surface has triangles in proportion to the square of the cells across it.
		cells *= 0.9 * math.Sqrt(float64(most)/float64(len(thinned.Triangles)))
	}
	return thinned
}

// cluster uses a grid with so many cells along the longest side.
func (m *Mesh) cluster(cells float64) *Mesh {
	low, side := m.Vertices[0], 0.0
	for _, v := range m.Vertices {
		low = [3]float32{min(low[0], v[0]), min(low[1], v[1]), min(low[2], v[2])}
	}
	for _, v := range m.Vertices {
		for k := range v {
			side = max(side, float64(v[k])-float64(low[k]))
		}
	}
	thinned := &Mesh{}
	if side == 0 || cells < 1 {
		return thinned
	}
	index, merged := map[[3]int32]uint32{}, make([]uint32, len(m.Vertices))
	var counts []float32
	for i, v := range m.Vertices {
		var cell [3]int32
		for k := range v {
			cell[k] = int32((float64(v[k]) - float64(low[k])) / side * cells)
		}
		j, known := index[cell]
		if !known {
			j = uint32(len(counts))
			index[cell], counts, thinned.Vertices = j, append(counts, 0), append(thinned.Vertices, v)
		}
		merged[i] = j
		counts[j]++
		for k, mean := range thinned.Vertices[j] {
			thinned.Vertices[j][k] = float32(float64(mean) + (float64(v[k])-float64(mean))/float64(counts[j]))
		}
	}
	seen := map[[3]uint32]bool{}
	for _, t := range m.Triangles {
		a, b, c := merged[t[0]], merged[t[1]], merged[t[2]]
		first, last := min(a, b, c), max(a, b, c)
		if key := [3]uint32{first, a + b + c - first - last, last}; a != b && b != c && c != a && !seen[key] {
			seen[key], thinned.Triangles = true, append(thinned.Triangles, [3]uint32{a, b, c})
		}
	}
	return thinned
}
