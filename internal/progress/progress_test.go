package progress

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBarWaitsDrawsAndClears(t *testing.T) {
	var screen strings.Builder
	now := delay / 2
	bar := &Bar{out: &screen, elapsed: func() time.Duration { return now }, due: delay}
	bar.Show(0.1)
	bar.Clear()
	assert.Empty(t, screen.String())

	now = 2 * time.Second
	bar.Show(math.NaN())
	bar.Show(0.25)
	bar.Show(0.26)
	const line = "[######------------------]  25%  6 s left"
	assert.Equal(t, "\r"+line+"\r", screen.String())

	screen.Reset()
	bar.Clear()
	assert.Equal(t, "\r"+strings.Repeat(" ", len(line))+"\r", screen.String())
}

func TestNoBarOutsideATerminal(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	bar := New(file)
	assert.Nil(t, bar)
	bar.Show(0.5)
	bar.Clear()
	assert.Nil(t, New(new(strings.Builder)))
	require.NoError(t, file.Close())
}
