package record

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// Header returns the first line of a CSV file with these columns. A name that a
// spreadsheet would take for a formula gets an apostrophe before it.
func Header(columns ...string) string {
	cells := make([]string, len(columns))
	for i, name := range columns {
		if cells[i] = name; strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
			cells[i] = "'" + name
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder does not fail
	return line.String()
}

// CSV writes rows of numbers, each with the fewest digits that read back exactly.
type CSV struct {
	out  *bufio.Writer
	line []byte
}

// NewCSV begins a file with the column t and then those named.
func NewCSV(w io.Writer, names []string) *CSV {
	c := &CSV{out: bufio.NewWriterSize(w, 1<<16)}
	_, _ = c.out.WriteString(Header(append([]string{"t"}, names...)...)) // the error stays for Row and Flush
	return c
}

// Row adds a row. It allocates only while rows grow longer.
func (c *CSV) Row(t float64, values []float64) error {
	line := strconv.AppendFloat(c.line[:0], t, 'g', -1, 64)
	for _, v := range values {
		if v == 0 {
			v = 0 // drops the sign of -0
		}
		line = strconv.AppendFloat(append(line, ','), v, 'g', -1, 64)
	}
	c.line = append(line, '\n')
	_, err := c.out.Write(c.line)
	return err
}

// Flush writes the rows that are still held, and returns the first error of all writes.
func (c *CSV) Flush() error { return c.out.Flush() }
