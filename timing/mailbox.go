package timing

// Mailbox passes messages, first in, first out, to the tasks of one kernel.
type Mailbox[T any] struct {
	messages         ring[T]
	capacity         int
	readers, writers waitQueue
}

// NewMailbox returns a mailbox that holds up to capacity messages. With 0 it grows as needed, and fails the world past a million.
func NewMailbox[T any](k *Kernel, name string, capacity int) *Mailbox[T] {
	if capacity < 0 {
		k.failf("mailbox %q: the capacity is %d, but cannot be negative", name, capacity)
	}
	return &Mailbox[T]{capacity: capacity, readers: newWaitQueue(k, "mailbox", name), writers: newWaitQueue(k, "room in mailbox", name)}
}

// Len returns the number of messages held.
func (m *Mailbox[T]) Len() int {
	m.readers.kernel.world.called()
	return m.messages.count
}

// TryPost adds a message, unless the mailbox is full. It may be called from anywhere.
func (m *Mailbox[T]) TryPost(message T) bool {
	switch n := m.Len(); {
	case m.capacity > 0 && n >= m.capacity:
		return false
	case m.capacity == 0 && n >= mostQueued:
		m.readers.kernel.failf("%s holds %d messages: fetch them, or give it a capacity", m.readers.name, n)
		return false
	}
	m.messages.push(message)
	m.readers.wakeOne()
	return true
}

// TryFetch takes the oldest message, if there is one. It may be called from anywhere.
func (m *Mailbox[T]) TryFetch() (message T, ok bool) {
	if m.Len() == 0 {
		return message, false
	}
	m.writers.wakeOne()
	return m.messages.pop(), true
}

// Post waits for room, and adds a message.
func (m *Mailbox[T]) Post(j *Job, message T) {
	for m.writers.approach(j) && !m.TryPost(message) {
		m.writers.wait(j.task)
	}
}

// Fetch waits for a message, and takes it.
func (m *Mailbox[T]) Fetch(j *Job) (message T) {
	for m.readers.approach(j) {
		if message, ok := m.TryFetch(); ok {
			return message
		}
		m.readers.wait(j.task)
	}
	return message
}
