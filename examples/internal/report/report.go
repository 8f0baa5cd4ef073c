// Package report has the flags and writes the files of the examples that compare several runs of a kernel.
package report

import (
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"mbs/internal/outfile"
	"mbs/timing"
	"mbs/timing/plot"
)

// ParseFlags adds -out and -json to an example's flags, and parses them. With -json the folder is empty.
func ParseFlags(example string) (folder string, asJSON bool) {
	flag.StringVar(&folder, "out", "out/"+example, "the folder for the plots and the traces")
	flag.BoolVar(&asJSON, "json", false, "print the figures as JSON, and write no file")
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("%s takes only flags, not %q; see -help", example, flag.Arg(0))
	}
	if asJSON {
		folder = ""
	}
	return folder, asJSON
}

// Run runs a world. Unless folder is empty, it writes the trace there as name.trace.json, and then the figure as name.png.
func Run(w *timing.World, until time.Duration, folder, name string, figure func() plot.Figure) error {
	if folder == "" {
		return w.Run(until)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	path := filepath.Join(folder, name)
	err := outfile.Write(path+".trace.json", func(file io.Writer) error {
		stream := w.Stream(file)
		if err := w.Run(until); err != nil {
			return err
		}
		return stream.Close()
	})
	if err != nil {
		return err
	}
	return figure().Save(path + ".png")
}
