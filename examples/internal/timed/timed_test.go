package timed_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/examples/internal/timed"
	"mbs/timing"
	"mbs/timing/plot"
)

func TestReport(t *testing.T) {
	example := timed.Example{Name: "blink",
		Run: func(w *timing.World) (timed.Result, error) {
			w.Track("panel", "lamp").State("on")
			return time.Second, w.Run(time.Second)
		},
		Figure: func(r *timing.Recording) plot.Figure {
			return plot.Figure{Panels: []plot.Panel{plot.Schedule("panel", r.Rows()...)}}
		}}
	var out bytes.Buffer
	folder := filepath.Join(t.TempDir(), "new")
	require.NoError(t, example.Report(&out, folder, 1, true))
	assert.Equal(t, "1000000000\n", out.String())
	figure, err := os.ReadFile(filepath.Join(folder, "blink.png"))
	require.NoError(t, err)
	_, err = png.Decode(bytes.NewReader(figure))
	require.NoError(t, err)

	example.Run = func(*timing.World) (timed.Result, error) { return nil, errors.New("broken") }
	require.EqualError(t, example.Report(&out, folder, 1, false), "broken")
	trace, err := os.ReadFile(filepath.Join(folder, "blink.trace.json"))
	require.NoError(t, err)
	assert.True(t, json.Valid(trace) && bytes.Contains(trace, []byte("lamp")), "a failed run leaves the last trace")
}
