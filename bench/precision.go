package main

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const plotName = "work-precision.png"

// A curve ends at this tip error in m, or at this time in s.
const finestError, longestPass = 1e-7, 0.05

// A curve is what accuracy costs a contender.
type curve struct {
	name    string
	results []result
}

func (b *bench) precision() error {
	methods := ours()
	curves := trace(slices.Concat([]*contender{methods[0], methods[len(methods)-1]}, b.guests, b.peers))
	if err := drawCurves(b.plot, curves); err != nil {
		return err
	}
	log.Print("drew ", b.plot)
	b.section("Work and precision, N = 2", paragraph("![Processor time against tip error]("+plotName+")"))
	return nil
}

// trace halves the step for all contenders in turn. A peer also runs at each of its tuned settings.
func trace(contenders []*contender) []curve {
	curves, ended := make([]curve, len(contenders)), make([]bool, len(contenders))
	for k := 1; k <= mostPerSample; k *= 2 {
		for i, c := range contenders {
			if !ended[i] {
				t := fourBar(2).at(k)
				t.Budget = roundBudget
				r := c.entrant(t)
				curves[i].results, ended[i] = append(curves[i].results, r), r.TipError < finestError || r.Seconds > longestPass
			}
		}
	}
	for i, c := range contenders {
		for _, problem := range []string{"fourbar", "fourbar-energy", "fourbar-1e-2", "fourbar-1e-4"} {
			if h, ok := c.tuned[problem]; ok {
				h.trial.Budget = roundBudget
				curves[i].results = append(curves[i].results, h.entrant(h.trial))
			}
		}
		last := curves[i].results[len(curves[i].results)-1]
		if curves[i] = (curve{c.name, frontier(curves[i].results)}); len(curves[i].results) == 0 {
			log.Printf("%s has no point to plot: %s", c.name, cmp.Or(last.Failure, "it gave no time or no tip error"))
		}
	}
	return curves
}

// frontier returns, by time, the results that are more accurate than all quicker ones.
func frontier(results []result) (kept []result) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Seconds, b.Seconds) })
	for _, r := range results {
		if r.Seconds > 0 && r.TipError > 0 && (kept == nil || r.TipError < kept[len(kept)-1].TipError) {
			kept = append(kept, r)
		}
	}
	return kept
}

// palette is Okabe and Ito's, which survives colour blindness, less its yellow and with a grey and a brown.
var palette = []color.RGBA{
	{213, 94, 0, 255}, {0, 0, 0, 255}, {0, 114, 178, 255}, {86, 180, 233, 255},
	{0, 158, 115, 255}, {230, 159, 0, 255}, {204, 121, 167, 255}, {120, 120, 120, 255}, {110, 60, 20, 255},
}

var powersOfTen = plot.TickerFunc(func(least, most float64) []plot.Tick {
	ticks := plot.LogTicks{}.Ticks(least, most)
	for i, tick := range ticks {
		if !tick.IsMinor() {
			ticks[i].Label = figure(tick.Value)
		}
	}
	return ticks
})

func drawCurves(path string, curves []curve) error {
	p := plot.New()
	p.Title.Text = "Double four-bar, 10 s: lower is faster"
	p.X.Label.Text, p.Y.Label.Text = "largest tip error, m", "processor time, ms"
	p.X.Scale, p.Y.Scale = plot.InvertedScale{Normalizer: plot.LogScale{}}, plot.LogScale{}
	p.X.Tick.Marker, p.Y.Tick.Marker = powersOfTen, powersOfTen
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)
	drawn := 0
	for _, c := range curves {
		if len(c.results) == 0 {
			continue
		}
		var points plotter.XYs
		for _, r := range c.results {
			points = append(points, plotter.XY{X: r.TipError, Y: 1e3 * r.Seconds})
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		line.Color, marks.Color, marks.Shape = palette[drawn%len(palette)], palette[drawn%len(palette)], plotutil.Shape(drawn)
		if strings.HasPrefix(c.name, "mbs") {
			line.Width, marks.Shape = vg.Points(2.5), draw.CircleGlyph{}
		}
		p.Add(line, marks)
		p.Legend.Add(c.name, line, marks)
		drawn++
	}
	if drawn == 0 {
		return errors.New("there is nothing to plot")
	}
	// The legend gets a margin of its own, past the finest error.
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min/20, p.X.Max*1.5, p.Y.Min/1.5, p.Y.Max*1.5
	p.Legend.Top, p.Legend.Padding, p.Legend.XOffs = true, vg.Points(3), -vg.Points(8)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return p.Save(24*vg.Centimeter, 14*vg.Centimeter, path)
}
