package mbs_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/sample"
)

func TestExplainStaysShortForALargeModel(t *testing.T) {
	system, err := mbs.Compile(sample.FourBar(300), mbs.Options{Engine: mbs.Portable})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, system.Explain(&text))
	assert.Less(t, strings.Count(text.String(), "\n"), 5000)
	for _, part := range []string{"Variables q (602)", "Constraints Φ (601)", "… and 542 more", "entry step:", "repeat until", "one time step"} {
		assert.Contains(t, text.String(), part)
	}
	assert.NotContains(t, text.String(), "entry reset:")

	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	assert.ErrorIs(t, system.Explain(closed), io.ErrClosedPipe)
}
