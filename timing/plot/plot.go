// Package plot draws a [timing.Recording] as PNG or SVG: schedules of kernels and networks, and responses, on one axis of time.
package plot

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"mbs/internal/outfile"
	"mbs/timing"
)

const (
	mostPanels = 16
	mostRows   = 200 // in a figure
	width      = 8 * vg.Inch
	// columns is twice the pixels across a figure. What is finer than that is merged.
	columns = 2400
)

var inks = []color.RGBA{
	{0x2f, 0x6f, 0xc2, 255}, {0xd9, 0x7f, 0x12, 255}, {0x1f, 0x94, 0x74, 255}, {0xcf, 0x4a, 0x45, 255},
	{0x7a, 0x5b, 0xc4, 255}, {0x8c, 0x5a, 0x3c, 255}, {0xc9, 0x5b, 0xa8, 255}, {0x55, 0x55, 0x55, 255},
}

// Figure is a stack of panels.
type Figure struct {
	Title string
	// From and To bound the time shown. If To is 0, it is the end of the rows.
	From, To time.Duration
	Panels   []Panel
}

// Panel is a [Schedule], a [Response] or [Points].
type Panel struct {
	label       string
	rows        []timing.Row
	lanes, dots bool
}

// Schedule has a lane for each of the rows that has states or marks, such as tasks or a network's nodes.
// A state is a bar, and a mark is a tick above it, each in its label's colour.
func Schedule(label string, rows ...timing.Row) Panel {
	p := Panel{label: label, lanes: true}
	for _, row := range rows {
		if len(row.Spans)+len(row.Marks) > 0 {
			p.rows = append(p.rows, row)
		}
	}
	return p
}

// Response has a curve for each of the rows that has values.
func Response(label string, rows ...timing.Row) Panel {
	p := Panel{label: label}
	for _, row := range rows {
		if len(row.Samples) > 0 {
			p.rows = append(p.rows, row)
		}
	}
	return p
}

// Points is a [Response] with a dot for each value and no line, for values that belong to events, such as latencies.
func Points(label string, rows ...timing.Row) Panel {
	p := Response(label, rows...)
	p.dots = true
	return p
}

// Save writes a .png or .svg file, complete or not at all.
func (f Figure) Save(path string) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return outfile.Write(path, f.WritePNG)
	case ".svg":
		return outfile.Write(path, f.WriteSVG)
	}
	return fmt.Errorf("%s: a figure's name must end in .png or .svg", path)
}

// WritePNG draws the figure 1200 pixels wide.
func (f Figure) WritePNG(w io.Writer) error {
	return f.write(w, func(height vg.Length) vg.CanvasWriterTo {
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(150))}
	})
}

// WriteSVG draws the figure 8 inches wide.
func (f Figure) WriteSVG(w io.Writer) error {
	return f.write(w, func(height vg.Length) vg.CanvasWriterTo { return vgsvg.New(width, height) })
}

// check also finds the end of the time shown.
func (f *Figure) check() error {
	rows, end := 0, time.Duration(0)
	for _, p := range f.Panels {
		rows += len(p.rows)
		for _, row := range p.rows {
			if n := len(row.Spans); p.lanes && n > 0 {
				end = max(end, row.Spans[n-1].End)
			}
			if n := len(row.Marks); p.lanes && n > 0 {
				end = max(end, row.Marks[n-1].Time)
			}
			if !p.lanes {
				end = max(end, row.Samples[len(row.Samples)-1].Time)
			}
		}
	}
	if f.To == 0 {
		f.To = end
	}
	switch {
	case rows == 0:
		return errors.New("the figure has nothing to draw: check the tracks' names, and call Record before the run")
	case len(f.Panels) > mostPanels || rows > mostRows:
		return fmt.Errorf("the figure has %d panels and %d rows, but at most %d and %d fit: stream a trace instead", len(f.Panels), rows, mostPanels, mostRows)
	case f.From < 0 || f.To <= f.From:
		return fmt.Errorf("the figure cannot run from %v to %v", f.From, f.To)
	}
	return nil
}

func (p Panel) height() vg.Length {
	if p.lanes {
		return 44 + 18*vg.Length(max(len(p.rows), 2))
	}
	return 140
}

