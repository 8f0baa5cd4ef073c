package timing

import "time"

// mostQueued bounds a backlog's entries, and a mailbox's messages.
const mostQueued = 1 << 20

// ring is a queue that grows only when it is full.
type ring[T any] struct {
	items        []T
	first, count int
}

func (r *ring[T]) at(i int) *T { return &r.items[(r.first+i)&(len(r.items)-1)] }

func (r *ring[T]) push(item T) {
	if r.count == len(r.items) {
		items := make([]T, max(2*r.count, 2))
		for i := range r.count {
			items[i] = *r.at(i)
		}
		r.items, r.first = items, 0
	}
	*r.at(r.count) = item
	r.count++
}

func (r *ring[T]) pop() (item T) {
	item, *r.at(0) = *r.at(0), item
	r.first = (r.first + 1) & (len(r.items) - 1)
	r.count--
	return item
}

// backlog holds the jobs that wait behind a task's present one. Evenly spaced arrivals share an entry,
// so an overloaded periodic task does not fill the memory.
type backlog struct{ ring[arrivals] }

// arrivals are jobs at start + i·gap for i below count, with one relative deadline.
type arrivals struct {
	start, gap, deadline time.Duration
	count                int64
}

func (b *backlog) push(at, deadline time.Duration) bool {
	if b.count > 0 {
		last := b.at(b.count - 1)
		if last.count == 1 {
			last.gap = at - last.start
		}
		if last.deadline == deadline && at == last.start+time.Duration(last.count)*last.gap {
			last.count++
			return true
		}
	}
	b.ring.push(arrivals{start: at, deadline: deadline, count: 1})
	return b.count <= mostQueued
}

func (b *backlog) pop() (at, deadline time.Duration, ok bool) {
	if b.count == 0 {
		return 0, 0, false
	}
	first := b.at(0)
	at, deadline = first.start, first.deadline
	first.start += first.gap
	if first.count--; first.count == 0 {
		b.ring.pop()
	}
	return at, deadline, true
}

// overdue counts the jobs whose deadline lies before now.
func (b *backlog) overdue(now time.Duration) (n int64) {
	for i := range b.count {
		a := b.at(i)
		switch late := now - a.start - a.deadline; {
		case late <= 0:
		case a.gap <= 0:
			n += a.count
		default:
			n += min(a.count, int64((late-1)/a.gap)+1)
		}
	}
	return n
}
