package main

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

func TestFMUAndMEXAreWrittenWithTheFlags(t *testing.T) {
	model, folder := testkit.Path("testdata", "motor-pendulum.yaml"), t.TempDir()
	path := filepath.Join(folder, "arm.fmu")
	succeed(t, "fmu", model, "--out", path, "--fmi", "3", "--sources-only", "--name", "arm", "--set", "kp=7.5")
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	description, err := fs.ReadFile(archive, "modelDescription.xml")
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	for _, want := range []string{`fmiVersion="3.0"`, `modelIdentifier="arm"`, `start="7.5"`} {
		require.Contains(t, string(description), want)
	}

	succeed(t, "mex", model, "--out", folder, "--name", "arm")
	require.FileExists(t, filepath.Join(folder, "arm_mex.c"))
	require.FileExists(t, filepath.Join(folder, "arm_sfunction.c"))
}
