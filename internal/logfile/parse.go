package logfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

func parse(path string, text []byte) (*Log, error) {
	t, err := findTable(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(t.header) > MostColumns {
		return nil, fmt.Errorf("%s:%d: there are %d columns, over the limit of %d", path, t.line, len(t.header), MostColumns)
	}
	l := &Log{Path: path}
	for _, header := range t.header {
		// An apostrophe keeps a spreadsheet from taking a name for a formula.
		c := column{header: strings.TrimPrefix(header, "'")}
		c.name, c.unit = heading(c.header)
		l.columns = append(l.columns, c)
	}
	lines, err := l.fill(t)
	if err != nil {
		return nil, err
	}
	clock := l.columns[t.time]
	l.columns = slices.Delete(l.columns, t.time, t.time+1)
	if err := l.setTime(clock, lines); err != nil {
		return nil, err
	}
	return l, nil
}

// fill reads the rows into the columns, and returns the line of each.
func (l *Log) fill(t *table) (lines []int, err error) {
	var (
		style = findStyle(t)
		clock clock
		stray error // about a row without a time, which only a footer may be
	)
	for line, cells := range t.rows() {
		text := ""
		if t.time < len(cells) {
			text = cells[t.time]
		}
		switch {
		case swallowsRows(cells, t.separator):
			return nil, fmt.Errorf("%s:%d: a quotation mark is not closed", l.Path, line)
		case slices.Equal(cells, t.header):
			continue
		case lines == nil && !looksLikeTime(text) && areUnits(cells):
			for i, cell := range cells[:min(len(cells), len(l.columns))] {
				l.columns[i].below = cmp.Or(l.columns[i].below, strings.Trim(cell, "()[]"))
			}
			continue
		case !looksLikeTime(text):
			stray = cmp.Or(stray, fmt.Errorf("%s:%d: %.40q is no time", l.Path, line, text))
			continue
		case stray != nil:
			return nil, fmt.Errorf("%w; correct or remove that row", stray)
		case len(cells) > len(l.columns) || t.separator == spaces && len(cells) < len(l.columns):
			return nil, fmt.Errorf("%s:%d: the row has %d values and the header %d names; "+
				"if the numbers have decimal commas, separate them with semicolons", l.Path, line, len(cells), len(l.columns))
		case (len(lines)+1)*len(l.columns) > MostCells:
			return nil, fmt.Errorf("%s:%d: the log is over the limit of %d values", l.Path, line, MostCells)
		}
		lines = append(lines, line)
		for i := range l.columns {
			c, value, fault := &l.columns[i], math.NaN(), error(nil)
			if i == t.time {
				value, fault = clock.read(text, style)
			} else if i < len(cells) && c.err == nil {
				value, fault = style.number(cells[i])
			}
			if c.values = append(c.values, value); fault != nil && c.err == nil {
				c.err = fmt.Errorf("%s:%d: column %.80q: %.40q %w", l.Path, line, c.header, cells[i], fault)
			}
		}
	}
	if stray != nil {
		l.Notes = append(l.Notes, stray.Error()+", so the log ends before it")
	}
	if c := &l.columns[t.time]; clock.dated {
		c.name, c.unit, c.below = "t", "", ""
	}
	return lines, nil
}

// areUnits reports whether a row has no number, other than a 1 that stands for no unit.
func areUnits(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "1" && looksLikeTime(cell) })
}

// swallowsRows reports whether a cell runs on over a line that starts like a row of numbers.
func swallowsRows(cells []string, separator rune) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		_, next, _ := strings.Cut(cell, "\n")
		first, _, several := strings.Cut(next, string(separator))
		return several && looksLikeTime(first)
	})
}

func (l *Log) setTime(c column, lines []int) error {
	if c.err != nil {
		return c.err
	}
	if len(lines) == 0 {
		return fmt.Errorf("%s: the log has no rows", l.Path)
	}
	suffix, _ := timeHeading(c.name)
	unit := cmp.Or(c.unit, suffix, strings.Trim(c.below, "-"), unstatedUnit(c.values[0]))
	factor := secondsIn[strings.ToLower(unit)]
	if factor == 0 {
		return fmt.Errorf("%s: the unit of time %.40q is not known; use s, ms, us, ns, min or h", l.Path, unit)
	}
	l.Time = c.values
	if last := len(l.Time) - 1; l.Time[last] < l.Time[0] && slices.IsSortedFunc(l.Time, func(a, b float64) int { return cmp.Compare(b, a) }) {
		slices.Reverse(l.Time)
		for _, c := range l.columns {
			slices.Reverse(c.values)
		}
	}
	for i := 1; i < len(l.Time); i++ {
		if l.Time[i] < l.Time[i-1] {
			return fmt.Errorf("%s:%d: the time goes back from %g to %g; sort the rows, or split the log", l.Path, lines[i], l.Time[i-1], l.Time[i])
		}
	}
	start, span := 0.0, l.Time[len(l.Time)-1]-l.Time[0]
	if span > 0 && l.Time[0] > lateStart*span {
		start = l.Time[0]
		l.note("its times begin at %.15g %s, which is taken for t = 0", start, unit)
	}
	for i, t := range l.Time {
		if factor < 1 {
			l.Time[i] = (t - start) / math.Round(1/factor) // 300 ms is then 0.3 s exactly
		} else if l.Time[i] = (t - start) * factor; math.IsInf(l.Time[i], 0) {
			return fmt.Errorf("%s:%d: the time is too large", l.Path, lines[i])
		}
	}
	return nil
}

// unstatedUnit returns the unit of times that name none. It is the second, unless the first
// is a count since 1970, in a finer unit, that falls between the years 2001 and 2096.
func unstatedUnit(first float64) string {
	for _, unit := range []string{"ms", "us", "ns"} {
		if seconds := first * secondsIn[unit]; seconds >= 1e9 && seconds < 4e9 {
			return unit
		}
	}
	return "s"
}

// lateStart is how many times its own length a log must begin after zero, for its
// times to be those of a clock that was already running.
const lateStart = 10
