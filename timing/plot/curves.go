package plot

import (
	"cmp"
	"math"
	"slices"
	"time"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"mbs/internal/figure"
	"mbs/timing"
)

func addCurves(g *gonum.Plot, rows []timing.Row, from, to time.Duration, dots bool) {
	legend, low, high := &key{}, math.Inf(1), math.Inf(-1)
	named := map[string]int{}
	for _, row := range rows {
		named[row.Name]++
	}
	for i, row := range rows {
		points, ink, name := visible(row.Samples, from, to), inks[i%len(inks)], row.Name
		if named[name] > 1 {
			name = row.Group + " " + name
		}
		legend.add(name, ink)
		for _, p := range points {
			low, high = min(low, p.Y), max(high, p.Y)
		}
		if len(points) == 1 || dots {
			g.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 1.5, Shape: draw.CircleGlyph{}}})
		} else if len(points) > 1 {
			g.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 1}})
		}
	}
	switch size := max(math.Abs(low), math.Abs(high)); {
	case low > high || size < 1/figure.Largest:
		low, high = -1, 1
	case high-low < 1e-9*size:
		low, high = low-1e-3*size, high+1e-3*size
	}
	g.X.Min, g.X.Max, g.Y.Min, g.Y.Max = from.Seconds(), to.Seconds(), low, high+0.15*(high-low)
	g.Add(legend)
}

// visible returns the samples in the time shown, with one more on each side. If they are many, then of those
// in one column it keeps the first, the last and the extremes, so that no peak is lost.
func visible(samples []timing.Sample, from, to time.Duration) (points plotter.XYs) {
	search := func(t time.Duration) int {
		i, _ := slices.BinarySearchFunc(samples, t, func(s timing.Sample, t time.Duration) int { return cmp.Compare(s.Time, t) })
		return i
	}
	samples = samples[max(search(from)-1, 0):min(search(to)+1, len(samples))]
	column := (to - from) / columns
	if len(samples) <= columns {
		column = -1
	}
	for start, end := 0, 0; start < len(samples); start = end {
		kept := []int{start, start, start, start}
		for end++; end < len(samples) && samples[end].Time-samples[start].Time <= column; end++ {
			if samples[end].Value < samples[kept[1]].Value {
				kept[1] = end
			}
			if samples[end].Value > samples[kept[2]].Value {
				kept[2] = end
			}
			kept[3] = end
		}
		slices.Sort(kept)
		for _, i := range slices.Compact(kept) {
			if s := samples[i]; math.Abs(s.Value) <= figure.Largest {
				points = append(points, plotter.XY{X: s.Time.Seconds(), Y: s.Value})
			}
		}
	}
	return points
}
