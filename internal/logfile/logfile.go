// Package logfile reads tables of samples over time, as loggers, scripts and
// spreadsheets save them. docs/analysis.md lists the forms that it takes.
package logfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mbs/internal/textfile"
)

// The limits of a log.
const (
	MostBytes   = 512 << 20
	MostColumns = 10_000
	MostCells   = 100_000_000
)

// Log is a table of samples.
type Log struct {
	// Path names the log in messages.
	Path string
	// Time is in s, and never falls. It has at least one element.
	Time []float64
	// Notes say what was skipped, shifted or converted, for the user to see.
	Notes []string

	columns []column
}

type column struct {
	// header is the whole heading. name and unit are its parts, as in "angle (deg)".
	header, name, unit string
	// below is the unit in a row of units.
	below  string
	values []float64
	// err is about the first cell that is no number. It counts only if the column is used.
	err  error
	used bool
}

// Read reads a file. Errors name it, and the line.
func Read(path string) (*Log, error) {
	text, err := textfile.Read(path, MostBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

// Parse is like [Read] for a file's content.
func Parse(path string, data []byte) (*Log, error) {
	text, err := textfile.Decode(data, MostBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parse(path, text)
}

// Series returns the column of a name, in SI units and with NaN for a missing
// sample, or nil if there is none. Case counts only if it must.
func (l *Log) Series(name string) ([]float64, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var found *column
		for i := range l.columns {
			if c := &l.columns[i]; same(c.header, name) || same(c.name, name) {
				if found != nil {
					return nil, fmt.Errorf("%s: the columns %q and %q could both be %q; remove or rename one", l.Path, found.header, c.header, name)
				}
				found = c
			}
		}
		if found != nil {
			return l.use(found, same(found.header, name))
		}
	}
	return nil, nil
}

// Select returns the series of those names that the log has. A column that is
// exactly one name is not taken for another that differs in case.
func (l *Log) Select(names []string) (map[string][]float64, error) {
	exact := func(name string) bool {
		return slices.ContainsFunc(l.columns, func(c column) bool { return c.header == name || c.name == name })
	}
	all := map[string][]float64{}
	for _, name := range names {
		values, err := l.Series(name)
		if values == nil && err == nil || !exact(name) &&
			slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) && exact(other) }) {
			continue
		}
		if err != nil {
			return nil, err
		}
		all[name] = values
	}
	return all, nil
}

func (l *Log) use(c *column, whole bool) ([]float64, error) {
	if c.err != nil {
		return nil, c.err
	}
	unit := c.below
	if !whole && c.unit != "" {
		unit = c.unit
	}
	factor, known := toSI(unit)
	if !c.used && !known {
		l.note("the unit %q of column %q is not known, so its values are taken as they are", unit, c.header)
	} else if !c.used && factor != 1 {
		l.note("column %q is converted from %s to SI units", c.header, unit)
	}
	c.used = true
	values := slices.Clone(c.values)
	for i := range values {
		if values[i] *= factor; math.IsInf(values[i], 0) {
			return nil, fmt.Errorf("%s: column %q holds a value that is too large", l.Path, c.header)
		}
	}
	return values, nil
}

// Unused returns the headings of the columns that no one has asked for.
func (l *Log) Unused() (headers []string) {
	for _, c := range l.columns {
		if !c.used && c.header != "" {
			headers = append(headers, c.header)
		}
	}
	return headers
}

func (l *Log) note(format string, arguments ...any) {
	l.Notes = append(l.Notes, l.Path+": "+fmt.Sprintf(format, arguments...))
}
