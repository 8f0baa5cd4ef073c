package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"log"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/plotter"

	"mbs/timing"
)

func Example() {
	w := timing.NewWorld(1)
	defer w.Close()
	recording, k := w.Record(), w.NewKernel(timing.KernelOptions{Name: "cpu"})
	k.NewTask(timing.TaskOptions{Name: "control", Period: 5 * time.Millisecond, Log: true}, func(j *timing.Job) { j.Execute(time.Millisecond) })
	if err := w.Run(time.Second); err != nil {
		log.Fatal(err)
	}
	figure := Figure{To: 50 * time.Millisecond, Panels: []Panel{
		Schedule("tasks", recording.Group("cpu")...),
		Response("seconds", recording.Row("cpu", "control response")),
	}}
	fmt.Println(figure.WriteSVG(io.Discard)) // or figure.Save("schedule.png")
	// Output: <nil>
}

// Two states share the time shown as 1 to 3, and so must their colours.
func TestBarsAreToScale(t *testing.T) {
	row := timing.Row{Spans: []timing.Span{{Start: 0, End: 2e9, Label: "a"}, {Start: 2e9, End: 9e9, Label: "b"}}}
	var file bytes.Buffer
	require.NoError(t, Figure{From: 1e9, To: 5e9, Panels: []Panel{Schedule("", row)}}.WritePNG(&file))
	picture, err := png.Decode(&file)
	require.NoError(t, err)
	pixels := map[color.Color]float64{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixels[color.RGBAModel.Convert(picture.At(x, y))]++
		}
	}
	assert.InDelta(t, 3, pixels[others[1]]/pixels[others[0]], 0.1) // the key's swatches count too
}

func TestLongRowsStaySmallAndNamesStayText(t *testing.T) {
	row := timing.Row{Name: "</text>&\x00"}
	for i := range time.Duration(100_000) {
		row.Spans = append(row.Spans, timing.Span{Start: 2 * i, End: 2*i + 1, Label: "<b>"})
		row.Marks = append(row.Marks, timing.Mark{Time: 2 * i})
		row.Samples = append(row.Samples, timing.Sample{Time: 2 * i})
	}
	row.Samples[54321].Value, row.Samples[7].Value = 7, math.MaxFloat64
	assert.True(t, slices.ContainsFunc(visible(row.Samples, 0, 200_000), func(p plotter.XY) bool { return p.Y == 7 }), "the peak stays")

	var file bytes.Buffer
	require.NoError(t, Figure{Title: row.Name, Panels: []Panel{Schedule(row.Name, row), Response("", row, row)}}.WriteSVG(&file))
	assert.Less(t, file.Len(), 1<<20)
	var page struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal(file.Bytes(), &page))
	assert.Subset(t, page.Texts, []string{"</text>& ", "<b>"})
}

func TestMarksAreInTheKey(t *testing.T) {
	row := timing.Row{Spans: []timing.Span{{End: 5, Label: "running"}}, Marks: []timing.Mark{{Time: 1, Label: "late"}, {Time: 2, Label: "mine"}, {Time: 9, Label: "unseen"}}}
	var file bytes.Buffer
	require.NoError(t, Figure{To: 5, Panels: []Panel{Schedule("", row)}}.WriteSVG(&file))
	assert.Contains(t, file.String(), ">late<")
	assert.Contains(t, file.String(), ">mine<")
	assert.NotContains(t, file.String(), "unseen")
}

// A handler that takes no time, or a node that only overruns, has marks and no states.
func TestMarksAloneGetALane(t *testing.T) {
	row := timing.Row{Name: "receiver", Marks: []timing.Mark{{Time: 9, Label: "overrun"}}}
	var file bytes.Buffer
	require.NoError(t, Figure{Panels: []Panel{Schedule("", row)}}.WriteSVG(&file))
	assert.Contains(t, file.String(), ">receiver<")
	assert.Contains(t, file.String(), ">overrun<")
}

// Nothing is drawn in the gap between two points.
func TestPointsAreNotJoined(t *testing.T) {
	row := timing.Row{Samples: []timing.Sample{{Time: 0, Value: 0}, {Time: 1e9, Value: 1}}}
	inked := func(p Panel) bool {
		var file bytes.Buffer
		require.NoError(t, Figure{Panels: []Panel{p}}.WritePNG(&file))
		picture, err := png.Decode(&file)
		require.NoError(t, err)
		for y := range picture.Bounds().Dy() {
			if color.RGBAModel.Convert(picture.At(picture.Bounds().Dx()/2, y)) == inks[0] {
				return true
			}
		}
		return false
	}
	assert.True(t, inked(Response("", row)))
	assert.False(t, inked(Points("", row)))
	assert.Len(t, visible(make([]timing.Sample, 9), 0, 1e9), 9, "a burst at one instant keeps its dots")
}

func TestOddValuesAreDrawn(t *testing.T) {
	for _, values := range [][2]float64{{0, 0}, {5, 5}, {1, 1 + 1e-15}, {1e-300, 0}, {-1e100, 1e100}, {1e300, 1}, {math.NaN(), math.Inf(1)}} {
		row := timing.Row{Samples: []timing.Sample{{Value: values[0]}, {Time: 1, Value: values[1]}}}
		var file bytes.Buffer
		require.NoError(t, Figure{Panels: []Panel{Response("", row), Schedule("empty")}}.WriteSVG(&file))
		assert.NotContains(t, file.String(), "NaN")
	}
}

func TestBadFigures(t *testing.T) {
	row, path := timing.Row{Spans: []timing.Span{{End: 5, Label: "a"}}}, filepath.Join(t.TempDir(), "a.svg")
	good := Figure{Panels: []Panel{Schedule("", row)}}
	assert.ErrorContains(t, Figure{Panels: []Panel{Response("", row)}}.Save(path), "nothing to draw")
	assert.ErrorContains(t, Figure{From: 9, Panels: good.Panels}.Save(path), "from 9ns to 5ns")
	assert.ErrorContains(t, Figure{Panels: []Panel{Schedule("", slices.Repeat([]timing.Row{row}, 201)...)}}.Save(path), "201 rows")
	assert.ErrorContains(t, good.Save(path+".gif"), ".png or .svg")
	assert.NoFileExists(t, path)
	require.NoError(t, good.Save(path))
	assert.FileExists(t, path)
}
