// Package mjcf imports robots in MJCF, the XML format of MuJoCo.
//
// The model is drawn as the file is written, where each joint is at its ref. Its
// outputs are the hinge and slide joints under their own names, in radians and
// metres. Equality constraints become exact. docs/import.md says what is kept and
// what is dropped.
package mjcf

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/internal/textfile"
	"mbs/model"
)

// Options say how to import. With the zero Options all that can be kept is.
type Options struct {
	// Ideal drops limits, dry friction, contact and actuators.
	Ideal bool
}

// Load imports a file. Each warning names what was dropped or is doubtful.
func Load(path string, options Options) (m *model.Model, warnings []string, err error) {
	data, err := textfile.Read(path, robot.MaxSize)
	if err != nil {
		return nil, nil, err
	}
	return Parse(path, data, options)
}

// Parse is like [Load] for a file's content. Its name is for messages, and for finding included files and meshes.
func Parse(name string, data []byte, options Options) (m *model.Model, warnings []string, err error) {
	root, err := read(name, data)
	if err != nil {
		return nil, nil, err
	}
	if root.Tag != "mujoco" {
		return nil, nil, fmt.Errorf("%s: an MJCF file starts with <mujoco>, not <%.40s>", root.Position, root.Tag)
	}
	im := importer{
		Builder: robot.NewBuilder(name, root.Text("model"), options.Ideal),
		classes: map[string]class{}, meshes: map[string]*asset{}, materials: map[string]*element{},
		bodyNamed: map[string]*body{}, joints: map[string]*joint{}, sites: map[string]site{},
		geomNamed: map[string]*geom{}, tendons: map[string]*transmission{},
	}
	for _, stage := range []func(*element){
		im.readSettings, im.readClasses, im.readAssets, im.readWorld, im.addBodies, im.addJoints,
		im.addTendons, im.addEqualities, im.addActuators, im.addGeoms,
	} {
		if im.Err == nil {
			stage(root)
		}
	}
	return im.Finish()
}

type element = robot.Element

type importer struct {
	*robot.Builder
	// compiler and flags hold the attributes of all such elements.
	compiler, flags *element
	// radians is the file's unit of angle.
	radians float64
	gravity r3.Vec

	classes   map[string]class
	meshes    map[string]*asset
	materials map[string]*element

	// bodies starts with the world, and has each body after its parent.
	bodies    []*body
	bodyNamed map[string]*body
	joints    map[string]*joint
	sites     map[string]site
	geomNamed map[string]*geom
	tendons   map[string]*transmission
}

// entries returns the children of all the sections that have a tag.
func entries(root *element, tag string) (all []*element) {
	for _, section := range root.All(tag) {
		all = append(all, section.Children...)
	}
	return all
}
