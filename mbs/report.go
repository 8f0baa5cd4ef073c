package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/mat"
)

// nameList is a flag that takes names or expressions, with commas between them, any number of times.
type nameList []string

func (l *nameList) Set(text string) error {
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && (depth == 0 || i == len(text)):
			name := strings.TrimSpace(text[start:i])
			if name == "" || slices.Contains(*l, name) {
				return errors.New("each name must be given once, with commas between them")
			}
			*l, start = append(*l, name), i+1
		}
	}
	return nil
}

func (l *nameList) Type() string   { return "NAMES" }
func (l *nameList) String() string { return strings.Join(*l, ",") }

func writeJSON(w io.Writer, report any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// byName pairs names with values.
func byName(names []string, values []float64) map[string]float64 {
	all := make(map[string]float64, len(names))
	for i, name := range names {
		all[name] = values[i] + 0 // drops the sign of -0
	}
	return all
}

// byRows returns a matrix as lists, which are empty if it has no columns.
func byRows(m *mat.Dense, rows int) [][]float64 {
	all := make([][]float64, rows)
	for i := range all {
		if all[i] = []float64{}; !m.IsEmpty() {
			all[i] = m.RawRowView(i)
		}
	}
	return all
}

// tables is a report for people, with a blank line between its tables.
type tables struct{ strings.Builder }

// add adds a table with a name for each row and column, unless it has none of either.
func (t *tables) add(title string, rows, columns []string, value func(row, column int) float64) {
	if len(rows) == 0 || len(columns) == 0 {
		return
	}
	if t.Len() > 0 {
		t.WriteString("\n")
	}
	text := fmt.Appendf(nil, "%s\t%s\n", title, strings.Join(columns, "\t"))
	for i, row := range rows {
		text = append(text, "  "+row...)
		for j := range columns {
			text = fmt.Appendf(text, "\t%.9g", value(i, j)+0)
		}
		text = append(text, '\n')
	}
	w := tabwriter.NewWriter(t, 0, 0, 2, ' ', 0)
	_, _ = w.Write(text) // a Builder does not fail
	_ = w.Flush()
}

// list adds a table of one column.
func (t *tables) list(title string, names []string, values []float64) {
	t.add(title, names, []string{"value"}, func(i, _ int) float64 { return values[i] })
}

func (t *tables) print(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}
