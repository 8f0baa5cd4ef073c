// Package timed holds the flags and the output that the examples of package timing share.
package timed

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

// Result is what a run found. It prints as JSON, or as its String.
type Result = fmt.Stringer

// Example is a simulation with a figure.
type Example struct {
	// Name is that of the files: NAME.png, and NAME.trace.json for Perfetto.
	Name   string
	Run    func(*timing.World) (Result, error)
	Figure func(*timing.Recording) plot.Figure
}

// Main adds the flags -json, -out and -seed to the example's own, parses them, and runs it.
func (e Example) Main() {
	asJSON := flag.Bool("json", false, "print the result as JSON")
	folder := flag.String("out", "out", "the folder for the figure and the trace")
	seed := flag.Uint64("seed", 1, "the seed of all random numbers")
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("%s takes only flags, not %q; see -help", e.Name, flag.Arg(0))
	}
	if err := e.Report(os.Stdout, *folder, *seed, *asJSON); err != nil {
		log.Fatal(err)
	}
}

// Report runs the example, writes its files into a folder, and prints its result.
func (e Example) Report(out io.Writer, folder string, seed uint64, asJSON bool) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	w := timing.NewWorld(seed)
	defer w.Close()
	recording, base := w.Record(), filepath.Join(folder, e.Name)
	var result Result
	err := outfile.Write(base+".trace.json", func(file io.Writer) (err error) {
		stream := w.Stream(file)
		if result, err = e.Run(w); err != nil {
			return err
		}
		return stream.Close()
	})
	if err != nil {
		return err
	}
	if err := e.Figure(recording).Save(base + ".png"); err != nil {
		return err
	}
	if asJSON {
		return json.NewEncoder(out).Encode(result)
	}
	_, err = fmt.Fprintf(out, "%v\nWrote %s.png and %[2]s.trace.json\n", result, base)
	return err
}
