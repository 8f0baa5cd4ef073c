package main

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Under EDF every period stretches by the utilisation, 37/30 (Cervin et al., 2002). Otherwise the
// task that comes last gets what the other two leave: 1/10 of the processor if it is the slowest, 4/15 if the fastest.
func TestPolicies(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, run(&out, ""))
	var figures map[string][]float64
	require.NoError(t, json.Unmarshal(out.Bytes(), &figures))
	for key, want := range map[string][]float64{
		"edf": {7.400, 6.167, 4.933}, "rm": {20, 5, 4}, "dm": {20, 5, 4}, "fp": {6, 5, 7.5}, "cbs": {6, 5, 7.5},
	} {
		require.Len(t, figures[key+"_periods_ms"], 3)
		assert.InDeltaSlice(t, want, figures[key+"_periods_ms"], 1e-3, key)
	}
	// An error of 1 is no better than no control.
	for i, e := range figures["edf_rms_errors"] {
		assert.Less(t, e, 1.0)
		assert.Equal(t, i == 0, figures["rm_rms_errors"][i] > 1, "rate-monotonic loses the 6 ms loop alone")
	}
}

func TestFiles(t *testing.T) {
	folder := t.TempDir()
	_, err := variants[1].controlErrors(folder)
	require.NoError(t, err)
	for _, name := range []string{"rm.trace.json", "rm.png", "rm-schedule.png"} {
		assert.FileExists(t, filepath.Join(folder, name))
	}
}
