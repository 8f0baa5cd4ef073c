package main

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"mbs/cosim"
	"mbs/internal/figure"
	"mbs/internal/outfile"
)

// report gathers tables, and writes plots into a folder.
type report struct {
	text   bytes.Buffer
	folder string
}

func (r *report) printf(format string, values ...any) { fmt.Fprintf(&r.text, format, values...) }

func describe(way cosim.Trial) string {
	text := fmt.Sprintf("%s, order %d", way.Scheme, way.Order)
	if way.Smooth {
		text += ", smoothed"
	}
	return text
}

func mark(warned bool) string {
	if warned {
		return "!"
	}
	return " "
}

func (r *report) kart(kart drive) error {
	r.printf("Kart, %d s, %s\n%6s %9s %8s %16s %10s\n", duration, describe(coupling), "ratio", "time (s)", "speedup", "pitch error (°)", "indicator")
	stepRatios := []float64{1, 5, 10, 50, 100}
	runs, err := kart.timed(duration, stepRatios...)
	if err != nil {
		return err
	}
	reference, last := runs[0], runs[len(runs)-1]
	for i, run := range runs {
		r.printf("%6g %9.3f %8.1f %16.2g %10.1e\n", stepRatios[i], run.seconds, reference.seconds/run.seconds, run.distance(reference), run.residual.Share)
	}
	miss := make([]float64, len(last.t))
	for i := range miss {
		miss[i] = last.watched[i] - reference.watched[i]
	}
	return r.plot("kart", last, figure.Series{Name: "pitch (°)", Values: last.watched}, figure.Series{Name: "less ratio 1 (°)", Values: miss})
}

func (r *report) trial(kart drive) error {
	trials, err := cosim.Recommend(context.Background(), func() (cosim.System, error) { return kart.system(100) },
		cosim.TrialOptions{Duration: duration, Signals: []string{kart.watched}})
	if err != nil {
		return err
	}
	r.printf("\nA trial of the kart at a ratio of 100, best first\n%-34s %10s %10s\n", "", "deviation", "indicator")
	for _, t := range trials {
		if t.Err != nil {
			r.printf("%-34s %10s\n", describe(t), "fails")
			continue
		}
		r.printf("%-34s %10.4f %10.4f%s\n", describe(t), t.Deviation, t.Share, mark(t.Warned))
	}
	return nil
}

func (r *report) fourBar(loops int) error {
	linkage, err := newFourBar(loops)
	if err != nil {
		return err
	}
	runs, err := linkage.timed(duration, 1, 10)
	if err != nil {
		return err
	}
	reference, coarse := runs[0], runs[1]
	r.printf("\nFour-bar of %d loops at 1 ms: %.3f s against %.3f s at 0.1 ms, with the cranks' speed within %.1e rad/s\n",
		loops, coarse.seconds, reference.seconds, coarse.distance(reference))
	return r.plot("fourbar", coarse, figure.Series{Name: "cranks (rad/s)", Values: coarse.watched})
}

func (r *report) plot(name string, run trace, more ...figure.Series) error {
	engine := []figure.Series{{Name: "engine (rev/min)", Values: run.rpm}, {Name: "torque (N m)", Values: run.torque}}
	f := figure.Figure{Title: name, X: figure.Series{Name: "t (s)", Values: run.t}, Y: append(engine, more...)}
	return outfile.Write(filepath.Join(r.folder, name+".png"), f.WritePNG)
}
