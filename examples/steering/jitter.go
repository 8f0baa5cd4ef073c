package main

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/internal/outfile"
	"mbs/realtime"
)

// trackedLatency is the end of cyclictest's histogram, in µs.
const trackedLatency = 100_000

// contender is a histogram of wake-up jitter with its name.
type contender struct {
	name string
	*realtime.Histogram
}

// compareJitter runs the whole rig, and then cyclictest with the same period and requests.
func compareJitter(ctx context.Context, system *mbs.System, s settings, stdout io.Writer) error {
	m := rig.Slalom()
	m.Duration = s.jitter
	var times timings
	r, err := drive(ctx, system, m, s, &times)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(stdout, "%v\n%v\npackets:   %+v\n\n", r.report, &times, r.packets)
	all := []contender{{"mbs", &r.report.Jitter}}

	// --default-system leaves power management alone, as the loop does.
	args := []string{"--quiet", "--default-system", "--interval=1000", fmt.Sprint("--loops=", r.report.Cycles), fmt.Sprint("--histogram=", trackedLatency)}
	if s.priority > 0 {
		args = append(args, "--mlockall", fmt.Sprint("--priority=", s.priority))
	}
	text, err := exec.CommandContext(ctx, "cyclictest", args...).CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		_, _ = fmt.Fprintf(stdout, "cyclictest, of the package rt-tests, did not run: %v %.200s\n\n", err, text)
	} else if theirs, err := parseCyclictest(string(text)); err != nil {
		return err
	} else {
		all = append(all, contender{"cyclictest", theirs})
	}
	if err := tabulate(stdout, all); err != nil || s.out == "" {
		return err
	}
	return outfile.Write(filepath.Join(s.out, "jitter.png"), func(w io.Writer) error { return plotJitter(w, all) })
}

// parseCyclictest reads the histogram of one thread. Wake-ups beyond its end count as the longest.
func parseCyclictest(text string) (*realtime.Histogram, error) {
	var h realtime.Histogram
	add := func(µs, count int) {
		for range count {
			h.Add(time.Duration(µs) * time.Microsecond)
		}
	}
	var longest, overflows int
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		last, lastErr := strconv.Atoi(words[len(words)-1])
		first, firstErr := strconv.Atoi(words[0])
		switch {
		case lastErr != nil:
		case strings.HasPrefix(line, "# Max Latencies:"):
			longest = last
		case strings.HasPrefix(line, "# Histogram Overflows:"):
			overflows = last
		case firstErr == nil && len(words) == 2:
			add(first, last)
		}
	}
	if add(longest, overflows); h.Count() == 0 {
		return nil, errors.New("cyclictest printed no histogram")
	}
	return &h, nil
}

// between counts the wake-ups in the bins that begin from low up to high µs.
func (c contender) between(low, high float64) (count int64) {
	for bin := range c.Bins() {
		if µs := microseconds(bin.Low); µs >= low && µs < high {
			count += bin.Count
		}
	}
	return count
}

func tabulate(w io.Writer, all []contender) error {
	var text strings.Builder
	row := func(label string, cell func(contender) string) {
		text.WriteString(label + "\t")
		for _, c := range all {
			text.WriteString(cell(c) + "\t")
		}
		text.WriteString("\n")
	}
	row("wake-up jitter, µs", func(c contender) string { return c.name })
	edges := []float64{0, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, math.Inf(1)}
	for i, high := range edges[1:] {
		row(strings.Replace(fmt.Sprintf("%g to %g", edges[i], high), "to +Inf", "or more", 1), func(c contender) string { return fmt.Sprint(c.between(edges[i], high)) })
	}
	row("mean", func(c contender) string { return fmt.Sprintf("%.0f", microseconds(c.Mean())) })
	for i, label := range []string{"median", "99%", "99.9%", "max"} {
		row(label, func(c contender) string {
			return fmt.Sprintf("%.0f", microseconds(c.Quantile([]float64{0.5, 0.99, 0.999, 1}[i])))
		})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, err := io.WriteString(table, text.String())
	return errors.Join(err, table.Flush())
}

// plotJitter draws the histograms over each other, in eight bins to a decade.
func plotJitter(w io.Writer, all []contender) error {
	const floor = 0.5 // stands for an empty bin
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = "wake-up jitter (µs)", "wake-ups", true
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	for i, c := range all {
		var points plotter.XYs
		for k, low := 1.0, 0.0; low <= max(microseconds(c.Max()), 1000); k++ {
			high := math.Ceil(math.Pow(10, k/8)) // cyclictest counts whole µs
			count := max(float64(c.between(low, high)), floor)
			points, low = append(points, plotter.XY{X: max(low, 1), Y: count}, plotter.XY{X: high, Y: count}), high
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color = []color.RGBA{{0x2f, 0x6f, 0xc2, 255}, {0xd9, 0x7f, 0x12, 255}}[i]
		p.Add(line)
		p.Legend.Add(c.name, line)
	}
	p.Y.Min, p.Y.Max = floor, max(p.Y.Max, 10)
	picture, err := p.WriterTo(8*vg.Inch, 4.5*vg.Inch, "png")
	if err == nil {
		_, err = picture.WriteTo(w)
	}
	return err
}
