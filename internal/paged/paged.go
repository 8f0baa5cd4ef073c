// Package paged has a list that grows without copying, and so leaves no garbage.
package paged

const pageSize = 512

// List is a list whose elements never move. The zero List is empty.
type List[T any] struct {
	pages  []*[pageSize]T
	length int32
}

// Len returns the number of elements.
func (l *List[T]) Len() int32 { return l.length }

// At returns element i, for i below Len.
func (l *List[T]) At(i int32) *T { return &l.pages[uint32(i)/pageSize][uint32(i)%pageSize] }

// Append adds an element, and returns its index.
func (l *List[T]) Append(element T) int32 {
	*l.Extend() = element
	return l.length - 1
}

// Extend adds an element for the caller to fill; after Truncate it may not be zero.
// Filling a struct in place is quicker than building it and copying it.
func (l *List[T]) Extend() *T {
	if int(l.length) == len(l.pages)*pageSize {
		l.pages = append(l.pages, new([pageSize]T))
	}
	l.length++
	return l.At(l.length - 1)
}

// Truncate keeps the first n elements, and the memory of all.
func (l *List[T]) Truncate(n int32) { l.length = min(l.length, n) }

// Slice returns a copy of the elements, with room for some more.
func (l *List[T]) Slice(room int) []T {
	all := make([]T, l.length, int(l.length)+room)
	for start := 0; start < len(all); start += pageSize {
		copy(all[start:], l.pages[start/pageSize][:])
	}
	return all
}
