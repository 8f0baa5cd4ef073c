package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
	"mbs/timing/plot"
)

func TestReport(t *testing.T) {
	example := Example{Name: "blink",
		Run: func(w *timing.World) (fmt.Stringer, error) {
			w.Track("panel", "lamp").State("on")
			return time.Second, w.Run(time.Second)
		},
		Figures: func(r *timing.Recording) Figures {
			return Figures{"-lamp": {Panels: []plot.Panel{plot.Schedule("panel", r.Rows()...)}}}
		}}
	var out bytes.Buffer
	folder := filepath.Join(t.TempDir(), "new")
	require.NoError(t, example.report(&out, "", 1))
	assert.Equal(t, "1000000000\n", out.String())
	assert.NoFileExists(t, "blink.trace.json")
	require.NoError(t, example.report(&out, folder, 1))
	figure, err := os.ReadFile(filepath.Join(folder, "blink-lamp.png"))
	require.NoError(t, err)
	_, err = png.Decode(bytes.NewReader(figure))
	require.NoError(t, err)

	example.Run = func(*timing.World) (fmt.Stringer, error) { return nil, errors.New("broken") }
	require.EqualError(t, example.report(&out, folder, 1), "broken")
	trace, err := os.ReadFile(filepath.Join(folder, "blink.trace.json"))
	require.NoError(t, err)
	assert.True(t, json.Valid(trace) && bytes.Contains(trace, []byte("lamp")), "a failed run leaves the last trace")
}
