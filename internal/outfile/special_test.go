//go:build linux || darwin

package outfile_test

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/outfile"
)

func TestLinksAndPermissionsStay(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("deep/er", 0o777))
	require.NoError(t, os.Symlink("deep/er", "folder"))
	require.NoError(t, os.Symlink("../target", "folder/link"))
	assert.True(t, outfile.Same("folder/link", "deep/target"))
	require.NoError(t, put("folder/link", "first"))
	require.NoError(t, os.Chmod("deep/target", 0o600))
	require.NoError(t, put("folder/link", "second"))

	assert.Equal(t, "second", content(t, "deep/target"))
	info, err := os.Stat("deep/target")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	_, err = os.Readlink("folder/link")
	assert.NoError(t, err)

	require.NoError(t, os.Symlink("circle", "circle"))
	assert.Error(t, put("circle", ""))
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error, 1)
	go func() { written <- put("pipe", "through") }()
	assert.Equal(t, "through", content(t, "pipe"))
	assert.NoError(t, <-written)
}

// A shell's redirection must keep leading to the file that it opened.
func TestDescriptorKeepsItsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	file, err := os.Create("log")
	require.NoError(t, err)
	_, err = io.WriteString(file, "before ")
	require.NoError(t, err)
	require.NoError(t, put(fmt.Sprint("/dev/fd/", file.Fd()), "after"))
	require.NoError(t, file.Close())
	assert.Equal(t, "before after", content(t, "log"))
}
