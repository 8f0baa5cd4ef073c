package sweep

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MostCases bounds a sweep.
const MostCases = 10_000_000

// Axis is a parameter or an input, and the values that it takes.
type Axis struct {
	Name   string
	Values []float64
}

// ParseAxis reads NAME=FROM:TO:COUNT, which includes both ends, or NAME=A,B,C.
func ParseAxis(text string) (Axis, error) {
	name, values, found := strings.Cut(text, "=")
	axis, fields := Axis{Name: strings.TrimSpace(name)}, strings.Split(values, ":")
	if !found || axis.Name == "" || len(fields) != 1 && len(fields) != 3 {
		return axis, errors.New("write NAME=FROM:TO:COUNT or NAME=A,B,C, such as mass=1:2:11")
	}
	isRange := len(fields) == 3
	if !isRange {
		fields = strings.Split(values, ",")
	}
	for _, field := range fields {
		value, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !(math.Abs(value) <= 1e300) {
			return axis, fmt.Errorf("%.40q must be a finite number with a decimal point and no unit", field)
		}
		axis.Values = append(axis.Values, value)
	}
	if !isRange {
		return axis, nil
	}
	from, to, count := axis.Values[0], axis.Values[1], axis.Values[2]
	if count != math.Floor(count) || count < 2 || count > MostCases {
		return axis, fmt.Errorf("in FROM:TO:COUNT, the count of values must be a whole number from 2 to %d", MostCases)
	}
	axis.Values = make([]float64, int(count))
	for i := range axis.Values {
		// Dropping what is only rounding makes the third of 0.1:0.5:5 read 0.3.
		value := (from*(count-1-float64(i)) + to*float64(i)) / (count - 1)
		if math.Abs(value) < 1e-15*math.Abs(from) {
			value = 0
		}
		axis.Values[i], _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	}
	axis.Values[0], axis.Values[len(axis.Values)-1] = from, to
	return axis, nil
}

// Grid is every combination of its axes' values. The last axis changes fastest.
type Grid []Axis

// Len returns the number of cases, or a number over [MostCases].
func (g Grid) Len() int {
	count := 1.0
	for _, axis := range g {
		count = min(count*float64(len(axis.Values)), MostCases+1)
	}
	return int(count)
}

func (g Grid) at(index int) []float64 {
	values := make([]float64, len(g))
	for k := len(g) - 1; k >= 0; k-- {
		values[k], index = g[k].Values[index%len(g[k].Values)], index/len(g[k].Values)
	}
	return values
}
