package logfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
)

const (
	// mostPreamble bounds the lines above the header, and longestHeader its bytes.
	mostPreamble, longestHeader = 200, 1 << 20
	// spaces stands for a separator of any run of blanks.
	spaces = ' '
)

// table is the text of a log from its header on.
type table struct {
	separator rune
	header    []string
	// time is the number of the column of times.
	time int
	// body follows the header, which is on line number line.
	body []byte
	line int
}

// findTable looks for the first line that has a heading for time, with times under it.
func findTable(text []byte) (*table, error) {
	var empty *table
	for number := 1; len(text) > 0 && number <= mostPreamble; number++ {
		var line []byte
		if line, text, _ = bytes.Cut(text, []byte("\n")); len(line) > longestHeader {
			return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", number, longestHeader)
		}
		for _, separator := range []rune{'\t', ';', ',', '|', spaces} {
			t := &table{separator: separator, body: bytes.TrimLeft(line, "#% ")}
			for _, cells := range t.rows() {
				t.header = slices.Clone(cells)
			}
			t.body, t.line, t.time = text, number, timeColumn(t.header)
			if len(t.header) < 2 || t.time < 0 {
				continue
			}
			if t.hasTimes() {
				return t, nil
			}
			if empty == nil {
				empty = t
			}
		}
	}
	if empty != nil {
		return nil, fmt.Errorf("no times follow the header on line %d; write them in seconds, or as 2024-01-31 12:00:00.5", empty.line)
	}
	return nil, errors.New(`no header was found; the log needs a line that names its columns, with "t" or "time" among them, as in: t,torque`)
}

// hasTimes reports whether a time comes soon, after a row of units at most, and no other header before it.
func (t *table) hasTimes() bool {
	left := 3
	for _, cells := range t.rows() {
		if t.time < len(cells) && looksLikeTime(cells[t.time]) {
			return true
		}
		if left--; left == 0 || timeColumn(cells) >= 0 && !slices.Equal(cells, t.header) {
			break
		}
	}
	return false
}

// rows yields line numbers and trimmed cells, without comments and blank rows. The
// cells last until the next row.
func (t *table) rows() iter.Seq2[int, []string] {
	if t.separator == spaces {
		return t.spacedRows
	}
	return func(yield func(int, []string) bool) {
		r := csv.NewReader(bytes.NewReader(t.body))
		r.Comma, r.Comment, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = t.separator, '#', -1, true, true
		r.TrimLeadingSpace = t.separator != '\t'
		// With lazy quotes and any number of fields, only the end stops the reader.
		for cells, err := r.Read(); err != io.EOF && len(cells) > 0; cells, err = r.Read() {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			for len(cells) > 0 && cells[len(cells)-1] == "" {
				cells = cells[:len(cells)-1]
			}
			if line, _ := r.FieldPos(0); len(cells) > 0 && !yield(t.line+line, cells) {
				return
			}
		}
	}
}

func (t *table) spacedRows(yield func(int, []string) bool) {
	number := t.line
	var cells []string
	for line := range bytes.Lines(t.body) {
		number, cells = number+1, cells[:0]
		joined := false
		for field := range strings.FieldsSeq(string(line)) {
			// A unit in brackets belongs to the name before it.
			if last := len(cells) - 1; t.header == nil && last >= 0 && !joined && strings.ContainsAny(field[:1], "([") {
				cells[last], joined = cells[last]+" "+field, true
			} else {
				cells, joined = append(cells, strings.Trim(field, `"`)), false
			}
		}
		if len(cells) > 0 && !strings.HasPrefix(cells[0], "#") && !yield(number, cells) {
			return
		}
	}
}

// heading splits "angle (deg)", "angle [deg]" or "angle/deg" into a name and a unit.
func heading(text string) (name, unit string) {
	for _, brackets := range []string{"()", "[]"} {
		if open := strings.LastIndexByte(text, brackets[0]); open >= 0 && text[len(text)-1] == brackets[1] {
			return strings.TrimSpace(text[:open]), strings.TrimSpace(text[open+1 : len(text)-1])
		}
	}
	// A slash may also part a path, as in "imu/x", so only a known unit counts.
	if name, unit, _ := strings.Cut(text, "/"); name != "" && strings.ContainsFunc(unit, unicode.IsLetter) {
		if _, known := toSI(unit); known {
			return strings.TrimSpace(name), strings.TrimSpace(unit)
		}
	}
	return text, ""
}

// timeColumn returns the column with the likeliest heading for time, or -1.
func timeColumn(header []string) int {
	for _, is := range []func(string) bool{
		func(name string) bool { return name == "t" },
		func(name string) bool { return strings.EqualFold(name, "time") },
		func(name string) bool { _, ok := timeHeading(name); return ok },
	} {
		if i := slices.IndexFunc(header, func(text string) bool { name, _ := heading(text); return is(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// timeHeading reports whether a name stands for time, and returns the unit in one such as time_ms.
func timeHeading(name string) (unit string, ok bool) {
	name = strings.ToLower(name)
	if i := strings.LastIndexAny(name, "_/ "); i > 0 && secondsIn[name[i+1:]] != 0 {
		name, unit = strings.TrimSpace(name[:i]), name[i+1:]
	}
	return unit, slices.Contains([]string{"t", "time", "timestamp", "seconds", "datetime", "elapsed"}, name)
}
