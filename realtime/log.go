package realtime

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// drainInterval is how often a log's writer looks for rows. It polls, because
	// waking it would cost the loop a lock and a system call.
	drainInterval = 10 * time.Millisecond
	mostLogValues = 1 << 27
)

// Log carries rows of numbers from a loop to a writer that may be slow, through a
// ring. It never blocks the loop: a row that finds the ring full is dropped, and counted.
type Log struct {
	ring        []float64
	width, rows int64
	// put and taken count rows. Each has one goroutine that writes it.
	put, taken, dropped atomic.Int64

	failure        atomic.Pointer[error]
	once           sync.Once
	closing, ended chan struct{}
}

// NewLog makes a ring for so many rows of width numbers each, 1 GiB at most, and
// starts a goroutine that hands them to write, in order. The slice is write's only
// during the call. After write fails, it is not called again. Call [Log.Close] at the end.
func NewLog(width, rows int, write func(row []float64) error) (*Log, error) {
	if width < 1 || rows < 1 || rows > mostLogValues/width {
		return nil, fmt.Errorf("a log cannot have %d rows of %d numbers; it holds from 1 to %d numbers in all", rows, width, mostLogValues)
	}
	if write == nil {
		return nil, errors.New("a log needs a function that writes its rows")
	}
	l := &Log{
		ring: make([]float64, width*rows), width: int64(width), rows: int64(rows),
		closing: make(chan struct{}), ended: make(chan struct{}),
	}
	for i := 0; i < len(l.ring); i += 512 {
		l.ring[i] = 1 // takes each page's first fault now, and not in the loop
	}
	go l.drain(write)
	return l, nil
}

func (l *Log) slot(n int64) []float64 {
	start := n % l.rows * l.width
	return l.ring[start : start+l.width : start+l.width]
}

// Put copies a row into the ring, and reports whether it did. A row of the wrong
// width is dropped too. Put is for one goroutine at a time, and not for after Close.
func (l *Log) Put(row ...float64) bool {
	n := l.put.Load()
	if n-l.taken.Load() == l.rows || int64(len(row)) != l.width {
		l.dropped.Add(1)
		return false
	}
	copy(l.slot(n), row)
	l.put.Store(n + 1)
	return true
}

// Dropped returns the number of rows that Put has dropped.
func (l *Log) Dropped() int64 { return l.dropped.Load() }

// Err returns the error of the writer if it has failed, without waiting.
func (l *Log) Err() error {
	if err := l.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close waits until the rows in the ring are written, and returns the writer's error.
func (l *Log) Close() error {
	l.once.Do(func() { close(l.closing) })
	<-l.ended
	return l.Err()
}

func (l *Log) drain(write func([]float64) error) {
	defer close(l.ended)
	ticker := time.NewTicker(drainInterval)
	defer ticker.Stop()
	var err error
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-l.closing:
			last = true
		}
		for n := l.taken.Load(); n < l.put.Load(); n = l.taken.Add(1) {
			if err = write(l.slot(n)); err != nil {
				l.failure.Store(&err)
				return
			}
		}
	}
}
