package textfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":        "5°\nx",
		"BOM and CRLF": "\xef\xbb\xbf5°\r\nx",
		"CR":           "5°\rx",
		"Windows-1252": "5\xb0\r\nx",
		"UTF-16LE":     "\xff\xfe5\x00\xb0\x00\r\x00\n\x00x\x00",
		"UTF-16BE":     "\xfe\xff\x005\x00\xb0\x00\n\x00x",
	} {
		text, err := Decode([]byte(data), 100)
		require.NoError(t, err, name)
		assert.Equal(t, "5°\nx", string(text), name)
	}
	_, err := Decode([]byte("5\x00x\x00"), 100)
	assert.ErrorContains(t, err, "save it as UTF-8")
}

func TestReadKeepsToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "four")
	require.NoError(t, os.WriteFile(path, []byte("four"), 0o644))
	text, err := Read(path, 4)
	require.NoError(t, err)
	assert.Equal(t, "four", string(text))
	_, err = Read(path, 3)
	assert.EqualError(t, err, path+": the file is larger than the limit of 3 bytes")
}
