// Package vehicles holds four models of a car's steering, from a rack at a
// standstill to the whole car. docs/vehicles.md describes them.
//
// Each has the input "steer", the steering wheel's angle in rad, and the output
// "torque", which the driver must apply, in N m. Both are positive to the left.
//
// The data derive from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project
// Chrono Development Team).
package vehicles

import (
	"bytes"
	"embed"
	"fmt"
	"slices"

	"mbs/internal/suggest"
	"mbs/model"
	"mbs/model/yaml"
)

//go:embed *.yaml
var files embed.FS

// Names returns the names of the models, the simplest first.
func Names() []string { return []string{"rack", "planar-car", "front-axle", "car"} }

// Load returns a new copy of the model that has one of the [Names].
func Load(name string) (*model.Model, error) {
	if !slices.Contains(Names(), name) {
		return nil, fmt.Errorf("unknown vehicle %.80q%s", name, suggest.Choices(name, Names()))
	}
	m, err := parse(name + ".yaml")
	if err != nil {
		return nil, err
	}
	corner, err := parse("corner.yaml")
	if err != nil {
		return nil, err
	}
	for i, sub := range m.Subassemblies {
		if len(sub.Include.Bodies) == 0 {
			m.Subassemblies[i].Include = corner
		}
	}
	return m, nil
}

// parse reads an embedded file. yaml.Parse opens no others, so corners are left empty.
func parse(file string) (*model.Model, error) {
	text, err := files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return yaml.Parse(file, bytes.ReplaceAll(text, []byte("include: corner.yaml"), []byte("include: {bodies: {}}")))
}
