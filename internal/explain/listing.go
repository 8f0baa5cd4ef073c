package explain

import (
	"bytes"
	"strings"

	"mbs/program"
)

const (
	// longestRun bounds the lines of arithmetic in a row, so that the loops and
	// branches around them show even in a large model.
	longestRun = 200
	mostLines  = 2000
)

// listing writes an entry and the routines that it invokes.
func (r report) listing(p *program.Program, entry int) error {
	f := &filter{report: r, wanted: map[string]bool{"entry " + p.Routines[entry].Name + ":": true}}
	f.want(p, p.Routines[entry].Body)
	err := p.WriteListing(f)
	f.endRun()
	return err
}

// filter takes the listing of a whole program, and passes on the wanted routines.
type filter struct {
	report
	// wanted holds the routines' title lines.
	wanted  map[string]bool
	passing bool
	partial []byte
	// run counts the lines since the last loop or branch, and lines those of the routine that were passed on.
	run, lines, skipped int
}

func (f *filter) want(p *program.Program, body []program.Instruction) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case program.Repeat:
			f.want(p, in.Body)
		case program.When:
			f.want(p, in.Body)
		case program.Invoke:
			routine := p.Routines[in.Routine]
			if title := "routine " + routine.Name + ":"; !f.wanted[title] {
				f.wanted[title] = true
				f.want(p, routine.Body)
			}
		}
	}
}

func (f *filter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if f.partial = append(f.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			f.take(string(f.partial[:len(f.partial)-1]))
			f.partial = f.partial[:0]
		}
	}
	return len(data), nil
}

func (f *filter) take(line string) {
	if line == "" {
		return
	}
	if !strings.HasPrefix(line, " ") {
		f.endRun()
		if f.passing = f.wanted[line]; f.passing {
			f.line("\n%s", line)
		}
		if strings.HasPrefix(line, "entry ") {
			f.lines = 0 // the routines that come before it must not use up its share
		}
		return
	}
	if !f.passing {
		return
	}
	if f.lines < mostLines && isControl(line) {
		f.endRun()
	}
	if f.run++; f.run > longestRun || f.lines >= mostLines {
		f.skipped++
		return
	}
	f.lines++
	f.line("%s", line)
}

func isControl(line string) bool {
	switch word, _, _ := strings.Cut(strings.TrimLeft(line, " "), " "); word {
	case "repeat", "when", "invoke", "factor", "solve", "call":
		return true
	}
	return false
}

func (f *filter) endRun() {
	if f.skipped > 0 {
		f.line("    … and %d more lines", f.skipped)
	}
	f.run, f.skipped = 0, 0
}
