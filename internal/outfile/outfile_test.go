package outfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/outfile"
)

func put(path, text string) error {
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestFileIsOldOrComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, put("a.csv", "the old content"))
	failed := errors.New("failed")
	assert.ErrorIs(t, outfile.Write("a.csv", func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		require.NoError(t, err)
		assert.Equal(t, "the old content", content(t, "a.csv"))
		return failed
	}), failed)
	assert.Equal(t, "the old content", content(t, "a.csv"))

	require.NoError(t, put("a.csv", "new"))
	assert.Equal(t, "new", content(t, "a.csv"))
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.EqualError(t, put("missing/a.csv", ""), `cannot write "missing/a.csv": its folder does not exist`)
	assert.ErrorContains(t, put(".", ""), "it is a folder")
	assert.Error(t, put("", ""))
}

func TestSame(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	require.NoError(t, put("old", ""))
	assert.True(t, outfile.Same("old", filepath.Join(folder, "old")))
	assert.True(t, outfile.Same("./new", filepath.Join(folder, "new")))
	assert.False(t, outfile.Same("old", "new"))
	assert.False(t, outfile.Same("new", "other"))
	assert.False(t, outfile.Same("new", ""))
	assert.False(t, outfile.Same(os.DevNull, os.DevNull))
}
