// Package progress shows how far a long job has come, on one line of a terminal.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	// A job shorter than delay shows nothing.
	delay, interval = time.Second, 100 * time.Millisecond
	cells           = 24
)

// Bar is a progress bar, for one goroutine at a time. A nil Bar shows nothing.
type Bar struct {
	out     io.Writer
	elapsed func() time.Duration
	due     time.Duration
	// shown is the length of the line on the screen.
	shown int
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// New starts a bar on w, or returns nil if that is no terminal.
func New(w io.Writer) *Bar {
	if !IsTerminal(w) {
		return nil
	}
	start := time.Now()
	return &Bar{out: w, elapsed: func() time.Duration { return time.Since(start) }, due: delay}
}

// Show reports the share of the job that is done, from 0 to 1. It reads the
// clock, and draws at most ten times a second.
func (b *Bar) Show(share float64) {
	if b == nil || !(share > 0) {
		return
	}
	now := b.elapsed()
	if now < b.due {
		return
	}
	b.due, share = now+interval, min(share, 1)
	full := int(share * cells)
	b.draw(fmt.Sprintf("[%s%s] %3d%%  %s left",
		strings.Repeat("#", full), strings.Repeat("-", cells-full), int(100*share), roughly(now.Seconds()*(1-share)/share)))
}

// Clear removes the bar from the screen.
func (b *Bar) Clear() {
	if b != nil && b.shown > 0 {
		b.draw("")
	}
}

// draw needs no escape codes, so any terminal will do.
func (b *Bar) draw(line string) {
	_, _ = fmt.Fprintf(b.out, "\r%-*s\r", b.shown, line) // a job does not fail for its bar
	b.shown = len(line)
}

func roughly(seconds float64) string {
	switch {
	case seconds < 100:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 100*60:
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f h", seconds/3600)
}
