package main

import (
	"errors"
	"os"
	"path/filepath"

	"mbs"
	"mbs/codegen"
	"mbs/internal/figure"
	"mbs/internal/outfile"
	"mbs/view"
)

// writeFiles writes the page and the C code of the tuned system, and a plot of both.
func writeFiles(folder string, before, after *mbs.System) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return errors.Join(
		writePage(filepath.Join(folder, "tracking.html"), after),
		writePlot(filepath.Join(folder, "tracking.png"), before, after),
		writeC(filepath.Join(folder, "c"), after),
	)
}

func writePage(path string, system *mbs.System) error {
	sim := system.NewSimulator()
	recorder, err := view.NewRecorder(sim)
	if err != nil {
		return err
	}
	if err := fly(sim, recorder.Record); err != nil {
		return err
	}
	return recorder.Save(path)
}

func writeC(folder string, system *mbs.System) error {
	files, err := codegen.Generate(system, codegen.Options{
		Language: codegen.C, Name: "gimbal", Main: &codegen.Main{Duration: duration, Sample: sample},
	})
	if err != nil {
		return err
	}
	return files.Write(folder)
}

// record returns the columns of a flight: "t", and the outputs by name.
func record(system *mbs.System) (map[string][]float64, error) {
	sim, names := system.NewSimulator(), system.Summary().Outputs
	columns, row := map[string][]float64{}, make([]float64, len(names))
	return columns, fly(sim, func() error {
		err := sim.Outputs(row)
		columns["t"] = append(columns["t"], sim.Time())
		for i, name := range names {
			columns[name] = append(columns[name], row[i])
		}
		return err
	})
}

func writePlot(path string, before, after *mbs.System) error {
	rough, errRough := record(before)
	tuned, errTuned := record(after)
	if err := errors.Join(errRough, errTuned); err != nil {
		return err
	}
	const acquired = int(acquisition / sample)
	return outfile.Write(path, figure.Figure{
		Title: "Tracking, after acquisition",
		X:     figure.Series{Name: "t (s)", Values: tuned["t"][acquired:]},
		Y: []figure.Series{
			{Name: "azimuth (rad)", Values: tuned["azimuth"][acquired:]},
			{Name: "elevation (rad)", Values: tuned["elevation"][acquired:]},
			{Name: "error, untuned (rad)", Values: rough["error"][acquired:]},
			{Name: "error, tuned (rad)", Values: tuned["error"][acquired:]},
		},
	}.WritePNG)
}
