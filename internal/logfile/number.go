package logfile

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// style is how a log writes its numbers.
type style struct {
	// point and comma say that some number can only have that decimal mark.
	point, comma bool
	// semicolons go with decimal commas.
	semicolons bool
}

var (
	// tidy takes out typographic minus signs, and blanks or apostrophes between digits.
	tidy = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", " ", "'", " ")
	// grouped matches the whole part of a number with marks for thousands.
	grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([., ]\d{3})+$`)
	numeric = regexp.MustCompile(`^[-+]?[\d., ]*\d[\d., ]*([eE][-+]?\d+)?$`)
	missing = []string{"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "—"}

	errNumber    = errors.New("is no number; write it without a unit, or leave it empty if it is missing")
	errAmbiguous = errors.New("may have a decimal comma or a comma for thousands; save the log with decimal points and no grouping")
	errMixed     = errors.New("is written unlike other numbers of the log, which has both decimal points and decimal commas; use one kind")
)

func clean(cell string) string { return strings.TrimSpace(tidy.Replace(cell)) }

// findStyle looks for numbers whose decimal mark is beyond doubt.
func findStyle(t *table) style {
	s := style{semicolons: t.separator == ';'}
	for _, cells := range t.rows() {
		if t.time >= len(cells) || !looksLikeTime(cells[t.time]) {
			continue
		}
		for _, cell := range cells {
			last := strings.LastIndexAny(cell, ".,")
			if last < 0 || cell[last] == '.' && s.point || cell[last] == ',' && s.comma {
				continue
			}
			mark := cell[last : last+1]
			alone := !strings.ContainsAny(cell[:last], ".,")
			if cell = clean(cell); numeric.MatchString(cell) && strings.Count(cell, mark) == 1 && (!alone || !grouped.MatchString(cell)) {
				s.point, s.comma = s.point || mark == ".", s.comma || mark == ","
			}
		}
	}
	return s
}

// number reads a cell. A missing sample is NaN.
func (s style) number(cell string) (float64, error) {
	if x, err := strconv.ParseFloat(cell, 64); err == nil && !s.comma && !math.IsInf(x, 0) && !strings.ContainsAny(cell, "xX_") {
		return x, nil
	}
	if cell = clean(cell); slices.Contains(missing, strings.ToLower(cell)) {
		return math.NaN(), nil
	}
	if !numeric.MatchString(cell) {
		return 0, errNumber
	}
	mark := "."
	switch hasComma := strings.Contains(cell, ","); {
	case s.point && s.comma && hasComma:
		return 0, errMixed
	case !s.point && (s.comma || hasComma && s.semicolons):
		mark = ","
	case !s.point && hasComma:
		return 0, errAmbiguous
	}
	whole, fraction, split := strings.Cut(cell, mark)
	if grouped.MatchString(whole) {
		whole = strings.NewReplacer(".", "", ",", "", " ", "").Replace(whole)
	}
	if split {
		whole += "." + fraction
	}
	x, err := strconv.ParseFloat(whole, 64)
	if err != nil {
		return 0, errNumber
	}
	return x, nil
}

// layouts are the dates and times of day that a log may have. Seconds may have a fraction.
var layouts = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006/01/02 15:04:05", time.TimeOnly}

func instant(cell string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, cell); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func looksLikeTime(cell string) bool {
	if strings.Contains(cell, ":") {
		_, ok := instant(cell)
		return ok
	}
	if x, err := strconv.ParseFloat(cell, 64); err == nil {
		return !math.IsNaN(x)
	}
	return numeric.MatchString(clean(cell))
}

// clock reads times: numbers, or instants as seconds from the first.
type clock struct {
	dated, counted bool
	first          time.Time
}

func (c *clock) read(cell string, s style) (float64, error) {
	dated := strings.Contains(cell, ":")
	if dated && c.counted || !dated && c.dated {
		return 0, errors.New("is written unlike the times before it")
	}
	if !dated {
		c.counted = true
		return s.number(cell)
	}
	t, _ := instant(cell)
	if !c.dated {
		c.dated, c.first = true, t
	}
	return t.Sub(c.first).Seconds(), nil
}
