// Gimbal keeps a radar on its target from a weaving aircraft, the case study of Lee and
// Vahid (2011). It tunes the gains of the two motors' controllers, times a step, and
// writes an animation, a plot and the model as C. docs/plants.md describes it.
//
//	go run ./examples/gimbal
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"mbs/examples/internal/report"
)

// Errors are in rad, currents in A.
type result struct {
	Step          float64 `json:"step_us"`
	ErrorBefore   float64 `json:"tracking_error_before"`
	ErrorAfter    float64 `json:"tracking_error_after"`
	CurrentBefore float64 `json:"current_before"`
	CurrentAfter  float64 `json:"current_after"`
	GainsBefore   gains   `json:"gains_before"`
	GainsAfter    gains   `json:"gains_after"`
	Flights       int     `json:"flights"`
}

// study writes no file if folder is empty.
func study(folder string) (r result, err error) {
	rough, err := compile(nil)
	if err != nil {
		return r, err
	}
	if r.GainsBefore, err = gainsOf(rough.NewSimulator()); err != nil {
		return r, err
	}
	before, err := judge(rough, r.GainsBefore)
	if err != nil {
		return r, err
	}
	if r.GainsAfter, r.Flights, err = tune(rough, r.GainsBefore); err != nil {
		return r, err
	}
	tuned, err := compile(r.GainsAfter.parameters())
	if err != nil {
		return r, err
	}
	after, err := judge(tuned, r.GainsAfter)
	if err != nil {
		return r, err
	}
	r.ErrorBefore, r.CurrentBefore, r.ErrorAfter, r.CurrentAfter = before.tracking, before.current, after.tracking, after.current
	if r.Step, err = stepTime(tuned, time.Now); err != nil || folder == "" {
		return r, err
	}
	return r, writeFiles(folder, rough, tuned)
}

// run prints JSON if folder is empty.
func run(w io.Writer, folder string) error {
	r, err := study(folder)
	if err != nil {
		return err
	}
	if folder == "" {
		return json.NewEncoder(w).Encode(r)
	}
	line := func(label string, g gains, miss, current float64) string {
		return fmt.Sprintf("%-7s kp %6.1f, ki %7.1f, kd %5.2f: RMS error %6.3f mrad, current %.2f A\n", label, g.P, g.I, g.D, 1e3*miss, current)
	}
	text := line("before:", r.GainsBefore, r.ErrorBefore, r.CurrentBefore) + line("after:", r.GainsAfter, r.ErrorAfter, r.CurrentAfter)
	text += fmt.Sprintf("tuning took %d flights, and a step takes %.2f µs\n", r.Flights, r.Step)
	text += fmt.Sprintf("the animation, the plot and the C code are in %s\n", folder)
	_, err = io.WriteString(w, text)
	return err
}

func main() {
	folder := report.ParseFlags("gimbal")
	if err := run(os.Stdout, folder); err != nil {
		log.Fatal(err)
	}
}
