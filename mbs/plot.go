package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mbs/internal/figure"
	"mbs/internal/logfile"
	"mbs/internal/outfile"
	"mbs/internal/suggest"
)

type plotFlags struct {
	out      fileName
	columns  nameList
	x, title string
}

func newPlotCommand() *cobra.Command {
	var flags plotFlags
	cmd := &cobra.Command{
		Use:     "plot RESULT.csv",
		Short:   "Plot the columns of a CSV file, as PNG or SVG",
		Example: "  mbs plot result.csv --out result.svg\n  mbs plot result.csv --x x --columns y",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one CSV file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().VarP(&flags.out, "out", "o", "PNG or SVG file to write (default: NAME.plot.png in this folder)")
	cmd.Flags().Var(&flags.columns, "columns", "columns to plot, each in its own panel (default: all)")
	cmd.Flags().StringVar(&flags.x, "x", "", "column to plot them against (default: the time)")
	cmd.Flags().StringVar(&flags.title, "title", "", "text above the plot")
	return cmd
}

func (f *plotFlags) run(cmd *cobra.Command, path string) error {
	name := string(f.out.orNamedAfter(path, ".plot.png"))
	write := map[string]func(figure.Figure, io.Writer) error{
		".png": figure.Figure.WritePNG, ".svg": figure.Figure.WriteSVG,
	}[strings.ToLower(filepath.Ext(name))]
	switch {
	case outfile.Same(name, path):
		return usagef("writing to %q would overwrite the results; choose another name", name)
	case write == nil:
		return usagef("--out must end in .png or .svg")
	case len(f.columns) > figure.MostCurves:
		return usagef("--columns names %d columns, over the limit of %d", len(f.columns), figure.MostCurves)
	}
	log, err := logfile.Read(path)
	if err != nil {
		return err
	}
	picture, err := f.choose(cmd, log)
	if err != nil {
		return err
	}
	for _, note := range log.Notes {
		remark(cmd, "note: %s", note)
	}
	if err := outfile.Write(name, func(w io.Writer) error { return write(picture, w) }); err != nil {
		return err
	}
	remark(cmd, "wrote %s", name)
	return nil
}

// choose takes the columns that the flags name, or else those that hold numbers.
func (f *plotFlags) choose(cmd *cobra.Command, log *logfile.Log) (picture figure.Figure, err error) {
	all := log.Unused()
	column := func(name string) (figure.Series, error) {
		values, err := log.Series(name)
		switch {
		case err != nil:
		case values == nil:
			err = usagef("%s has no column %q%s", log.Path, name, suggest.Choices(name, all))
		case !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v) <= figure.Largest }):
			err = fmt.Errorf("%s: column %q has no values to plot", log.Path, name)
		}
		return figure.Series{Name: name, Values: values}, err
	}
	picture = figure.Figure{Title: f.title, X: figure.Series{Name: "t (s)", Values: log.Time}}
	x := f.x
	// The rows of a sweep all have one time, and begin with what was varied.
	if x == "" && len(all) > 1 && len(log.Time) > 1 && slices.Min(log.Time) == slices.Max(log.Time) {
		x = all[0]
		remark(cmd, "note: every row has the same time, so the plot is against %q; choose another column with --x", x)
	}
	if x != "" && x != "t" {
		if picture.X, err = column(x); err != nil {
			return picture, err
		}
	}
	names := f.columns
	if len(names) == 0 {
		names = log.Unused()
	}
	for _, name := range names {
		if len(picture.Y) == figure.MostCurves {
			remark(cmd, "note: only the first %d columns are plotted; choose others with --columns", figure.MostCurves)
			break
		}
		if series, err := column(name); err == nil {
			picture.Y = append(picture.Y, series)
		} else if len(f.columns) > 0 {
			return picture, err
		} else {
			remark(cmd, "note: left out: %v", err)
		}
	}
	if len(picture.Y) == 0 {
		return picture, fmt.Errorf("%s has no column of numbers to plot", log.Path)
	}
	return picture, nil
}
