// Package report holds the flags and the output that examples share.
// Their folder of output is "" with -json, which writes no file.
package report

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"mbs/internal/outfile"
	"mbs/timing"
	"mbs/timing/plot"
)

// ParseFlags adds -out and -json to an example's flags, parses them, and returns the folder.
func ParseFlags(example string) (folder string) {
	flag.StringVar(&folder, "out", "out/"+example, "the folder for the files")
	asJSON := flag.Bool("json", false, "print the figures as JSON, and write no file")
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("%s takes only flags, not %q; see -help", example, flag.Arg(0))
	}
	if *asJSON {
		return ""
	}
	return filepath.Clean(folder)
}

// Figures holds plots by what follows the run's name in the names of their files.
type Figures map[string]plot.Figure

// Run calls run, which runs the world. If there is a folder, it writes name.trace.json there, and then the figures.
func Run(w *timing.World, folder, name string, run func() error, figures func(*timing.Recording) Figures) error {
	if folder == "" {
		return run()
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	recording, path := w.Record(), filepath.Join(folder, name)
	err := outfile.Write(path+".trace.json", func(file io.Writer) error {
		stream := w.Stream(file)
		if err := run(); err != nil {
			return err
		}
		return stream.Close()
	})
	if err != nil {
		return err
	}
	for suffix, figure := range figures(recording) {
		if err := figure.Save(path + suffix + ".png"); err != nil {
			return err
		}
	}
	return nil
}

// Print writes a result as text, or as JSON if there is no folder.
func Print(out io.Writer, folder string, result fmt.Stringer) error {
	if folder == "" {
		return json.NewEncoder(out).Encode(result)
	}
	_, err := fmt.Fprintf(out, "%v\nThe plots and traces are in %s\n", result, folder)
	return err
}

// Example is a simulation in one world.
type Example struct {
	Name    string
	Run     func(*timing.World) (fmt.Stringer, error)
	Figures func(*timing.Recording) Figures
}

// Main adds the flag -seed to those of [ParseFlags], and runs the example.
func (e Example) Main() {
	seed := flag.Uint64("seed", 1, "the seed of all random numbers")
	folder := ParseFlags(e.Name)
	if err := e.report(os.Stdout, folder, *seed); err != nil {
		log.Fatal(err)
	}
}

func (e Example) report(out io.Writer, folder string, seed uint64) error {
	w := timing.NewWorld(seed)
	defer w.Close()
	var result fmt.Stringer
	run := func() (err error) {
		result, err = e.Run(w)
		return err
	}
	if err := Run(w, folder, e.Name, run, e.Figures); err != nil {
		return err
	}
	return Print(out, folder, result)
}
