package main

import (
	"encoding/xml"
	"image/png"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlot(t *testing.T) {
	clean := tempFile(t, "clean.csv", "t,</text>&,y\n0,1.5,5\n1,,5\n2,-3,5\n")
	saved := tempFile(t, "saved.csv", "\ufeffA test\r\nt;</text>&;y;remark\r\n0;1,5;5;start\r\n\r\n1;;5;\r\n2;-3;5;end\r\n")
	t.Chdir(t.TempDir())

	succeed(t, "plot", clean, "--out", "clean.svg")
	assert.Contains(t, succeed(t, "plot", saved, "--out", "saved.SVG").stderr, `"remark"`)
	assert.Equal(t, readFile(t, "clean.svg"), readFile(t, "saved.SVG"))
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(readFile(t, "clean.svg")), &svg))
	assert.Subset(t, svg.Texts, []string{"t (s)", "5", "-3"})

	succeed(t, "plot", clean, "--x", "y")
	size, err := png.DecodeConfig(strings.NewReader(readFile(t, "clean.plot.png")))
	require.NoError(t, err)
	assert.Equal(t, 1200, size.Width)

	for _, flags := range [][]string{{"--out", "a.pdf"}, {"--out", clean}, {"--columns", "z"}, {"--x", "z"}} {
		assert.Equal(t, badUsage, call(t, append([]string{"plot", clean}, flags...)...).status, flags)
	}
	assert.Equal(t, failure, call(t, "plot", saved, "--columns", "remark").status)
}

func TestPlotOfASweepIsAgainstWhatWasVaried(t *testing.T) {
	cases := tempFile(t, "cases.csv", "mass,t,y,failure\n1,2,5,\n3,2,7,\n")
	t.Chdir(t.TempDir())
	assert.Contains(t, succeed(t, "plot", cases, "--out", "default.svg").stderr, `against "mass"`)
	succeed(t, "plot", cases, "--x", "mass", "--out", "chosen.svg")
	assert.Equal(t, readFile(t, "chosen.svg"), readFile(t, "default.svg"))
}
