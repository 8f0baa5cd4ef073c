package program

import (
	"iter"
	"math/bits"
)

// set holds small numbers, a bit for each.
type set []uint64

func newSet(size int) set { return make(set, (size+63)/64) }

func (s set) has(n int32) bool { return s[n>>6]>>(n&63)&1 != 0 }
func (s set) add(n int32)      { s[n>>6] |= 1 << (n & 63) }
func (s set) remove(n int32)   { s[n>>6] &^= 1 << (n & 63) }

// include adds the members of t, and reports whether any was new.
func (s set) include(t set) bool {
	var added uint64
	for i, word := range t {
		added |= word &^ s[i]
		s[i] |= word
	}
	return added != 0
}

func (s set) exclude(t set) {
	for i, word := range t {
		s[i] &^= word
	}
}

func (s set) members() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Slot(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
