// Package urdf imports robots in the Unified Robot Description Format.
//
// The model is drawn with every joint at zero, under a gravity of 9.81 m/s² along
// -z. Its outputs are the revolute, continuous and prismatic joints, under their
// own names. docs/import.md says what is kept and what is dropped.
package urdf

import (
	"fmt"

	"mbs/internal/robot"
	"mbs/internal/textfile"
	"mbs/model"
)

// Options say how to import. With the zero Options the base is fixed, and all that can be kept is.
type Options struct {
	// Ideal drops limits, dry friction and actuators.
	Ideal bool
	// Floating leaves the root link free.
	Floating bool
}

// Load imports a file. Each warning names what was dropped or is doubtful.
func Load(path string, options Options) (m *model.Model, warnings []string, err error) {
	data, err := textfile.Read(path, robot.MaxSize)
	if err != nil {
		return nil, nil, err
	}
	return Parse(path, data, options)
}

// Parse is like [Load] for a file's content. Its name is for messages, and for finding meshes.
func Parse(name string, data []byte, options Options) (m *model.Model, warnings []string, err error) {
	root, err := new(robot.Parser).Parse(name, data)
	if err != nil {
		return nil, nil, err
	}
	if root.Tag != "robot" {
		return nil, nil, fmt.Errorf("%s: a URDF file starts with <robot>, not <%.40s>", root.Position, root.Tag)
	}
	im := importer{
		Builder: robot.NewBuilder(name, root.Text("name"), options.Ideal),
		links:   map[string]*link{}, joints: map[string]*joint{}, colors: map[string][]float64{},
	}
	im.Model.Gravity = model.Vec(0, 0, -9.81)
	im.DropUnknown(root, "link", "joint", "material", "property")
	if links := im.readTree(root); im.Err == nil {
		im.readColors(root)
		im.addTree(links, options.Floating)
	}
	return im.Finish()
}

type importer struct {
	*robot.Builder
	links  map[string]*link
	joints map[string]*joint
	// written holds the joints in the file's order.
	written []*joint
	colors  map[string][]float64
}
