package view

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"html"
	"io"
	"text/template"

	"mbs/internal/outfile"
)

//go:embed assets/page.html assets/page.css assets/three.min.js assets/three-LICENSE
//go:embed assets/motion.js assets/solids.js assets/stage.js assets/plots.js assets/player.js
var assets embed.FS

// content is all that the page knows. Arrays are little-endian, frame after frame.
type content struct {
	*scene
	Name     string   `json:"name"`
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`
	Outputs  []string `json:"outputs"`
	// Stride is the number of records for each frame.
	Stride int64 `json:"stride"`
	// Times is float64, and so is Values, with each output's value, least and greatest.
	Times  []byte `json:"times"`
	Values []byte `json:"values"`
	// Poses and Forces are float32.
	Poses  []byte `json:"poses"`
	Forces []byte `json:"forces"`
}

// WriteHTML writes the page of all that has been recorded. Recording may go on afterwards.
func (r *Recorder) WriteHTML(w io.Writer) error {
	if r.records == 0 {
		return errors.New("nothing has been recorded; call Record first")
	}
	c := content{
		scene: r.scene, Name: cmp.Or(r.sim.System().Layout().Name, "mechanism"),
		Notes: r.notes, Warnings: r.scene.warnings, Outputs: r.outputs, Stride: r.stride,
	}
	var values []float64
	for _, f := range r.allFrames() {
		values = values[:0]
		for i, e := range f.extremes {
			values = append(values, f.values[i], e.low, e.high)
		}
		c.Times, c.Values = pack(c.Times, []float64{f.time}), pack(c.Values, values)
		c.Poses, c.Forces = pack(c.Poses, f.poses), pack(c.Forces, f.forces)
	}
	// Marshal escapes <, > and &, so no name can end the element that holds it.
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	page, err := template.New("page.html").Funcs(template.FuncMap{"asset": asset}).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(out, struct{ Title, Data string }{html.EscapeString(c.Name), string(data)}); err != nil {
		return err
	}
	return out.Flush()
}

func asset(name string) (string, error) {
	text, err := assets.ReadFile("assets/" + name)
	return string(text), err
}

// Save writes the page to a file, which is either complete or left as it was.
func (r *Recorder) Save(path string) error { return outfile.Write(path, r.WriteHTML) }
