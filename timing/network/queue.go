package network

// queue is a binary heap of frames, by rank and then in order of sending.
type queue []*frame

func (f *frame) before(g *frame) bool {
	return f.rank < g.rank || f.rank == g.rank && f.serial < g.serial
}

func (q *queue) push(f *frame) {
	h := append(*q, f)
	i := len(h) - 1
	for ; i > 0 && f.before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = f, h
}

// pop takes the first frame, or returns nil.
func (q *queue) pop() *frame {
	h := *q
	if len(h) == 0 {
		return nil
	}
	first, last, n := h[0], h[len(h)-1], len(h)-1
	i := 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(last) {
			break
		}
		h[i] = h[child]
	}
	h[i], *q = last, h[:n]
	return first
}

// fifo is a ring that grows as needed.
type fifo[T any] struct {
	items       []T
	head, count int
}

func (q *fifo[T]) push(item T) {
	if q.count == len(q.items) {
		grown := make([]T, max(2, 2*q.count))
		copy(grown[copy(grown, q.items[q.head:]):], q.items[:q.head])
		q.items, q.head = grown, 0
	}
	q.items[(q.head+q.count)&(len(q.items)-1)] = item
	q.count++
}

func (q *fifo[T]) pop() T {
	var item T
	item, q.items[q.head] = q.items[q.head], item
	q.head = (q.head + 1) & (len(q.items) - 1)
	q.count--
	return item
}
