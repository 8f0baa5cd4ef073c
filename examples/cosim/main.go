// Cosim runs three multirate co-simulations: an engine at 0.1 ms driving a kart at up to
// 10 ms, the same engine driving a row of four-bar loops, and two masses on three springs
// against their closed form. It prints tables, and writes plots under out/cosim.
//
//	go run ./examples/cosim
//	go run ./examples/cosim -json     only the kart at a ratio of 100, as one JSON object
//
// The problems follow F. González, "Efficient implementations and co-simulation techniques
// in multibody system dynamics" (2010). See docs/cosim.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"mbs/cosim"
)

// duration is that of the engine's runs, in s.
const duration = 10

// coupling is how the engine is coupled at every ratio: the trial's choice for the kart.
var coupling = cosim.Trial{Scheme: cosim.FastestFirst, Order: 1, Smooth: true}

func main() {
	asJSON := flag.Bool("json", false, "print the kart's figures at a ratio of 100 as JSON, and nothing else")
	loops := flag.Int("loops", 10, "the number of four-bar loops")
	folder := flag.String("out", filepath.Join("out", "cosim"), "the folder for the plots")
	flag.Parse()
	if flag.NArg() > 0 || *loops < 1 || *loops > 1000 {
		fmt.Fprintln(os.Stderr, "cosim takes only flags, and between 1 and 1000 loops")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, *asJSON, *loops, *folder); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, asJSON bool, loops int, folder string) error {
	kart, err := newKart()
	if err != nil {
		return err
	}
	if asJSON {
		return kartJSON(w, kart, duration)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	r := &report{folder: folder}
	for _, section := range []func() error{
		func() error { return r.kart(kart) },
		func() error { return r.trial(kart) },
		func() error { return r.fourBar(loops) },
		r.sweep,
	} {
		if err := section(); err != nil {
			return err
		}
		if _, err := r.text.WriteTo(w); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(w, "The plots are in", folder)
	return err
}

// timed returns the quickest of five runs at each ratio; they differ only in their time.
// The ratios take turns, so that a busy spell of the machine meets them all.
func (d drive) timed(duration float64, ratios ...float64) ([]trace, error) {
	best := make([]trace, len(ratios))
	for round := range 5 {
		for i, ratio := range ratios {
			r, err := d.run(coupling, ratio, duration)
			if err != nil {
				return nil, err
			}
			if round == 0 || r.seconds < best[i].seconds {
				best[i] = r
			}
		}
	}
	return best, nil
}

func kartJSON(w io.Writer, kart drive, duration float64) error {
	const ratio = 100
	runs, err := kart.timed(duration, 1, ratio)
	if err != nil {
		return err
	}
	reference, coarse := runs[0], runs[1]
	return json.NewEncoder(w).Encode(struct {
		Ratio      int     `json:"ratio"`
		Speedup    float64 `json:"speedup"`
		PitchError float64 `json:"pitch_error_deg"`
		PitchRange float64 `json:"pitch_range_deg"`
		Seconds    float64 `json:"seconds"`
		Reference  float64 `json:"reference_seconds"`
		Share      float64 `json:"residual_share"`
	}{
		ratio, reference.seconds / coarse.seconds, coarse.distance(reference),
		slices.Max(reference.watched) - slices.Min(reference.watched), coarse.seconds, reference.seconds, coarse.residual.Share,
	})
}
