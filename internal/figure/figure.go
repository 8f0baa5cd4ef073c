// Package figure draws curves, one above another, as PNG or SVG.
package figure

import (
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	// MostCurves is as many as fit a figure.
	MostCurves = 24
	// Largest bounds the size of what is drawn, since ticks are found by squaring.
	Largest = 1e100
	// buckets is twice the pixels across a figure.
	buckets = 2400
)

// Series is a column of numbers. A point with NaN, or beyond [Largest], is left out.
type Series struct {
	Name   string
	Values []float64
}

// Figure has a panel for each of Y against X. All have the same length.
type Figure struct {
	Title string
	X     Series
	Y     []Series
}

var (
	inks = []color.RGBA{{0x2f, 0x6f, 0xc2, 255}, {0xd9, 0x7f, 0x12, 255}, {0x1f, 0x94, 0x74, 255}, {0xcf, 0x4a, 0x45, 255}, {0x7a, 0x5b, 0xc4, 255}}
	rule = color.Gray{Y: 0xe4}
)

// WritePNG draws the figure 1200 pixels wide.
func (f Figure) WritePNG(w io.Writer) error {
	return f.write(w, vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(f.size()), vgimg.UseDPI(150))})
}

// WriteSVG draws the figure 8 inches wide.
func (f Figure) WriteSVG(w io.Writer) error { return f.write(w, vgsvg.New(f.size())) }

func (f Figure) size() (width, height vg.Length) {
	return 8 * vg.Inch, max(4.5, 0.5+1.6*vg.Length(len(f.Y))) * vg.Inch
}

func (f Figure) write(w io.Writer, canvas vg.CanvasWriterTo) error {
	panels := make([][]*plot.Plot, len(f.Y))
	left, right := math.Inf(1), math.Inf(-1)
	for i, y := range f.Y {
		p := newPanel(thin(f.X.Values, y.Values), inks[i%len(inks)])
		p.Y.Label.Text = printable(y.Name, 28)
		panels[i], left, right = []*plot.Plot{p}, min(left, p.X.Min), max(right, p.X.Max)
	}
	for _, row := range panels {
		row[0].X.Min, row[0].X.Max = widen(left, right)
		row[0].Y.Min, row[0].Y.Max = widen(row[0].Y.Min, row[0].Y.Max)
	}
	panels[0][0].Title.Text, panels[len(panels)-1][0].X.Label.Text = printable(f.Title, 100), printable(f.X.Name, 100)

	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := draw.Tiles{Rows: len(panels), Cols: 1, PadY: 8, PadTop: 10, PadBottom: 10, PadLeft: 10, PadRight: 16}
	for i, row := range plot.Align(panels, tiles, page) {
		panels[i][0].Draw(row[0])
	}
	_, err := canvas.WriteTo(w)
	return err
}

func newPanel(points plotter.XYs, ink color.Color) *plot.Plot {
	p, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = rule, rule
	p.Add(grid)
	p.Title.TextStyle.Font.Variant = "Sans"
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = 10, 8
		axis.Tick.Marker, axis.Tick.Length = plot.TickerFunc(ticks), 4
	}
	if len(points) > 0 {
		p.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 1}})
	}
	if len(points) > 0 && len(points) <= 40 {
		p.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2, Shape: draw.CircleGlyph{}}})
	}
	return p
}

// ticks marks the multiples of 1, 2 or 5 times a power of ten.
func ticks(low, high float64) (all []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	for k := math.Ceil(low / step); k*step <= high; k++ {
		all = append(all, plot.Tick{Value: k * step, Label: strconv.FormatFloat(k*step+0, 'g', 12, 64)})
	}
	return all
}

// widen returns a range that rounding does not blur.
func widen(low, high float64) (float64, float64) {
	if low > high {
		return -1, 1
	}
	if size := max(math.Abs(low), math.Abs(high)); size < 1/Largest {
		return -1, 1
	} else if high-low < 1e-9*size {
		return low - 1e-3*size, high + 1e-3*size
	}
	return low, high
}

// printable returns a short text that XML can hold.
func printable(text string, most int) string {
	letters := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text))
	if len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return string(letters)
}

// thin returns the points that can be drawn. Of a long curve it keeps the ends, and
// the extremes in x and y of each stretch, so that no peak is lost.
func thin(x, y []float64) (points plotter.XYs) {
	stride := len(x)/buckets + 1
	for start := 0; start < len(x); start += stride {
		var kept []int
		for i := start; i < min(start+stride, len(x)); i++ {
			if !(math.Abs(x[i]) <= Largest && math.Abs(y[i]) <= Largest) {
				continue
			}
			if kept == nil {
				kept = []int{i, i, i, i, i, i}
			}
			for k, better := range [...]bool{x[i] < x[kept[0]], x[i] > x[kept[1]], y[i] < y[kept[2]], y[i] > y[kept[3]], true} {
				if better {
					kept[k] = i
				}
			}
		}
		slices.Sort(kept)
		for _, i := range slices.Compact(kept) {
			points = append(points, plotter.XY{X: x[i], Y: y[i]})
		}
	}
	return points
}
