package figure

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/plotter"
)

func TestThinKeepsPeaksAndEnds(t *testing.T) {
	x, y := make([]float64, 200_000), make([]float64, 200_000)
	for i := range x {
		x[i] = float64(i)
	}
	y[777], y[778], y[779] = 5, math.NaN(), -2
	points := thin(x, y)
	assert.LessOrEqual(t, len(points), 6*buckets)
	assert.Subset(t, points, plotter.XYs{{}, {X: 777, Y: 5}, {X: 779, Y: -2}, {X: 199_999}})
}

func TestAwkwardValuesAndNames(t *testing.T) {
	const name = "</text>&amp;\x01"
	for _, values := range [][]float64{{0, 0}, {1, 1 + 2e-16}, {-1e100, 1e100}, {1e-320, 2e-320}, {math.NaN(), math.Inf(1)}, {1e308, 1}} {
		var text strings.Builder
		require.NoError(t, Figure{X: Series{"x", values}, Y: []Series{{name, values}}}.WriteSVG(&text))
		assert.NoError(t, xml.Unmarshal([]byte(text.String()), new(struct{})), values)
		assert.Contains(t, text.String(), "&lt;/text&gt;&amp;amp; <")
		assert.NotContains(t, text.String(), "NaN", values)
	}
}
