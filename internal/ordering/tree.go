package ordering

import (
	"cmp"
	"slices"
)

// Heights returns, for each column, the length of the longest chain of dependent
// columns that ends with it.
func (s *Structure) Heights() []int {
	heights := filled(len(s.Order), 1)
	for j, p := range s.Parent {
		if p != none {
			heights[p] = max(heights[p], heights[j]+1)
		}
	}
	return heights
}

// Interleaved returns an order with the same factors in which independent chains
// take turns, so that a processor works on one while another waits for a result.
// A sum over earlier columns, taken in this order, has its latest term last.
func (s *Structure) Interleaved() []int { return s.sortedBy(s.Heights()) }

// sortedBy returns the unknowns by their columns' keys, and otherwise in order.
func (s *Structure) sortedBy(keys []int) []int {
	next := make([]int, slices.Max(append(keys, 0))+2)
	for _, key := range keys {
		next[key+1]++
	}
	for key := 1; key < len(next); key++ {
		next[key] += next[key-1]
	}
	order := make([]int, len(keys))
	for j, key := range keys {
		order[next[key]] = s.Order[j]
		next[key]++
	}
	return order
}

// Balanced returns an order with no more fill, in which each tree has its root
// at its middle. A band is then eliminated from both ends.
//
// The rows of the middle column separate the graph, and go last. The columns on
// the path from there to the old root are eliminated in the opposite direction,
// each as soon as no column nearer the middle has a row for it.
func (s *Structure) Balanced() []int {
	n := len(s.Order)
	keys := make([]int, n)
	for _, middle := range s.middles() {
		claim := func(key int, columns ...int) {
			for _, j := range columns {
				keys[j] = max(keys[j], key)
			}
		}
		claim(n+1, s.Column(middle)...)
		for j, key := s.Parent[middle], n; j != none; j, key = s.Parent[j], key-1 {
			claim(key, j)
			claim(key, s.Column(j)...)
		}
	}
	return s.sortedBy(keys)
}

// middles returns the column of each tree whose rows cut it into the lowest parts.
func (s *Structure) middles() []int {
	n, below := len(s.Order), s.Heights()
	tallest, second := filled(n, none), make([]int, n) // child, and the next one's height
	for j, p := range s.Parent {
		switch {
		case p == none:
		case tallest[p] == none && below[j] == below[p]-1:
			tallest[p] = j
		default:
			second[p] = max(second[p], below[j])
		}
	}
	var middles []int
	for root, p := range s.Parent {
		if p != none {
			continue
		}
		middle, least, above := root, below[root], 0
		for p, j := root, tallest[root]; j != none; p, j = j, tallest[j] {
			above = 1 + max(above, second[p])
			cut := len(s.Column(j))
			height := max(below[j]+cut, above)
			if cmp.Or(height-least, cut-len(s.Column(middle))) < 0 {
				middle, least = j, height
			}
		}
		middles = append(middles, middle)
	}
	return middles
}
