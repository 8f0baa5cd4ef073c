package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mbs/internal/core"
)

// The types below are flag values that refuse what is out of range while the
// command line is parsed. Each is given to cmd.Flags().Var.

// number is a flag that takes a number from least to most. Its value is zero until it is given.
type number struct {
	placeholder string
	least, most float64
	whole       bool

	value float64
	given bool
}

// seconds returns a flag for an interval of time.
func seconds() number { return number{placeholder: "S", least: 1e-15, most: 1e9} }

// count returns a flag for a whole number from 1 to most.
func count(most int) number {
	return number{placeholder: "N", least: 1, most: float64(most), whole: true}
}

func (n *number) Set(text string) error {
	value, err := parseNumber(text)
	switch {
	case err != nil:
		return err
	case value < n.least || value > n.most:
		return fmt.Errorf("it must lie between %g and %g", n.least, n.most)
	case n.whole && value != float64(int64(value)):
		return errors.New("it must be a whole number")
	}
	n.value, n.given = value, true
	return nil
}

func (n *number) Type() string { return n.placeholder }

func (n *number) String() string {
	if !n.given {
		return ""
	}
	return strconv.FormatFloat(n.value, 'g', -1, 64)
}

// or returns the value if it was given, and else fallback.
func (n *number) or(fallback float64) float64 {
	if n.given {
		return n.value
	}
	return fallback
}

// parseNumber reads a finite number.
func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err == nil && core.Finite(value):
		return value, nil
	case strings.Contains(text, ","):
		return 0, errors.New("it must be one number, with a decimal point and no comma")
	}
	return 0, errors.New("it must be a finite number without a unit, such as 0.5 or 1e-3")
}

// choice is a flag that takes one of some names. Its value is empty until it is given.
type choice struct {
	names []string
	value string
}

func oneOf(names ...string) choice { return choice{names: names} }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.names, text) {
		return fmt.Errorf("use one of %s", strings.Join(c.names, ", "))
	}
	c.value = text
	return nil
}

func (c *choice) Type() string   { return "NAME" }
func (c *choice) String() string { return c.value }

// list returns the names, for the flag's help.
func (c *choice) list() string { return strings.Join(c.names, " | ") }

// setting is a number for a name.
type setting struct {
	name  string
	value float64
}

// settings is a flag that takes NAME=VALUE any number of times.
type settings []setting

func (s *settings) Set(text string) error {
	name, digits, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return errors.New("write NAME=VALUE, such as mass=2")
	}
	value, err := parseNumber(digits)
	if err == nil {
		*s = append(*s, setting{name, value})
	}
	return err
}

func (s *settings) Type() string   { return "NAME=VALUE" }
func (s *settings) String() string { return "" }

// fileName is a flag that takes a path. An empty one, as from a shell variable
// that was never set, is refused.
type fileName string

func (f *fileName) Set(text string) error {
	if text == "" {
		return errors.New("it must name a file")
	}
	*f = fileName(text)
	return nil
}

func (f *fileName) Type() string   { return "FILE" }
func (f *fileName) String() string { return string(*f) }
