package flow

import "math/bits"

// queue is a set of small integers that finds its least member quickly. Each
// bit of a level says whether a word of the level before has any bit set.
type queue struct{ levels [3][]uint64 }

// reset empties the queue, and makes room for members below size.
func (q *queue) reset(size int) {
	for i := range q.levels {
		size = size/64 + 1
		q.levels[i] = Resized(q.levels[i], size)
	}
}

func (q *queue) insert(i int32) {
	q.levels[0][i>>6] |= 1 << (i & 63)
	q.levels[1][i>>12] |= 1 << (i >> 6 & 63)
	q.levels[2][i>>18] |= 1 << (i >> 12 & 63)
}

func (q *queue) remove(i int32) {
	for level := range q.levels {
		word := &q.levels[level][i>>6]
		if *word &^= 1 << (i & 63); *word != 0 {
			return
		}
		i >>= 6
	}
}

// least returns the least member, or −1.
func (q *queue) least() int32 {
	for i, word := range q.levels[2] {
		if word != 0 {
			i = i<<6 + bits.TrailingZeros64(word)
			i = i<<6 + bits.TrailingZeros64(q.levels[1][i])
			return int32(i<<6 + bits.TrailingZeros64(q.levels[0][i]))
		}
	}
	return -1
}