func (f Figure) write(w io.Writer, newCanvas func(height vg.Length) vg.CanvasWriterTo) error {
	if err := f.check(); err != nil {
		return err
	}
	const margin, titleHeight, labelHeight = 10, 18, 14
	plots, heights := make([]*gonum.Plot, len(f.Panels)), make([]vg.Length, len(f.Panels))
	total := vg.Length(2*margin + titleHeight + labelHeight)
	for i, p := range f.Panels {
		plots[i], heights[i] = p.plot(f.From, f.To), p.height()
		total += heights[i]
	}
	last := len(plots) - 1
	plots[0].Title.Text, plots[last].X.Label.Text = printable(f.Title, 100), "time (s)"
	heights[0] += titleHeight
	heights[last] += labelHeight

	canvas := newCanvas(total)
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)
	var left vg.Length // of the data, the same in all panels
	for _, p := range plots {
		left = max(left, p.DataCanvas(page).Min.X)
	}
	for i, p := range plots {
		area := page
		area.Min.X += left - p.DataCanvas(page).Min.X
		area.Min.Y = area.Max.Y - heights[i]
		p.Draw(draw.Crop(area, 0, 0, 0, -6))
		page.Max.Y = area.Min.Y
	}
	_, err := canvas.WriteTo(w)
	return err
}

func (p Panel) plot(from, to time.Duration) *gonum.Plot {
	g := gonum.New()
	g.Y.Label.Text = printable(p.label, 24)
	g.Title.TextStyle.Font.Variant = "Sans"
	for _, axis := range []*gonum.Axis{&g.X, &g.Y} {
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size, axis.Tick.Length = 10, 8, 4
		axis.Tick.Marker = gonum.TickerFunc(roundTicks)
	}
	g.X.Min, g.X.Max = from.Seconds(), to.Seconds()
	if p.lanes {
		addLanes(g, p.rows, from, to)
	} else {
		addCurves(g, p.rows, from, to, p.dots)
	}
	if len(p.rows) == 0 {
		g.Add(&key{[]keyEntry{{label: "nothing was recorded: check the tracks' names", ink: color.White}}})
	}
	return g
}

// roundTicks labels at most 8 evenly spaced round numbers. Those of gonum often leave out 0.
func roundTicks(low, high float64) (ticks []gonum.Tick) {
	decade := math.Pow(10, math.Floor(math.Log10(high-low))-1)
	steps := []float64{decade, 2 * decade, 5 * decade, 10 * decade, 20 * decade}
	step := steps[max(slices.IndexFunc(steps, func(s float64) bool { return high-low < 8*s }), 0)]
	for i := range 8 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, gonum.Tick{Value: value, Label: fmt.Sprintf("%.12g", value)})
		}
	}
	return ticks
}

// printable returns a short text that XML can hold.
func printable(text string, most int) string {
	letters := []rune(text)
	if len(letters) > most {
		letters = append(letters[:most-1], '…')
	}
	for i, r := range letters {
		if !unicode.IsPrint(r) {
			letters[i] = ' '
		}
	}
	return string(letters)
}

// key is a legend in one line along the top of a panel, where room is left for it.
type key struct{ entries []keyEntry }

type keyEntry struct {
	label string
	ink   color.Color
	width vg.Length // of its swatch
}

const keyHeight = 12

func (k *key) add(label string, ink color.Color) { k.addSwatch(label, ink, 8) }

func (k *key) addSwatch(label string, ink color.Color, width vg.Length) {
	k.entries = append(k.entries, keyEntry{printable(label, 24), ink, width})
}

func (k *key) Plot(c draw.Canvas, g *gonum.Plot) {
	style := g.X.Tick.Label
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	x, y := c.Min.X, c.Max.Y-keyHeight/3
	for _, e := range k.entries {
		if x+style.Width(e.label)+24 > c.Max.X {
			c.FillText(style, vg.Point{X: x, Y: y}, "…")
			return
		}
		fill(c, e.ink, x, y-3, x+e.width, y+3)
		c.FillText(style, vg.Point{X: x + e.width + 3, Y: y}, e.label)
		x += e.width + style.Width(e.label) + 14
	}
}

func fill(c draw.Canvas, ink color.Color, left, bottom, right, top vg.Length) {
	c.SetColor(ink)
	c.Fill(vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}.Path())
}
