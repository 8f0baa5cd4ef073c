package main

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"mbs/cosim"
	"mbs/internal/outfile"
)

// The sweep runs for 100 cycles of the fast mode, with 200 steps in each. The ratio of
// the steps is that of the frequencies, so the slow mode has 200 steps in a cycle too.
const sweepStep, sweepDuration = 5e-3, 100

var ratios = []float64{1.5, 2.5, 5, 10, 25, 35, 50, 70, 90, 100}

// ways lists every scheme and order, plain and smoothed.
func ways() (all []cosim.Trial) {
	for _, scheme := range []cosim.Scheme{cosim.SlowestFirst, cosim.FastestFirst, cosim.Jacobi} {
		for _, smooth := range []bool{false, true} {
			for order := range 4 {
				all = append(all, cosim.Trial{Scheme: scheme, Order: order, Smooth: smooth})
			}
		}
	}
	return all
}

// sweep holds an outcome for each ratio, for each way.
type sweep map[cosim.Trial][]outcome

func newSweep(kind cosim.BondKind, ratios []float64) (sweep, error) {
	s := sweep{}
	for _, way := range ways() {
		for _, ratio := range ratios {
			o, err := newTwoMass(ratio).run(kind, way, sweepStep, sweepDuration)
			if err != nil {
				return nil, fmt.Errorf("%s at a ratio of %g: %w", describe(way), ratio, err)
			}
			s[way] = append(s[way], o)
		}
	}
	return s, nil
}

var measures = []struct {
	name string
	of   func(outcome) float64
}{
	{"position error (m)", func(o outcome) float64 { return o.position }},
	{"energy error (relative)", func(o outcome) float64 { return o.energy }},
}

func (r *report) sweep() error {
	s, err := newSweep(cosim.DisplacementDisplacement, ratios)
	if err != nil {
		return err
	}
	for _, measure := range measures {
		r.printf("\nTwo masses, %s; ! marks a warning\n%-33s", measure.name, "frequency ratio")
		for _, ratio := range ratios {
			r.printf(" %7g ", ratio)
		}
		for _, way := range ways() {
			r.printf("\n%-33s", describe(way))
			for _, o := range s[way] {
				r.printf(" %7.1e%s", measure.of(o), mark(o.residual.Warned))
			}
		}
		r.printf("\n")
	}
	return outfile.Write(filepath.Join(r.folder, "twomass.png"), func(w io.Writer) error { return s.draw(w, ratios) })
}

// draw plots a row for each measure and a column for each scheme.
func (s sweep) draw(w io.Writer, ratios []float64) error {
	inks := []color.RGBA{{0x2f, 0x6f, 0xc2, 255}, {0xd9, 0x7f, 0x12, 255}, {0x1f, 0x94, 0x74, 255}, {0xcf, 0x4a, 0x45, 255}}
	panels := make([][]*plot.Plot, len(measures))
	for row, measure := range measures {
		for scheme := range cosim.Jacobi + 1 {
			panels[row] = append(panels[row], newPanel(scheme.String(), measure.name))
		}
		least, most := math.Inf(1), 0.0
		for _, way := range ways() {
			line := &plotter.Line{LineStyle: draw.LineStyle{Color: inks[way.Order], Width: 1.2}}
			for i, o := range s[way] {
				line.XYs = append(line.XYs, plotter.XY{X: ratios[i], Y: measure.of(o)})
			}
			label := fmt.Sprint("order ", way.Order)
			if way.Smooth {
				line.Dashes, label = []vg.Length{3, 2}, label+", smoothed"
			}
			p := panels[row][way.Scheme]
			p.Add(line)
			least, most = min(least, p.Y.Min), max(most, p.Y.Max)
			if row == 1 && way.Scheme == cosim.Jacobi {
				p.Legend.Add(label, line)
			}
		}
		for _, p := range panels[row] {
			p.Y.Min, p.Y.Max = least, most
		}
	}
	canvas := vgimg.NewWith(vgimg.UseWH(11*vg.Inch, 7*vg.Inch), vgimg.UseDPI(100))
	tiles := draw.Tiles{Rows: len(panels), Cols: len(panels[0]), PadX: 12, PadY: 12, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 8}
	for row, places := range plot.Align(panels, tiles, draw.New(canvas)) {
		for column, place := range places {
			panels[row][column].Draw(place)
		}
	}
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

func newPanel(title, measure string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, "frequency ratio", measure
	p.X.Scale, p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogScale{}, plot.LogTicks{Prec: 1}
	var ticks plot.ConstantTicks
	for _, ratio := range []float64{1.5, 5, 10, 25, 50, 100} {
		ticks = append(ticks, plot.Tick{Value: ratio, Label: fmt.Sprint(ratio)})
	}
	p.X.Tick.Marker, p.Legend.TextStyle.Font.Size = ticks, 8
	return p
}
