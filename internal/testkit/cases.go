package testkit

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// Case is a model in testdata with an answer from outside this project.
type Case struct {
	Name, Model string
	// Columns names the outputs. Each row holds a time and then those.
	Columns   []string
	Rows      [][]float64
	Tolerance map[string]float64
}

// Cases returns the reference cases and then the pitfalls.
func Cases(t testing.TB) []Case {
	var all []Case
	for _, folder := range []string{Path("testdata"), Path("testdata", "pitfalls")} {
		text, err := os.ReadFile(filepath.Join(folder, "tolerances.json"))
		require.NoError(t, err)
		var tolerances map[string]map[string]float64
		require.NoError(t, json.Unmarshal(text, &tolerances))
		for _, name := range slices.Sorted(maps.Keys(tolerances)) {
			text, err := os.ReadFile(filepath.Join(folder, name+".csv"))
			require.NoError(t, err)
			header, rows := ParseCSV(t, text)
			all = append(all, Case{name, filepath.Join(folder, name+".yaml"), header[1:], rows, tolerances[name]})
		}
	}
	return all
}

// ParseCSV reads a header and rows of numbers.
func ParseCSV(t testing.TB, text []byte) (header []string, rows [][]float64) {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.NotEmpty(t, records)
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for i, field := range record {
			row[i], err = strconv.ParseFloat(field, 64)
			require.NoError(t, err)
		}
		rows = append(rows, row)
	}
	return records[0], rows
}

// Compare fails the test unless rows, shaped like the case's, are within its
// tolerances. It returns the largest error as a share of its tolerance.
func (c Case) Compare(t testing.TB, rows [][]float64) (worst float64) {
	t.Helper()
	require.Len(t, rows, len(c.Rows))
	for k, column := range c.Columns {
		for i, want := range c.Rows {
			require.InDelta(t, want[0], rows[i][0], 1e-9, "time of row %d", i)
			share := math.Abs(rows[i][k+1]-want[k+1]) / c.Tolerance[column]
			if !(share <= 1) {
				t.Errorf("%s: %s at t = %g is %g, want %g ± %g", c.Name, column, want[0], rows[i][k+1], want[k+1], c.Tolerance[column])
				return math.Inf(1)
			}
			worst = max(worst, share)
		}
	}
	return worst
}
