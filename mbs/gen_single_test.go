package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"mbs/internal/testkit"
)

func TestGenInSinglePrecision(t *testing.T) {
	generate := func(flags ...string) (code, remarks string) {
		out := t.TempDir()
		result := succeed(t, append([]string{
			"gen", testkit.Path("examples", "firmware", "fourbar.yaml"), "--lang", "c", "--name", "rig", "--out", out, "--precision", "single",
		}, flags...)...)
		return readFile(t, filepath.Join(out, "rig.h")) + readFile(t, filepath.Join(out, "rig.c")), result.stderr
	}
	code, remarks := generate()
	assert.Contains(t, remarks, "positions differ from double precision by up to")
	assert.Contains(t, code, "positions differ from double precision by up to")
	assert.Contains(t, code, "typedef float rig_real;")

	index1, _ := generate("--formulation", "index1")
	assert.True(t, code == index1, "index-1 is the default")
	observed, _ := generate("--observer")
	assert.Contains(t, observed, "rig_correct(")
}
