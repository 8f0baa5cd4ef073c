package plot

import (
	"image/color"
	"time"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"mbs/timing"
)

// look is how a state is drawn. The height is a share of a lane.
type look struct {
	ink    color.Color
	height float64
}

// usual are the states of tasks and nodes. Those that do not use the processor or the medium are drawn low.
var usual = map[string]look{
	"running":  {inks[0], 0.7},
	"sending":  {inks[0], 0.7},
	"ready":    {color.RGBA{0xf0, 0xbd, 0x6b, 255}, 0.35},
	"waiting":  {color.RGBA{0xf0, 0xbd, 0x6b, 255}, 0.35},
	"blocked":  {color.RGBA{0xe8, 0x8b, 0x86, 255}, 0.35},
	"sleeping": {color.Gray{Y: 0xc8}, 0.15},
}

// others colour the remaining states, and are not mistaken for the usual ones.
var others = inks[2:]

// usualMarks are the colours of the marks of tasks and nodes. Others take the remaining inks.
var usualMarks = map[string]color.Color{"arrival": color.Black, "late": inks[3], "lost": inks[3], "collision": inks[4]}

var otherMarks = []color.RGBA{inks[2], inks[1], inks[6], inks[5]}

const markWidth = 0.7

type lanes struct {
	rows     []timing.Row
	from, to time.Duration
	looks    map[string]look
	marks    map[string]color.Color
}

func addLanes(g *gonum.Plot, rows []timing.Row, from, to time.Duration) {
	l, legend, used := lanes{rows, from, to, map[string]look{}, map[string]color.Color{}}, &key{}, 0
	var names gonum.ConstantTicks
	for i, row := range rows {
		names = append(names, gonum.Tick{Value: l.floor(i) + 0.35, Label: printable(row.Name, 24)})
		for _, s := range row.Spans {
			if _, known := l.looks[s.Label]; known || s.End <= from || s.Start >= to {
				continue
			}
			style, ok := usual[s.Label]
			if !ok {
				style = look{others[used%len(others)], 0.7}
				used++
			}
			l.looks[s.Label] = style
			legend.add(s.Label, style.ink)
		}
	}
	l.colourMarks(legend)
	g.Y.Min, g.Y.Max, g.Y.Tick.Marker = 0, float64(len(rows))+0.7, names
	g.Add(l, legend)
}

func (l lanes) shows(m timing.Mark) bool { return m.Time >= l.from && m.Time <= l.to }

func (l lanes) colourMarks(legend *key) {
	used := 0
	for _, row := range l.rows {
		for _, m := range row.Marks {
			if l.marks[m.Label] != nil || !l.shows(m) {
				continue
			}
			ink := usualMarks[m.Label]
			if ink == nil {
				ink = otherMarks[used%len(otherMarks)]
				used++
			}
			l.marks[m.Label] = ink
			legend.addSwatch(m.Label, ink, 1.5*markWidth)
		}
	}
}

// floor returns the base of a row's lane. The first row is on top.
func (l lanes) floor(row int) float64 { return float64(len(l.rows) - 1 - row) }

// Plot draws at most one bar of a state, and one mark of a colour, in each column.
func (l lanes) Plot(c draw.Canvas, g *gonum.Plot) {
	toX, toY := g.Transforms(&c)
	column := (c.Max.X - c.Min.X) / columns
	for i, row := range l.rows {
		floor := l.floor(i)
		fill(c, color.Gray{Y: 0xd8}, c.Min.X, toY(floor)-0.2, c.Max.X, toY(floor)+0.2)
		covered := map[look]vg.Length{}
		for _, s := range row.Spans {
			if s.End <= l.from || s.Start >= l.to {
				continue
			}
			style, left, right := l.looks[s.Label], toX(max(s.Start, l.from).Seconds()), toX(min(s.End, l.to).Seconds())
			if right > covered[style] {
				left = max(left, covered[style])
				covered[style] = max(right, left+column)
				fill(c, style.ink, left, toY(floor), covered[style], toY(floor+style.height))
			}
		}
		last := map[color.Color]vg.Length{}
		for _, m := range row.Marks {
			if x, ink := toX(m.Time.Seconds()), l.marks[m.Label]; l.shows(m) && x > last[ink]+column {
				last[ink] = x
				bottom := floor + 0.7
				if m.Label != "arrival" { // longer, so that an arrival at the same instant cannot hide it
					bottom = floor + 0.45
				}
				fill(c, ink, x-markWidth/2, toY(bottom), x+markWidth/2, toY(floor+0.92))
			}
		}
	}
}
